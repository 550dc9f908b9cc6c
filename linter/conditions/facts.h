#pragma once
// What a condition can see of a model. Each function is a `Fact`, or makes one.

#include "linter/conditions/term.h"

namespace onnxlint::conditions::facts {

// Of anything.
Datum is_present(const Datum& it, Analyses& analyses);
/// Anything that is no list counts as a list of one. A negative position counts from the end.
Fact item(std::int64_t position);
Datum item_count(const Datum& it, Analyses& analyses);

// Of a node.
enum class Side : std::uint8_t { input, output };
enum class Tensors : std::uint8_t { opaque, read };

/// The node's own, or else the specification's default.
Fact attribute(std::string name, Tensors tensors);
/// Whether the node itself has it.
Fact has_attribute(std::string name);
/// The value at a position, which counts from the end if it is negative.
Fact port(Side side, std::int64_t position);
/// Those that are not left out.
Fact ports(Side side);
Datum node_name(const Node& node, Analyses& analyses);
Datum operator_name(const Node& node, Analyses& analyses);
Datum domain(const Node& node, Analyses& analyses);
/// Whether it is a pool whose `ceil_mode` makes its output larger.
Datum rounds_up(const Node& node, Analyses& analyses);

// Of a node or the model.
Datum opset(const Datum& it, Analyses& analyses);

// Of a node or a value.
Datum is_live(const Datum& it, Analyses& analyses);

// Of a value.
Datum value_name(const Value& value, Analyses& analyses);
/// By its number. For a container, that of its items.
Datum element_type(const Value& value, Analyses& analyses);
Datum rank(const Value& value, Analyses& analyses);
Datum declared_rank(const Value& value, Analyses& analyses);
Datum shape(const Value& value, Analyses& analyses);
Datum has_dynamic_shape(const Value& value, Analyses& analyses);
Datum size(const Value& value, Analyses& analyses);
/// Always a list, and known only if all of it is.
Datum numbers(const Value& value, Analyses& analyses);
/// No list for a scalar, and with dynamic sizes if it was computed from a shape.
Datum elements(const Value& value, Analyses& analyses);
Datum producer(const Value& value, Analyses& analyses);
/// Unknown for a function's parameter, which depends on the call.
Datum has_producer(const Value& value, Analyses& analyses);
/// Each once. Unknown for a function's output, likewise.
Datum consumers(const Value& value, Analyses& analyses);
Datum is_used(const Value& value, Analyses& analyses);
Datum is_model_input(const Value& value, Analyses& analyses);
Datum is_model_output(const Value& value, Analyses& analyses);
Datum is_initializer(const Value& value, Analyses& analyses);
Datum is_external(const Value& value, Analyses& analyses);
/// Whether it is an initializer or comes straight from a `Constant`.
Datum is_stored(const Value& value, Analyses& analyses);
/// Whether it is stored, or computed from stored values alone.
Datum is_computed_from_stored(const Value& value, Analyses& analyses);
/// Whether it is the same on every run, as a fixed shape is too.
Datum is_invariant(const Value& value, Analyses& analyses);
/// Whether a converter that knows the fixed sizes of the inputs can compute it beforehand.
Datum is_foldable(const Value& value, Analyses& analyses);
/// Whether it depends on the elements of an input, and not just on shapes.
Datum is_from_data(const Value& value, Analyses& analyses);

}  // namespace onnxlint::conditions::facts
