#include "linter/edit/graph_change.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/model/wording.h"

namespace onnxlint {
namespace {

// Beyond this a count is surely garbage, and would only exhaust the memory.
constexpr std::size_t most_ports = 1 << 16;

void name_operator(GraphChange::Form& form, std::string_view op) {
  const std::size_t dot = op.rfind('.');
  form.type = dot == std::string_view::npos ? op : op.substr(dot + 1);
  form.domain = dot == std::string_view::npos || op.substr(0, dot) == domain_name("") ? "" : op.substr(0, dot);
  if (form.type.empty()) throw FixRefused(fmt::format("{} is no name of an operator", quote(op)));
}

}  // namespace

void GraphChange::check(Operand operand) const {
  if (operand.added > new_values.size()) throw FixRefused("it uses a value that it has not added");
}

Operand GraphChange::add_tensor(std::string name, Literal tensor) {
  const Tensor described{.type = tensor.type, .dims = tensor.dims};
  const std::optional<std::uint64_t> size = described.raw_size();
  if (!size) throw FixRefused(fmt::format("it cannot add a tensor of the type {}", type_text(described)));
  if (*size != tensor.raw_data.size()) {
    throw FixRefused(fmt::format("it gives {} for a tensor of the type {}, which takes {}",
                                 count_of(tensor.raw_data.size(), "byte"), type_text(described), *size));
  }
  new_values.push_back({.name = name.empty() ? "constant" : std::move(name), .tensor = std::move(tensor)});
  return {.added = new_values.size()};
}

Operand GraphChange::add_node(std::string_view op, std::vector<Operand> operands, std::size_t output_count) {
  if (output_count == 0 || output_count > most_ports) {
    throw FixRefused(fmt::format("it adds a node with {} outputs", output_count));
  }
  for (const Operand operand : operands) check(operand);
  NewNode node{.inputs = std::move(operands), .first_output = new_values.size() + 1, .output_count = output_count};
  name_operator(node.form, op);
  new_values.insert(new_values.end(), output_count, {.node = new_nodes.size()});
  return {.added = new_nodes.emplace_back(std::move(node)).first_output};
}

void GraphChange::set_attribute(const Node* node, NewAttribute attribute) {
  if (!node && new_nodes.empty()) throw FixRefused("it sets an attribute of no node");
  if (const auto* const tensor = std::get_if<Operand>(&attribute.items)) {
    check(*tensor);
    if (tensor->added == 0 || !at(*tensor).tensor) {
      throw FixRefused(fmt::format("it sets {} to a value that is no tensor of its own", quote(attribute.name)));
    }
  }
  std::vector<NewAttribute>& attributes = (node ? forms[node] : new_nodes.back().form).attributes;
  std::erase_if(attributes, [&](const NewAttribute& earlier) { return earlier.name == attribute.name; });
  attributes.push_back(std::move(attribute));
}

void GraphChange::set_operator(const Node& node, std::string_view op) { name_operator(forms[&node], op); }

void GraphChange::set_input(const Node& node, std::size_t index, Operand operand) {
  check(operand);
  if (index >= std::max(node.inputs.size(), most_ports)) {
    throw FixRefused(fmt::format("it sets input {} of {}", index, node));
  }
  inputs[&node][index] = operand;
}

void GraphChange::replace(const Value& old, Operand operand) {
  check(operand);
  if (operand == Operand()) throw FixRefused(fmt::format("it replaces {} with nothing", old));
  if (operand.value != &old) replaced[&old] = operand;
}

}  // namespace onnxlint
