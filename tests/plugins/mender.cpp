// A plugin that uses each call of the editor and of the analyses. The tests hold it to what Python says and does.

#include <cstdlib>
#include <onnxlint/plugin.hpp>

using namespace onnxlint::sdk;

namespace {

template <class T>
std::string shown(const std::optional<T>& known) {
  return known ? format_text("{}", *known) : "None";
}

std::string shown(const CallCost& cost) { return format_text("{} {}", shown(cost.macs), shown(cost.flops)); }

void tell_node(const Node& node, Report& report) {
  const Value value = node.output(0);
  const ValueRange range = value.range();
  const Placement placement = value.placement();
  constexpr std::array states{"unknown", "absent", "apart", "mixed"};
  report.note("size {}", shown(value.facts().dim(-1).at({{"W", 64}})))
      .note("cost {}", shown(node.cost({{"N", 1}, {"W", 8}})))
      .note("range {} {} {}", range.low, range.high, range.reaches.has_value())
      .note("batch {} {} {}", states.at(static_cast<std::size_t>(placement.state)), shown(placement.axis),
            placement.origin.name())
      .note("convolves {}", node.has_trait("convolves"))
      .note("kernel {} {}", shown(node.integers("kernel_shape")), static_cast<bool>(node.attribute("kernel_shape")));
}

void tell(const Model& model, Context& context) {
  Report report = context.report(model, "model");
  for (const InputDimension& each : Model::dimensions()) {
    report.note("{} {} {} {} {} {}", each.name, each.min, shown(each.max), each.step, each.accepts(7), each.text);
  }
  report.note("cost {}, {}", shown(Model::cost({{"N", 1}, {"W", 8}})), shown(Model::cost()));
  report.note("mixed {}", Model::batching() == Positions::mixed);
  for (const Node& node : model.graph().nodes()) {
    Report own = context.report(node, "{}", node.name());
    tell_node(node, own);
  }
}

// A node's operator says what to do with it.
void edit_node(const Node& node, Editor& edit) {
  const Value x = node.input(0);
  const Value y = node.output(0);
  if (node.is("Relu")) {
    edit.set_operator(node, "Clip");
    edit.set_input(node, 1, edit.add_tensor("low", ElementType::float32, {}, {0}));
  } else if (node.is("Elu")) {
    edit.set_operator(node, "HardSigmoid");
    edit.remove_attribute(node, "alpha");
    edit.set_attribute(node, "beta", 1);
  } else if (node.is("Dropout")) {
    edit.replace(y, x);
    edit.remove(node);
  } else if (node.is("Softmax")) {
    const std::array<std::int64_t, 2> sizes{1, 3};
    const Operand split = edit.add_raw_tensor("sizes", ElementType::int64, {2}, std::as_bytes(std::span(sizes)));
    const auto parts = edit.add_node_with_outputs("Split", {x, split}, {{"axis", node.attribute("axis")}}, 2);
    const Operand joined = edit.add_node("Concat", {parts[1], parts[0]}, {{"axis", 1}});
    edit.replace(y, edit.add_node("Transpose", {joined}, {{"perm", {0, 1}}}));
  } else if (node.is("Sign")) {
    const Operand half = edit.add_tensor("", ElementType::float32, {1}, {0.5});
    const Operand filled = edit.add_node("ConstantOfShape", {edit.add_node("Shape", {x})}, {{"value", half}});
    edit.replace(y, edit.add_node("com.microsoft.Gelu", {filled}));
  } else if (node.is("Neg")) {
    edit.remove(node);
  } else if (node.is("Abs")) {
    edit.replace(y, edit.add_node("Cast", {x}, {{"to", 7}}));
  } else if (node.is("Log")) {
    std::exit(3);
  } else {
    throw std::runtime_error("no idea");
  }
}

void mend(const Node& node, Context& context) {
  context.report(node, "{} is unwanted", node).fix("mend it", [&](Editor& edit) { edit_node(node, edit); });
}

}  // namespace

ONNXLINT_PLUGIN(registry) {
  registry.add(Rule{.id = "a/tell", .manual = {.summary = "Reports what the analyses know."}, .check_model = tell});
  registry.add(Rule{.id = "a/mend",
                    .manual = {.summary = "Mends some operators."},
                    .operators = {"Relu", "Elu", "Dropout", "Softmax", "Sign", "Neg", "Abs", "Exp", "Log"},
                    .check_node = mend});
}
