#include "linter/load/text/print_model.h"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "linter/load/packed_elements.h"
#include "linter/load/text/parse_data.h"
#include "linter/model/attribute.h"
#include "linter/model/tensor.h"
#include "linter/text/characters.h"
#include "linter/text/mapped.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "linter/text/secrets.h"

namespace onnxlint {
namespace {

using Texts = std::vector<std::string>;

constexpr std::size_t longest_signature = 100;

bool is_identifier(std::string_view name) { return !name.empty() && Scanner(name).identifier() == name; }

// A parser would take it for a type or a number.
bool is_reserved(const std::string& name) {
  return starts_type(Scanner(name + '(')) || !Scanner(name).peek_number().empty();
}

std::string real_text(float value) {
  std::string text = fmt::to_string(value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

template <class Number>
std::string raw_numbers(std::string_view raw) {
  std::string text;
  for (std::size_t at = 0; at + sizeof(Number) <= raw.size(); at += sizeof(Number)) {
    Number number{};
    std::memcpy(&number, &raw[at], sizeof number);
    text.append(at > 0 ? ", " : "").append(fmt::to_string(+number));
  }
  return text;
}

// As the tensor's typed field would hold them: narrow floats as their bits, and narrower integers several to a byte.
std::string raw_elements(std::string_view raw, ElementType type, std::int64_t count) {
  using enum ElementType;
  if (type == float32 || type == complex64) return raw_numbers<float>(raw);
  if (type == float64 || type == complex128) return raw_numbers<double>(raw);
  if (type == int8) return raw_numbers<std::int8_t>(raw);
  if (type == int16) return raw_numbers<std::int16_t>(raw);
  if (type == int32) return raw_numbers<std::int32_t>(raw);
  if (type == int64) return raw_numbers<std::int64_t>(raw);
  if (type == uint32) return raw_numbers<std::uint32_t>(raw);
  if (type == uint64) return raw_numbers<std::uint64_t>(raw);
  if (bits_of(type) == 16) return raw_numbers<std::uint16_t>(raw);
  if (bits_of(type) != 6) return raw_numbers<std::uint8_t>(raw);
  std::string bytes;
  for (std::int64_t index = 0; index < count && (bytes.size() + 1) * 6 <= raw.size() * 8; ++index) {
    bytes += static_cast<char>(narrow_element(raw, bytes.size(), 6));
  }
  return raw_numbers<std::uint8_t>(bytes);
}

// Old exporters left it out.
AttributeType type_of(const onnx::AttributeProto& given) {
  if (given.type() != onnx::AttributeProto::UNDEFINED) return static_cast<AttributeType>(given.type());
  using enum AttributeType;
  for (const auto& [is_filled, kind] :
       {std::pair(given.has_f(), real), std::pair(given.has_i(), integer), std::pair(given.has_s(), string),
        std::pair(given.has_t(), tensor), std::pair(given.has_g(), graph), std::pair(!given.floats().empty(), reals),
        std::pair(!given.ints().empty(), integers), std::pair(!given.strings().empty(), strings)}) {
    if (is_filled) return kind;
  }
  return undefined;
}

class ModelPrinter {
 public:
  explicit ModelPrinter(const PrintStyle& style) : style_(style) {}

  PrintedModel print(const onnx::ModelProto& model) && {
    lose_if(!model.training_info().empty(), "training information");
    lose_if(!model.configuration().empty(), "device configurations");
    Texts settings;
    if (model.has_ir_version()) settings.push_back(fmt::format("ir_version: {}", model.ir_version()));
    if (!model.opset_import().empty()) settings.push_back(opsets(model.opset_import()));
    add_setting(settings, "producer_name", model.has_producer_name(), model.producer_name());
    add_setting(settings, "producer_version", model.has_producer_version(), model.producer_version());
    add_setting(settings, "domain", model.has_domain(), model.domain());
    if (model.has_model_version()) settings.push_back(fmt::format("model_version: {}", model.model_version()));
    add_setting(settings, "doc_string", model.has_doc_string(), model.doc_string());
    if (!model.metadata_props().empty()) settings.push_back("metadata_props: " + entries(model.metadata_props()));
    std::string text = header(settings) + graph(model.graph(), name(model.graph().name())) + '\n';
    for (const onnx::FunctionProto& each : model.functions()) text += '\n' + function(each) + '\n';
    return {std::move(text), std::move(losses_)};
  }

 private:
  bool lose_if(bool is_lost, std::string_view what) {
    if (is_lost) losses_.insert(what);
    return is_lost;
  }

  void lose_remarks(const auto& part) {
    lose_if(!part.doc_string().empty() || !part.metadata_props().empty(),
            "doc strings and metadata of graphs, nodes and values");
  }

  // A backslash makes the next character itself, whatever it is. So a line feed stays one, and yet opens no command.
  std::string disarmed(std::string_view text, std::string_view label) {
    const std::string masked = without_secrets(text, label);
    lose_if(masked != text, "secrets, which are masked");
    std::string safe;
    for (std::string_view rest = masked; !rest.empty();) {
      const std::string_view character = decode_character(rest).bytes;
      const bool is_kept = is_printable_ascii(character) || character == "\n" || character == "\t";
      const std::string visible = is_kept ? std::string(character) : printable(character);
      lose_if(visible != character, "control characters and invalid bytes, which are spelled out");
      safe += visible;
    }
    safe = replaced(safe, {{"\"", "\\\""}, {"\\", "\\\\"}, {"##[", "##\\["}, {"##vso[", "##vso\\["}});
    return contains(safe, "\n") ? replaced(safe, {{"::", "\\:\\:"}}) : safe;
  }

  // `label` is the key or the attribute that holds the text.
  std::string quoted(std::string_view text, std::string_view label = {}) {
    return '"' + (style_.is_for_display ? disarmed(text, label) : replaced(text, {{"\"", "\\\""}, {"\\", "\\\\"}})) +
           '"';
  }

  [[nodiscard]] bool is_bare(const std::string& text) const {
    return is_identifier(text) && !is_reserved(text) && !(style_.is_for_display && find_secret(text));
  }

  std::string name(const std::string& text) { return is_bare(text) ? text : quoted(text); }

  std::string names(const auto& all) {
    return separated(all, ", ", [&](const std::string& each) { return name(each); });
  }

  [[nodiscard]] std::string new_line() const { return '\n' + std::string(2 * depth_, ' '); }

  [[nodiscard]] std::string bracketed(char open, const Texts& items, char close) const {
    const std::string one_line = separated(items, ", ");
    if (one_line.size() <= longest_signature) return open + one_line + close;
    return open + new_line() + "  " + separated(items, ',' + new_line() + "  ") + new_line() + close;
  }

  [[nodiscard]] std::string header(const Texts& settings) const {
    return settings.empty() ? "" : bracketed('<', settings, '>') + '\n';
  }

  void add_setting(Texts& settings, std::string_view key, bool is_present, const std::string& value) {
    if (is_present) settings.push_back(fmt::format("{}: {}", key, quoted(value)));
  }

  std::string opsets(const auto& imports) {
    return fmt::format("opset_import: [{}]", separated(imports, ", ", [&](const onnx::OperatorSetIdProto& opset) {
                         return fmt::format("{} : {}", quoted(opset.domain()), opset.version());
                       }));
  }

  std::string entries(const auto& all) {
    return fmt::format("[{}]", separated(all, ", ", [&](const onnx::StringStringEntryProto& entry) {
                         return fmt::format("{}: {}", quoted(entry.key()), quoted(entry.value(), entry.key()));
                       }));
  }

  std::string element(std::int32_t number) {
    const auto kind = static_cast<ElementType>(number);
    return lose_if(number != 0 && !is_known(kind), "unknown element types") ? "undefined" : in_words(kind);
  }

  std::string tensor_type(const auto& given) {
    if (given.has_shape() && given.shape().dim().empty()) return element(given.elem_type());
    const auto size = [&](const onnx::TensorShapeProto::Dimension& dim) {
      lose_if(!dim.denotation().empty(), "denotations");
      if (dim.has_dim_value()) return std::to_string(dim.dim_value());
      return dim.has_dim_param() ? name(dim.dim_param()) : "?";
    };
    return fmt::format("{}[{}]", element(given.elem_type()), separated(given.shape().dim(), ",", size));
  }

  // Empty if it says nothing.
  std::string type(const onnx::TypeProto& given) {
    lose_if(!given.denotation().empty(), "denotations");
    if (given.has_tensor_type()) return tensor_type(given.tensor_type());
    if (given.has_sparse_tensor_type())
      return fmt::format("sparse_tensor({})", tensor_type(given.sparse_tensor_type()));
    if (given.has_sequence_type()) return fmt::format("seq({})", type(given.sequence_type().elem_type()));
    if (given.has_optional_type()) return fmt::format("optional({})", type(given.optional_type().elem_type()));
    if (given.has_map_type()) {
      return fmt::format("map({}, {})", element(given.map_type().key_type()), type(given.map_type().value_type()));
    }
    if (!given.has_opaque_type()) return {};
    return fmt::format("opaque({}, {})", quoted(given.opaque_type().domain()), quoted(given.opaque_type().name()));
  }

  std::string declaration(const onnx::ValueInfoProto& entry) {
    lose_remarks(entry);
    const std::string declared = type(entry.type());
    return (declared.empty() ? "" : declared + ' ') + name(entry.name());
  }

  std::string stored_type(const onnx::TensorProto& tensor) {
    return element(tensor.data_type()) + (tensor.dims().empty() ? "" : '[' + separated(tensor.dims(), ",") + ']');
  }

  std::string data(const onnx::TensorProto& tensor) {
    lose_remarks(tensor);
    lose_if(tensor.has_segment(), "the segments of tensors");
    if (tensor.data_location() == onnx::TensorProto::EXTERNAL && !tensor.external_data().empty()) {
      return entries(tensor.external_data());
    }
    return '{' + elements(tensor) + '}';
  }

  std::string elements(const onnx::TensorProto& tensor) {
    const auto kind = static_cast<ElementType>(tensor.data_type());
    if (!is_known(kind)) return {};
    if (kind == ElementType::string) {
      return separated(tensor.string_data(), ", ", [&](const std::string& each) { return quoted(each); });
    }
    if (!tensor.raw_data().empty()) {
      const std::vector<std::int64_t> dims(tensor.dims().begin(), tensor.dims().end());
      return raw_elements(tensor.raw_data(), kind, element_count(dims).value_or(0));
    }
    switch (typed_field_of(kind)) {
      case DataField::float_data:
        return separated(tensor.float_data(), ", ");
      case DataField::double_data:
        return separated(tensor.double_data(), ", ");
      case DataField::int64_data:
        return separated(tensor.int64_data(), ", ");
      case DataField::uint64_data:
        return separated(tensor.uint64_data(), ", ");
      default:
        return separated(tensor.int32_data(), ", ");
    }
  }

  // libonnx reads no quoted name here, and nothing refers to it.
  std::string held_tensor(const onnx::TensorProto& tensor) {
    const bool is_named = !tensor.name().empty() && (is_bare(tensor.name()) || !style_.is_for_display);
    const std::string content = data(tensor);
    return fmt::format("{} {}{}{}", stored_type(tensor), is_named ? name(tensor.name()) + ' ' : "",
                       content.starts_with('[') ? "= " : "", content);
  }

  std::string held_graph(const onnx::GraphProto& held) {
    // Nor here. It takes `inf_1` for a number, too.
    const bool is_readable = is_bare(held.name()) && !is_reserved(held.name().substr(0, held.name().find('_')));
    const bool is_renamed = lose_if(style_.is_for_display && !is_readable, "the names of some subgraphs");
    return graph(held, is_renamed ? "subgraph" : name(held.name()));
  }

  // Empty if the syntax has no way to write it.
  std::string attribute(const onnx::AttributeProto& given) {
    lose_if(!given.doc_string().empty(), "doc strings of attributes");
    const AttributeType kind = type_of(given);
    const std::string key = name(given.name());
    const std::string typed_key = kind == AttributeType::undefined ? key : fmt::format("{}: {}", key, kind);
    if (!given.ref_attr_name().empty()) return fmt::format("{} = @{}", typed_key, name(given.ref_attr_name()));
    const auto text = [&](const std::string& item) { return quoted(item, given.name()); };
    const auto single = [&](const std::string& item) { return fmt::format("{} = {}", key, item); };
    const auto list = [&](const auto& items, const auto& spell) {
      return fmt::format("{} = [{}]", items.empty() ? typed_key : key, separated(items, ", ", spell));
    };
    switch (kind) {
      case AttributeType::real:
        return single(real_text(given.f()));
      case AttributeType::integer:
        return single(std::to_string(given.i()));
      case AttributeType::string:
        return single(text(given.s()));
      case AttributeType::tensor:
        return single(held_tensor(given.t()));
      case AttributeType::graph:
        return single(held_graph(given.g()));
      case AttributeType::reals:
        return list(given.floats(), real_text);
      case AttributeType::integers:
        return list(given.ints(), std::identity());
      case AttributeType::strings:
        return list(given.strings(), text);
      case AttributeType::tensors:
        return list(given.tensors(), [&](const onnx::TensorProto& item) { return held_tensor(item); });
      case AttributeType::graphs:
        return list(given.graphs(), [&](const onnx::GraphProto& item) { return held_graph(item); });
      case AttributeType::types:
        return list(given.type_protos(), [&](const onnx::TypeProto& item) { return type(item); });
      case AttributeType::type:
        if (const std::string held = type(given.tp()); !held.empty()) return single(held);
        break;
      default:
        break;
    }
    losses_.insert("attributes that are sparse tensors or have no value");
    return {};
  }

  std::string attributes(Texts items, const auto& with_values) {
    for (const onnx::AttributeProto& each : with_values) items.push_back(attribute(each));
    std::erase(items, "");
    return items.empty() ? "" : '<' + separated(items, ", ") + '>';
  }

  std::string called(const onnx::NodeProto& node) {
    const std::string& domain = node.domain();
    const std::string overload = node.overload().empty() ? "" : ':' + node.overload();
    std::string plain = (domain.empty() ? "" : domain + '.') + node.op_type() + overload;
    const bool is_plain = is_identifier(node.op_type()) && (overload.empty() || is_identifier(node.overload())) &&
                          separated(parts_of(domain, "."), ".") == domain &&
                          std::ranges::all_of(parts_of(domain, "."), is_identifier) && !find_secret(plain);
    if (is_plain) return plain;
    return (domain.empty() ? "" : quoted(domain) + '.') + quoted(node.op_type()) +
           (overload.empty() ? "" : ':' + quoted(node.overload()));
  }

  std::string body(const Texts& declarations, const auto& nodes) {
    std::string text = declarations.empty() ? " {" : ' ' + bracketed('<', declarations, '>') + " {";
    ++depth_;
    for (const onnx::NodeProto& node : nodes) {
      lose_remarks(node);
      lose_if(!node.device_configurations().empty(), "device configurations");
      text += fmt::format("{}{}{} = {}{}({})", new_line(), node.name().empty() ? "" : '[' + name(node.name()) + "] ",
                          names(node.output()), called(node), attributes({}, node.attribute()), names(node.input()));
    }
    --depth_;
    return text + new_line() + '}';
  }

  // Takes the item of that name, if it belongs in the signature.
  template <class Item>
  const Item* take_for_signature(std::vector<const Item*>& items, const std::string& wanted, const auto& fits) const {
    if (!style_.in_signature.contains(wanted)) return nullptr;
    const auto found =
        std::ranges::find_if(items, [&](const Item* item) { return item->name() == wanted && fits(*item); });
    if (found == items.end()) return nullptr;
    const Item* const taken = *found;
    items.erase(found);
    return taken;
  }

  std::string graph(const onnx::GraphProto& given, const std::string& title) {
    lose_remarks(given);
    lose_if(!given.sparse_initializer().empty(), "sparse initializers");
    lose_if(!given.quantization_annotation().empty(), "quantization annotations");
    const auto declared = [&](const onnx::ValueInfoProto& entry) { return declaration(entry); };
    auto initializers = mapped(given.initializer(), [](const onnx::TensorProto& tensor) { return &tensor; });
    const Texts inputs = mapped(given.input(), [&](const onnx::ValueInfoProto& input) {
      const auto has_its_type = [&](const onnx::TensorProto& tensor) {
        return stored_type(tensor) == type(input.type());
      };
      const onnx::TensorProto* const initial = take_for_signature(initializers, input.name(), has_its_type);
      return declaration(input) + (initial ? " = " + data(*initial) : "");
    });
    Texts declarations = mapped(initializers, [&](const onnx::TensorProto* tensor) {
      return fmt::format("{} {} = {}", stored_type(*tensor), name(tensor->name()), data(*tensor));
    });
    std::ranges::transform(given.value_info(), std::back_inserter(declarations), declared);
    return fmt::format("{} {} => {}{}", title, bracketed('(', inputs, ')'),
                       bracketed('(', mapped(given.output(), declared), ')'), body(declarations, given.node()));
  }

  std::string function(const onnx::FunctionProto& given) {
    lose_if(!given.metadata_props().empty(), "the metadata of functions");
    Texts settings;
    add_setting(settings, "domain", given.has_domain(), given.domain());
    add_setting(settings, "overload", given.has_overload(), given.overload());
    if (!given.opset_import().empty()) settings.push_back(opsets(given.opset_import()));
    add_setting(settings, "doc_string", given.has_doc_string(), given.doc_string());
    auto infos = mapped(given.value_info(), [](const onnx::ValueInfoProto& entry) { return &entry; });
    const auto parameter = [&](const std::string& each) {
      const auto has_type = [](const onnx::ValueInfoProto& entry) { return entry.has_type(); };
      const onnx::ValueInfoProto* const typed = take_for_signature(infos, each, has_type);
      return typed ? declaration(*typed) : name(each);
    };
    const Texts inputs = mapped(given.input(), parameter);
    const Texts outputs = mapped(given.output(), parameter);
    const Texts declarations = mapped(infos, [&](const onnx::ValueInfoProto* entry) { return declaration(*entry); });
    const Texts required = mapped(given.attribute(), [&](const std::string& each) { return name(each); });
    return fmt::format("{}{}{} {} => {}{}", header(settings), name(given.name()),
                       attributes(required, given.attribute_proto()), bracketed('(', inputs, ')'),
                       bracketed('(', outputs, ')'), body(declarations, given.node()));
  }

  const PrintStyle& style_;
  std::set<std::string_view> losses_;
  std::size_t depth_ = 0;
};

}  // namespace

PrintedModel print_onnx_syntax(std::string_view encoded, const PrintStyle& style) {
  onnx::ModelProto model;
  if (!model.ParseFromString(encoded)) throw std::runtime_error("protobuf does not read the model");
  return ModelPrinter(style).print(model);
}

}  // namespace onnxlint
