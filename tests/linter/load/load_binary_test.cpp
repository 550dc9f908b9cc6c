#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "linter/load/read_model.h"
#include "tests/linter/load/wire_bytes.h"

namespace onnxlint {
namespace {

using namespace wire_bytes;

std::unique_ptr<Model> as_binary(const std::string& text) {
  std::unique_ptr<Model> model =
      must_load(encoding_of(*must_load(R"(<ir_version: 10, opset_import: ["" : 21]>)" + text)));
  REQUIRE_FALSE(model->is_text);
  return model;
}

std::vector<std::int64_t> listed(std::span<const std::int64_t> numbers) { return {numbers.begin(), numbers.end()}; }

}  // namespace

TEST_CASE("a value knows its uses in subgraphs, and a node what its subgraphs capture") {
  const auto model = as_binary(R"(g (bool c, float[2] x) => (float[2] y) {
    [outer] y = If(c) <
      then_branch = a () => (r) { [inner] r = If(c) <then_branch = b () => (s) { s = Neg(x) },
                                                     else_branch = d () => (x) {}> },
      else_branch = e () => (x) { x = Constant<value_float = 1.0>() }>
  })");
  REQUIRE(model->graphs.size() == 5);
  const Value& x = *model->graph->inputs[1].value;
  REQUIRE(x.uses.size() == 1);
  CHECK(x.uses[0].node->is("Neg"));
  CHECK(x.uses[0].node->graph->parent()->parent() == model->graph);
  CHECK(x.is_output);

  const Node& outer = model->graph->nodes[0];
  REQUIRE(outer.captures().size() == 2);
  CHECK(outer.captures()[1] == &x);
  CHECK(outer.attribute("else_branch")->graph()->outputs[0].value->shadows() == &x);
}

TEST_CASE("every name finds its value in a long graph with outputs left out") {
  constexpr int count = 300;
  std::string graph;
  for (int i = 0; i < count; ++i) {
    const std::string outputs = (i % 3 == 0 ? field(2, "") : "") + field(2, fmt::format("v{}", i));
    graph += field(1, field(1, fmt::format("v{}", count - 1 - i)) + outputs + field(4, "Split"));
  }
  const auto model = must_load(model_of(graph));
  for (int i = 0; i < count; ++i) {
    const Node& node = model->graph->nodes[i];
    REQUIRE(node.outputs.back()->name == fmt::format("v{}", i));
    REQUIRE(node.input(0) == model->graph->nodes[count - 1 - i].outputs.back());
  }
}

