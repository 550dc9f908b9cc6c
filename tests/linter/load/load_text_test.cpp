#include <fmt/format.h>

#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/linter/load/wire_bytes.h"

namespace onnxlint {
namespace {

using namespace wire_bytes;
using Catch::Matchers::ContainsSubstring;

const std::string syntax = R"(# A comment.
<ir_version: 10, opset_import: ["" : 21]>
g (float[2] x, float[2] w = {1, 2}) => (float[2] y)
  <float[2] b = {3, 4}, float[2] t> {
  ["größe"] t = Add(x, b)  y = If(t) <
    then_branch = sub () => (r) { r = my.F(w) }>
}
<domain: "my", opset_import: ["" : 20]>
F (p) => (q) { q = Neg(p) }
)";
const std::string protobuf_text = "ir_version: 8\ngraph {\n  node { op_type: \"Relu\" }\n}\n";
const std::string json = "{\n  \"ir_version\": \"8\",\n  \"graph\": {\"node\": [{\"op_type\": \"Relu\"}]}\n}\n";

std::string text_of(TextPlace place) { return fmt::format("{}:{}", place.line, place.column); }

std::string error_in(const std::string& text) {
  const Unreadable unreadable = must_refuse(text);
  return text_of(unreadable.text_place) + " " + unreadable.message;
}

std::unique_ptr<Model> with_node(const std::string& node) { return must_load("g () => (y) { " + node + " }"); }

}  // namespace

TEST_CASE("every part of a model in ONNX syntax has its line and column") {
  const auto model = must_load(syntax);
  const auto at = [&](Place place) { return text_of(model->text_places.at(place.offset)); };
  const Graph& graph = *model->graph;
  const Function& function = model->functions[0];
  CHECK(model->is_text);
  CHECK(at({}) == "2:1");
  CHECK(at(model->opsets[0].place) == "2:33");
  CHECK(at(graph.place) == "3:1");
  CHECK(at(graph.inputs[1].place) == "3:16");
  CHECK(at(graph.initializers[0].place) == "3:16");
  CHECK(at(graph.outputs[0].place) == "3:41");
  CHECK(at(graph.initializers[1].place) == "4:4");
  CHECK(at(graph.value_infos[0].place) == "4:25");
  CHECK(at(graph.nodes[0].place) == "5:3");
  CHECK(at(graph.nodes[1].place) == "5:28");
  CHECK(at(model->graphs[1]->place) == "6:19");
  CHECK(at(model->graphs[1]->nodes[0].place) == "6:35");
  CHECK(at(function.place) == "8:1");
  CHECK(at(function.opsets[0].place) == "8:31");
  CHECK(at(function.body->outputs[0].place) == "9:11");
  CHECK(at(function.body->nodes[0].place) == "9:16");
}

TEST_CASE("line ends and encodings change nothing, in any text form") {
  for (const std::string& text : {replaced(syntax, "größe", "two\nlines"), protobuf_text, json}) {
    const auto clean = must_load(text);
    const std::string crlf = replaced(text, "\n", "\r\n");
    const std::string big_endian = "\xFE\xFF" + ('\0' + as_utf16(text).substr(2, (2 * text.size()) - 1));
    for (const std::string& saved : {crlf, "\xEF\xBB\xBF" + text, as_utf16(crlf), big_endian}) {
      const auto model = must_load(saved);
      CHECK(encoding_of(*model) == encoding_of(*clean));
      for (const auto& [offset, place] : clean->text_places)
        CHECK(text_of(model->text_places.at(offset)) == text_of(place));
    }
  }
  const std::string wide =
      replaced(as_utf16("\"\xE9XY\" () => () {}"), as_utf16("XY").substr(2), {"\x3D\xD8\x00\xDE", 4});
  CHECK(must_load(wide)->graph->name == "é😀");
  CHECK(must_load("g () => ()\n{ [\"a\r\nb\"] = F() }")->graph->nodes[0].name == "a\r\nb");
}

