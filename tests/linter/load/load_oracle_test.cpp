// The loader against protobuf and libonnx themselves.

#include <google/protobuf/descriptor.h>
#include <onnx/defs/parser.h>
#include <onnx/defs/printer.h>

#include <random>
#include <sstream>

#include "linter/load/read_model.h"
#include "linter/load/wire.h"
#include "tests/linter/load/wire_bytes.h"

namespace onnxlint {
namespace {

using namespace wire_bytes;
using google::protobuf::FieldDescriptor;

constexpr const char* rich_text = R"(
<ir_version: 10, opset_import: ["" : 21, "my.ops" : 1], producer_name: "a \"b\"", producer_version: "1", domain: "d",
 model_version: 3, doc_string: "# no comment", metadata_props: ["k": "v"]>
"main graph" (float[N,"a+b",?,3] "in:0", seq(map(int64, float[])) s, optional(bool) o, int64[2] d = {1, -2}) => (y, float z)
<float[2] w = {1.5, -2e-3}, string[1] t = {"x"}, uint64[1] u = {18446744073709551615}, double e = {-inf},
 float[4] far = ["location": "w.bin"], sparse_tensor(float[2]) declared> {
  ["/a/Clip"] a, , b = Clip(w, , "")
  y = my.ops.F:fast <i = -3, f = 0.25, s = "x", is = [1, 2], fs = [1.5, 2], ss = ["a"], none: ints = [],
                     t = int8[2] named {1, 2}, tp = seq(float)> (a)
  z = If(o) <then_branch = one () => (r) { r = Neg(a) }, else_branch = two () => (a) {}>
}
<domain: "my.ops", overload: "fast", opset_import: ["" : 21]>
F <i, f = 2.5> (float[2] p) => (q) <float[2] v> { q = Elu<alpha: float = @f>(p) }
)";

// A message in which every field of onnx.proto is set, down to a depth that reaches them all.
std::string every_field(const google::protobuf::Descriptor& type, std::map<const FieldDescriptor*, int>& uses) {
  std::string bytes;
  for (int index = 0; index < type.field_count(); ++index) {
    const FieldDescriptor& part = *type.field(index);
    const auto at = static_cast<std::uint32_t>(part.number());
    if (uses[&part]++ >= 2) continue;
    if (part.message_type()) {
      bytes += field(at, every_field(*part.message_type(), uses));
    } else if (part.is_packable()) {
      bytes += field(at, "\1\2\3\4\5\6\7\1");
    } else if (part.cpp_type() == FieldDescriptor::CPPTYPE_FLOAT) {
      bytes += tag(at, 5) + "abcd";
    } else {
      bytes += part.cpp_type() == FieldDescriptor::CPPTYPE_STRING ? field(at, "ab") : number(at, 1);
    }
  }
  return bytes;
}

std::string mutated(std::string bytes, std::mt19937& random) {
  for (auto edits = 1 + (random() % 2); edits > 0 && !bytes.empty(); --edits) {
    const std::size_t at = random() % bytes.size();
    const auto choice = random() % 16;
    if (choice < 7) bytes[at] = static_cast<char>(random());
    if (choice >= 7 && choice < 13) bytes[at] = static_cast<char>(bytes[at] ^ (1 << (random() % 8)));
    if (choice == 13) bytes.erase(at, 1);
    if (choice == 14) bytes.insert(at, 1, static_cast<char>(random()));
    if (choice == 15) bytes.resize(at);
  }
  return bytes;
}

bool protobuf_finds_graph(const std::string& bytes) {
  onnx::ModelProto model;
  return model.ParseFromString(bytes) && model.has_graph();
}

bool we_find_graph(const std::string& bytes) {
  try {
    return read_model(std::make_shared<ByteSource>(bytes))->graph != nullptr;
  } catch (const WireError&) {
    return false;
  }
}

onnx::ModelProto parsed_by_us(const std::string& text) {
  onnx::ModelProto model;
  REQUIRE(model.ParseFromString(encoding_of(*must_load(text))));
  return model;
}

std::string printed(const onnx::ModelProto& model) { return (std::ostringstream() << model).str(); }

}  // namespace

TEST_CASE("mutated bytes are accepted and refused as protobuf does") {
  std::map<const FieldDescriptor*, int> uses;
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (const std::string& original :
       {every_field(*onnx::ModelProto::descriptor(), uses), parsed_by_us(rich_text).SerializeAsString()}) {
    REQUIRE(we_find_graph(original));
    int accepted = 0;
    constexpr int rounds = 4000;
    for (int round = 0; round < rounds; ++round) {
      const std::string bytes = mutated(original, random);
      const bool expected = protobuf_finds_graph(bytes);
      accepted += static_cast<int>(expected);
      if (we_find_graph(bytes) != expected) FAIL("round " << round << ": protobuf says " << expected);
      if (std::holds_alternative<Unreadable>(load_bytes(bytes)) == expected) FAIL("round " << round << " is misjudged");
    }
    CHECK(accepted > rounds / 10);
    CHECK(accepted < rounds * 9 / 10);
  }
}

TEST_CASE("nesting and overlong numbers are limited where protobuf limits them") {
  CHECK(protobuf_finds_graph(model_of(nested_graph(33))));
  CHECK_FALSE(protobuf_finds_graph(model_of(nested_graph(34))));
  std::string groups;
  std::string type;
  for (int depth = 1; depth < 110; ++depth) {
    groups = tag(99, 3).append(groups).append(tag(99, 4));
    type = field(4, field(1, type));
    const std::string padding(static_cast<std::size_t>(depth % 12), '\x80');
    for (const std::string& graph : {nested_graph(depth), groups, field(11, field(2, type)), tag(2, 2) + padding + '\0',
                                     tag(99, 0) + padding + '\x7f', '\x92' + padding + '\0' + '\0'}) {
      CAPTURE(depth, graph.size());
      CHECK(we_find_graph(model_of(graph)) == protobuf_finds_graph(model_of(graph)));
    }
  }
}

TEST_CASE("ONNX syntax means what it means to libonnx") {
  onnx::ModelProto theirs;
  REQUIRE(onnx::OnnxParser::Parse(theirs, rich_text).IsOK());
  const onnx::ModelProto ours = parsed_by_us(rich_text);
  CHECK(printed(ours) == printed(theirs));
  CHECK(printed(parsed_by_us(printed(theirs))) == printed(theirs));
  // The printer leaves these out.
  CHECK(ours.functions(0).value_info_size() == 2);
  CHECK(ours.functions(0).attribute_proto(0).SerializeAsString() ==
        theirs.functions(0).attribute_proto(0).SerializeAsString());
}

TEST_CASE("mutated ONNX syntax loads or gets a reason") {
  std::mt19937 random(11);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    const Loaded loaded = load_bytes(mutated(rich_text, random));
    if (const auto* model = std::get_if<std::unique_ptr<Model>>(&loaded)) {
      if (!protobuf_finds_graph(encoding_of(**model))) FAIL("round " << round << " gave a bad encoding");
    } else {
      refused += static_cast<int>(std::get<Unreadable>(loaded).text_place.line > 0);
    }
  }
  CHECK(refused > 1000);
}

}  // namespace onnxlint
