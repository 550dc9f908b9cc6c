#include "linter/analysis/printing.h"

#include <algorithm>
#include <cctype>

#include "linter/load/tensor_data.h"
#include "linter/model/wording.h"
#include "linter/text/plain_text.h"
#include "linter/text/secrets.h"

namespace onnxlint {
namespace {

constexpr std::size_t most_items = 8;
constexpr std::size_t longest_text = 200;

// `label` is the attribute that holds the text.
std::string string_literal(std::string_view text, std::string_view label = {}) {
  // A secret that the cut splits is told by its whole.
  const std::string shown = without_secrets(text.substr(0, 4 * longest_text), label);
  const std::string escaped = replaced(shown.substr(0, longest_text), {{"\"", "\\\""}, {"\\", "\\\\"}});
  return fmt::format("\"{}{}\"", escaped, text.size() > longest_text ? "..." : "");
}

std::string real_literal(float value) {
  std::string text = fmt::to_string(value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

template <class Items, class Print>
std::string joined(const Items& items, const Print& print, std::size_t most = most_items) {
  const std::string shown = separated(std::span(items).first(std::min(most, items.size())), ", ", print);
  return items.size() > most ? fmt::format("{}, ... {} more", shown, items.size() - most) : shown;
}

struct ItemPrinter {
  const Model& model;
  std::string_view attribute;

  std::string operator()(float item) const { return real_literal(item); }
  std::string operator()(std::int64_t item) const { return std::to_string(item); }
  std::string operator()(std::string_view item) const { return string_literal(item, attribute); }
  std::string operator()(const Tensor& item) const { return print_tensor(item, model); }
  std::string operator()(const Graph* item) const { return identifier(item->name) + " {...}"; }
  std::string operator()(const Type& item) const { return in_words(item); }
  std::string operator()(const SparseTensor& item) const {
    return fmt::format("sparse_tensor({}[{}])", item.values ? item.values->type : ElementType::undefined,
                       separated(item.dims, ","));
  }
};

}  // namespace

std::string identifier(std::string_view name) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const bool is_identifier = !name.empty() && name.size() <= longest_text &&
                             std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
                             std::ranges::all_of(name, is_plain);
  return is_identifier ? std::string(name) : string_literal(name);
}

std::string print_value(const Value* value, const Inference& inference) {
  if (!value) return "\"\"";
  const Facts& facts = inference.of(*value);
  if (facts.has_type() || facts.rank()) return fmt::format("{} {}", facts, identifier(value->name));
  return value->declared ? print_declaration(*value->declared) : identifier(value->name);
}

std::string print_declaration(const ValueInfo& declaration) {
  return declaration.type ? fmt::format("{} {}", *declaration.type, identifier(declaration.name))
                          : identifier(declaration.name);
}

std::string print_tensor(const Tensor& tensor, const Model& model) {
  std::string text = type_text(tensor);
  if (tensor.is_external) return text;  // So that the text does not depend on which files lie beside the model.
  if (const auto integers = read_integers(model, tensor, most_items))
    return fmt::format("{} {{{}}}", text, separated(*integers, ", "));
  const auto reals = read_reals(model, tensor, most_items);
  if (!reals) return text;
  const auto print = [&](double real) {
    return tensor.type == ElementType::float64 ? fmt::to_string(real) : fmt::to_string(static_cast<float>(real));
  };
  return fmt::format("{} {{{}}}", text, joined(*reals, print));
}

std::string print_attribute(const Attribute& attribute, const Model& model) {
  const std::string name = identifier(attribute.name);
  if (!attribute.reference.empty()) return fmt::format("{} = @{}", name, identifier(attribute.reference));
  const std::string items = std::visit(
      [&]<class Items>(const Items& list) {
        if constexpr (std::is_same_v<Items, std::monostate>) {
          return std::string();
        } else {
          return joined(list, ItemPrinter{model, attribute.name});
        }
      },
      attribute.items);
  if (in_words(attribute.type).ends_with('s')) return fmt::format("{} = [{}]", name, items);
  if (!items.empty()) return fmt::format("{} = {}", name, items);
  return fmt::format("{} = {}", name, attribute.type == AttributeType::string ? "\"\"" : "0");
}

std::string print_node(const Node& node, const Model& model, const Inference& inference, bool typed_inputs) {
  const std::size_t most = typed_inputs ? most_items : SIZE_MAX;
  const auto typed = [&](const Value* value) { return print_value(value, inference); };
  const auto input = [&](const Value* value) {
    return typed_inputs ? typed(value) : identifier(value ? value->name : "");
  };
  const std::string attributes =
      joined(node.attributes, [&](const Attribute& item) { return print_attribute(item, model); }, most);
  return fmt::format("{} = {}{}({})", joined(node.outputs, typed, most), qualified_name(*node.op),
                     attributes.empty() ? "" : "<" + attributes + ">", joined(node.inputs, input, most));
}

}  // namespace onnxlint