TEST_CASE("what libonnx prints but cannot parse is read") {
  const auto first = [](const std::unique_ptr<Model>& model) { return model->graph->nodes[0].attributes[0]; };
  CHECK(first(with_node("y = F <a: float = 1e-42> ()")).real() == 1e-42F);
  CHECK(first(with_node("y = F <a: float = 1e-60> ()")).real() == 0.0F);
  CHECK_FALSE(first(with_node("y = F <a: float = 1> ()")).fills(AttributeType::integer));
  CHECK(first(with_node("y = F <a: tensor = bool[2]...> ()")).tensor()->payloads.empty());
  CHECK(first(with_node("y = F <a: tensor = float16[2]> ()")).tensor()->dims.size() == 1);
  CHECK(first(with_node("y = F <a: tensor = string[0]}> ()")).tensor()->type == ElementType::string);
  CHECK(first(with_node(R"(y = F <a: tensor = float "a/b" {1}> ())")).tensor()->name == "a/b");
  CHECK(first(with_node(R"(y = F <a: tensor = float["location": "w"]> ())")).tensor()->is_external);
  CHECK(first(with_node("y = F <a: tensors = [float {1}, int64 {2}]> ()")).list<Tensor>().size() == 2);
  CHECK(first(with_node(R"(y = F () <a: graph = "torch-jit" () => () {}>)")).graph()->name == "torch-jit");
  CHECK(first(with_node("y = F <a: sparse_tensor = > ()")).type == AttributeType::sparse_tensor);
  CHECK(first(with_node("y = F <a: undefined = > ()")).type == AttributeType::undefined);

  const auto model = must_load("g ( seq, undefined[] u,  float) => () { = my-org.ops.aten::add () }");
  CHECK(model->graph->inputs[0].name == "seq");
  CHECK(model->graph->inputs[2].name == "float");
  CHECK(model->graph->nodes[0].op->domain == "my-org.ops");
  CHECK(model->graph->nodes[0].op->type == "aten::add");
}

TEST_CASE("a syntax error has its place and its cause") {
  CHECK_THAT(error_in("<ir_verison: 8> g () => () {}"), ContainsSubstring("1:2 ") && ContainsSubstring("`ir_version`"));
  CHECK_THAT(error_in("g (float32[2] x) => () {}"), ContainsSubstring("1:4 ") && ContainsSubstring("`float32`"));
  CHECK_THAT(error_in("g () => () {\n y = F<a = 99999999999999999999>() }"),
             ContainsSubstring("2:12 ") && ContainsSubstring("does not fit in 64 bits"));
  CHECK_THAT(error_in("g () => () { y = F<a = [1, 2.5]>() }"), ContainsSubstring("expected an integer"));
  CHECK_THAT(error_in("g () => () { y = F<mode = edge>() }"), ContainsSubstring("needs double quotes"));
  CHECK_THAT(error_in("g () => () { [\"open }"), ContainsSubstring("1:15 ") && ContainsSubstring("never closed"));
  CHECK_THAT(error_in("g () => () { y = F()"), ContainsSubstring("truncated"));
  CHECK_THAT(error_in("ir_version: 8\ngraph {\n\tname: 3 }"), ContainsSubstring("3:8 ") && ContainsSubstring("string"));
  CHECK_THAT(error_in(replaced(json, "op_type", "op")), ContainsSubstring("3:") && ContainsSubstring("'op'"));
  CHECK_THAT(error_in(json.substr(0, 30)), ContainsSubstring("3:") && ContainsSubstring("JSON"));
  CHECK_THAT(error_in("ir_version: 8"), ContainsSubstring("no graph"));
}

TEST_CASE("deep nesting in text is refused, not followed") {
  const auto repeated = [](std::string start, std::string_view piece) {
    for (int count = 0; count < 20000; ++count) start += piece;
    return start;
  };
  CHECK_THAT(error_in(repeated("g () => () {", "= If() <b = g () => () {")), ContainsSubstring("nested deeper"));
  CHECK_THAT(error_in(repeated("g (", "seq(")), ContainsSubstring("nested deeper"));
  CHECK_THAT(error_in(repeated("graph {", "node { attribute { g {")), ContainsSubstring("too deep"));
  CHECK_THAT(error_in(repeated(R"({"graph": {)", R"("node": [{"attribute": [{"g": {)")), ContainsSubstring("deep"));
}

TEST_CASE("JSON may use either spelling of the keys, in any order") {
  const auto model = must_load(R"({"graph": {"node": [{"opType": "Relu"}]}, "irVersion": 8})");
  CHECK(encoding_of(*model) == encoding_of(*must_load(json)));
  CHECK(encoding_of(*model) == encoding_of(*must_load(protobuf_text)));
  CHECK(model->is_text);
}

}  // namespace onnxlint
