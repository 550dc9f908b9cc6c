#include "rules/numerics/keep_in_float32.h"

#include <unordered_map>
#include <unordered_set>

#include "linter/edit/fields.h"
#include "linter/edit/node_edits.h"
#include "linter/ops/traits.h"
#include "linter/shapes/inference.h"

namespace onnxlint::rules {
namespace {

class Float32Wrapper {
 public:
  Float32Wrapper(Edits& edits, std::span<const Node* const> nodes, Analyses& analyses)
      : edits_(edits),
        inference_(analyses.get<Inference>()),
        names_(analyses.get<FreshNames>()),
        kept_(nodes.begin(), nodes.end()) {}

  /// Producers must come before their readers.
  void wrap(const Node& node) {
    std::vector<std::string> inputs = input_names(node);
    std::string before;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!is_half(node.inputs[i])) continue;
      const auto [wide, is_new] = wide_names_.try_emplace(node.inputs[i]);
      if (is_new) {
        wide->second = wide_name(*node.inputs[i]);
        before += cast(node, inputs[i], wide->second, ElementType::float32);
      }
      inputs[i] = wide->second;
    }
    if (!before.empty()) edits_.insert_before(node.place, std::move(before));
    set_inputs(edits_, node, std::move(inputs));
    if (node.is("Cast") && is_half(node.output(0)))
      set_attribute(edits_, node, "to", static_cast<int>(ElementType::float32));

    std::string outputs;
    for (const Value* output : node.outputs) {
      outputs += bytes_field(field::node::output,
                             is_half(output) ? rename(node, *output) : std::string(output ? output->name : ""));
    }
    edits_.set(node.place, field::node::output, std::move(outputs));
  }

 private:
  [[nodiscard]] bool is_half(const Value* value) const { return inference_.of(value).element == ElementType::float16; }
  [[nodiscard]] std::string wide_name(const Value& value) const {
    return names_.take(fmt::format("{}_float32", value.name));
  }

  // The old name stays with the float16 value, if anything still reads that.
  std::string rename(const Node& node, const Value& output) {
    const std::string& wide = wide_names_[&output] = wide_name(output);
    const bool is_read =
        output.is_output || std::ranges::any_of(output.uses, [&](const Use& use) { return !kept_.contains(use.node); });
    if (is_read) {
      const std::string back = cast(node, wide, output.name, ElementType::float16);
      if (&node == &node.graph->nodes.back()) {
        edits_.append(node.graph->place, back);
      } else {
        edits_.insert_before(std::next(&node)->place, back);
      }
    } else if (output.declared) {
      edits_.remove(output.declared->place);
    }
    return wide;
  }

  [[nodiscard]] std::string cast(const Node& beside, std::string_view from, std::string_view to,
                                 ElementType type) const {
    const std::string attribute = bytes_field(field::attribute::name, "to") +
                                  integer_field(field::attribute::integer, static_cast<int>(type)) +
                                  integer_field(field::attribute::type, static_cast<int>(AttributeType::integer));
    const std::string node = bytes_field(field::node::input, from) + bytes_field(field::node::output, to) +
                             bytes_field(field::node::name, names_.take(fmt::format("{}_cast", beside.label()))) +
                             bytes_field(field::node::op_type, "Cast") + bytes_field(field::node::attribute, attribute);
    return bytes_field(field::graph::node, node);
  }

  Edits& edits_;
  const Inference& inference_;
  const FreshNames& names_;
  std::unordered_set<const Node*> kept_;
  std::unordered_map<const Value*, std::string> wide_names_;
};

}  // namespace

bool can_keep_in_float32(std::span<const Node* const> nodes, Analyses& analyses) {
  const auto& inference = analyses.get<Inference>();
  const auto is_half = [&](const Value* value) { return inference.of(value).element == ElementType::float16; };
  const auto can_keep = [&](const Node* node) {
    const auto comes_first = [&](const Value* input) {
      return !input || !input->producer || input->graph != node->graph || input->producer->id < node->id;
    };
    const auto sets_type = [](const Attribute& each) { return !each.graphs().empty() || each.name.ends_with("dtype"); };
    const bool follows_inputs =
        node->is("Cast") || (std::ranges::any_of(node->inputs, is_half) && !has_trait(*node, Trait::dequantizes));
    // A function may be called with other types as well.
    return node->graph == nodes.front()->graph && !node->graph->function && node->op->domain.empty() &&
           node->op->opset >= 6 && follows_inputs && !node->is("BitCast") &&
           std::ranges::none_of(node->attributes, sets_type) && std::ranges::all_of(node->inputs, comes_first);
  };
  return !nodes.empty() && std::ranges::all_of(nodes, can_keep);
}

void keep_in_float32(Edits& edits, std::span<const Node* const> nodes, Analyses& analyses) {
  Float32Wrapper wrapper(edits, nodes, analyses);
  for (const Node* node : nodes) wrapper.wrap(*node);
}

}  // namespace onnxlint::rules
