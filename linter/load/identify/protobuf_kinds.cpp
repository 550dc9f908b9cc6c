#include <fmt/format.h>

#include "linter/load/identify/kinds.h"
#include "linter/load/identify/survey.h"
#include "linter/load/read_data.h"
#include "linter/model/wording.h"
#include "linter/text/characters.h"

namespace onnxlint {
namespace {

constexpr int fields_looked_at = 64;

// The first field with this tag, among the first few.
std::optional<WireMessage> find_field(WireMessage message, std::uint32_t tag) {
  for (int count = 0; count < fields_looked_at && message.next(); ++count) {
    if (message.tag() == tag) return message;
  }
  return std::nullopt;
}

std::string short_text(ByteSource& bytes, const std::optional<WireMessage>& field) {
  if (!field) return {};
  return std::string(bytes.read(field->content().offset, std::min<std::size_t>(field->content().length, 100)));
}

bool is_operator_name(std::string_view name) {
  const auto fits = [](char c) { return is_ascii_alnum(c) || c == '_'; };
  return !name.empty() && (is_ascii_upper(name.front()) || name.front() == '_') && std::ranges::all_of(name, fits);
}

// TensorFlow keeps a node's operator in field 2 and a device in field 4, where ONNX has an output and the operator.
std::optional<std::string> first_tensorflow_node(ByteSource& bytes, WireMessage graph) {
  if (!graph.next() || graph.tag() != bytes_tag(1)) return std::nullopt;
  const WireMessage node = graph.message();
  const std::string name = short_text(bytes, find_field(node, bytes_tag(1)));
  const std::string op = short_text(bytes, find_field(node, bytes_tag(2)));
  const std::string device = short_text(bytes, find_field(node, bytes_tag(4)));
  if (name.empty() || !is_operator_name(op) || !(device.empty() || contains(device, ":"))) return std::nullopt;
  return fmt::format("its first node is {}, a TensorFlow {}", quote(name), quote(op));
}

Verdict identify_graph_def(ByteSource& bytes) {
  const std::optional<std::string> node = first_tensorflow_node(bytes, unbounded_message(bytes));
  if (!node) return std::nullopt;
  return is_instead("a TensorFlow GraphDef (a frozen graph)", *node,
                    "convert it with `python -m tf2onnx.convert --graphdef`");
}

Verdict identify_saved_model(ByteSource& bytes) {
  const std::optional<WireMessage> meta_graph = find_field(unbounded_message(bytes), bytes_tag(2));
  const std::optional<WireMessage> graph = meta_graph ? find_field(meta_graph->message(), bytes_tag(2)) : std::nullopt;
  const std::optional<std::string> node = graph ? first_tensorflow_node(bytes, graph->message()) : std::nullopt;
  if (!node) return std::nullopt;
  return is_instead("a TensorFlow SavedModel", *node,
                    "convert its folder with `python -m tf2onnx.convert --saved-model`");
}

Verdict identify_tensor(ByteSource& bytes) {
  const Survey found = survey(bytes, Content::tensor);
  if (found.end != Survey::End::complete || found.distinct_fields < 2 || bytes.size() > largest_message)
    return std::nullopt;
  Arena arena;
  const Tensor tensor = read_tensor(WireMessage(bytes), arena);
  // A damaged model can pass for a tensor, with its graph as `int64_data`.
  const auto is_misfit = [&](const Payload& payload) {
    const auto count = static_cast<std::uint64_t>(tensor.element_count().value_or(0));
    return payload.field == DataField::int64_data &&
           (tensor.type != ElementType::int64 || count < payload.at_least || count > payload.at_most);
  };
  if (!is_known(tensor.type) || std::ranges::any_of(tensor.payloads, is_misfit)) return std::nullopt;
  const std::string name = tensor.name.empty() ? "" : " named " + quote(tensor.name);
  return is_instead("a lone tensor (a TensorProto)", fmt::format("it holds a {}{}", quote(type_text(tensor)), name),
                    "such files are test inputs and outputs: lint the `model.onnx` that it goes with");
}

Verdict identify_graph_or_function(ByteSource& bytes) {
  const auto is_whole = [](const Survey& found) {
    return found.agrees() && found.end != Survey::End::cut_off && found.distinct_fields >= 4;
  };
  if (is_whole(survey(bytes, Content::graph))) {
    return is_instead("a lone graph (a GraphProto)", "it has no IR version and no opset imports around it",
                      "wrap the graph with `onnx.helper.make_model`, and save the model rather than `model.graph`");
  }
  if (const Survey found = survey(bytes, Content::function); is_whole(found) && found.field_ends[1] != 0) {
    return is_instead("a lone function (a FunctionProto)", "it has no graph that calls it",
                      "pass it to `onnx.helper.make_model` in `functions`");
  }
  return std::nullopt;
}

}  // namespace

Verdict identify_protobuf(const Sample& sample) {
  for (const auto test : {identify_graph_def, identify_saved_model, identify_tensor, identify_graph_or_function}) {
    try {
      if (Verdict verdict = test(sample.bytes)) return verdict;
    } catch (const WireError&) {
      continue;  // Not that message.
    }
  }
  return std::nullopt;
}

}  // namespace onnxlint