TEST_CASE("a file gives its own bytes, however the reader steps forth and back") {
  std::string content;
  for (int i = 0; content.size() < 400'000; ++i) content += std::to_string(i);
  std::FILE* file = std::tmpfile();
  REQUIRE(file);
  write_all(fileno(file), content);
  const auto bytes = ByteSource::duplicate(fileno(file));
  std::fclose(file);

  for (const std::size_t back : {0, 30, 200, 5000}) {
    for (std::size_t at = 0; at < content.size(); at += 997) {
      const std::size_t earlier = at - std::min(at, back);
      REQUIRE(bytes->read(at, 1000) == content.substr(at, 1000));
      REQUIRE(bytes->read(earlier, 50) == content.substr(earlier, 50));
    }
  }
}

TEST_CASE("faulty wiring is kept as it is") {
  const auto model = as_binary("g (x) => (y) { y = Clip(later, , nowhere)  later = Neg(x)  later = Abs(x) }");
  const Node& clip = model->graph->nodes[0];
  CHECK(clip.input(0)->producer == &model->graph->nodes[1]);
  CHECK(clip.input(1) == nullptr);
  CHECK_FALSE(clip.input(2)->is_defined());
  CHECK(model->graph->nodes[2].output(0)->redefines() == clip.input(0));
}

TEST_CASE("a call finds its function by domain, name and overload") {
  const auto model = as_binary(R"(g (x) => (y, z) { y = my.Scale:fast<by = 2.0>(x)  z = my.Scale(x) }
    <domain: "my", overload: "fast", opset_import: ["" : 13]>
    Scale <by, bias: int = 3> (a) => (b) { b = LeakyRelu<alpha: float = @by>(a) })");
  const Function& function = model->functions.front();
  CHECK(model->graph->nodes[0].op->function == &function);
  CHECK(model->graph->nodes[1].op->function == nullptr);
  CHECK(function.attribute_names[0] == "by");
  CHECK(function.attribute_defaults[0].integer() == 3);
  CHECK(function.body->nodes[0].op->opset == 13);
  CHECK(function.body->nodes[0].attribute("alpha")->reference == "by");
}

TEST_CASE("every kind of type and every element type is read") {
  std::vector<std::string> types{"float",
                                 "float[]",
                                 "seq(int64[N,?,3])",
                                 "map(string, seq(float[2]))",
                                 "optional(bool)",
                                 "sparse_tensor(double[4,4])"};
  for (int element = 1; is_known(static_cast<ElementType>(element)); ++element) {
    types.push_back(in_words(static_cast<ElementType>(element)) + "[2]");
  }
  for (const std::string& type : types) {
    CHECK(in_words(*as_binary(fmt::format("g ({} x) => (x) {{}}", type))->graph->inputs[0].type) == type);
  }
}

TEST_CASE("a sparse initializer defines the value that its values name") {
  const std::string values = number(1, 1) + number(2, 1) + field(8, "w") + field(9, "abcd");
  const std::string indices = number(1, 1) + number(2, 7) + field(7, varint(5));
  const auto model = must_load(model_of(field(15, field(1, values) + field(2, indices) + number(3, 2) + number(3, 4)) +
                                        field(12, field(1, "w"))));
  const SparseTensor* sparse = model->graph->outputs[0].value->sparse_initializer();
  REQUIRE(sparse);
  CHECK(listed(sparse->dims) == std::vector<std::int64_t>{2, 4});
  CHECK(sparse->indices->type == ElementType::int64);
}

TEST_CASE("repeated numbers may be packed, unpacked or both") {
  const std::string real = tag(4, 5) + "abcd";
  const auto model = must_load(
      model_of(field(5, number(1, 1) + field(1, varint(300) + varint(2)) + real + field(4, "abcdabcd") + real) +
               field(1, field(5, field(8, varint(7) + varint(~std::uint64_t{0})) + number(8, 9) + number(20, 7)))));
  const Tensor& tensor = model->graph->initializers[0];
  CHECK(listed(tensor.dims) == std::vector<std::int64_t>{1, 300, 2});
  CHECK(tensor.payloads[0].at_most == 4);
  CHECK(listed(model->graph->nodes[0].attributes[0].list<std::int64_t>()) == std::vector<std::int64_t>{7, -1, 9});
}

TEST_CASE("unknown fields and groups are skipped, and a graph in parts is merged") {
  const std::string unknown = number(900, 1) + field(901, "?") + tag(902, 1) + "12345678" + tag(903, 3) + tag(904, 3) +
                              field(4, "Hidden") + tag(904, 4) + tag(903, 4);
  const auto model = must_load(unknown + model_of(unknown + field(1, field(4, "Relu") + unknown + number(4, 1))) +
                               field(7, field(1, field(4, "Neg"))));
  REQUIRE(model->graph->nodes.size() == 2);
  CHECK(model->graph->nodes[0].is("Relu"));
  CHECK(model->graph->nodes[1].is("Neg"));
}

TEST_CASE("weights are not read") {
  // The source is told of more bytes than the file has, so reading into the weights fails.
  constexpr std::uint64_t weights = 1 << 30;
  const std::string tensor = field(8, "w") + tag(9, 2) + varint(weights);
  const std::string graph = tag(5, 2) + varint(tensor.size() + weights) + tensor;
  const std::string head = number(1, 8) + tag(7, 2) + varint(graph.size() + weights) + graph;
  const std::string written = head + std::string(1 << 20, 'w');
  std::FILE* file = std::tmpfile();
  REQUIRE(file);
  write_all(fileno(file), written);
  REQUIRE(ftruncate(fileno(file), static_cast<off_t>(head.size() + weights)) == 0);
  const auto bytes = ByteSource::duplicate(fileno(file));
  REQUIRE(ftruncate(fileno(file), static_cast<off_t>(written.size())) == 0);
  std::fclose(file);

  CHECK(read_model(bytes)->graph->initializers[0].payloads[0].at_least == weights);
  CHECK_THROWS_AS(bytes->read(written.size(), 1), IoError);
}

}  // namespace onnxlint
