// The part of the interpreter that follows calls of the model's own functions.

#include "linter/shapes/budgets.h"
#include "linter/shapes/call.h"
#include "linter/shapes/interpreter.h"

namespace onnxlint {
namespace {

const Attribute* find_attribute(std::span<const Attribute> attributes, std::string_view name) {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

}  // namespace

// Absent if one of them refers to a caller's attribute that is not known.
std::optional<std::span<const Attribute>> Interpreter::resolve_attributes(const Node& node) {
  const auto is_reference = [](const Attribute& attribute) { return !attribute.reference.empty(); };
  if (std::ranges::none_of(node.attributes, is_reference)) return node.attributes;
  if (frames_.empty() || !frames_.back().caller) return std::nullopt;

  const Frame& frame = frames_.back();
  std::vector<Attribute> resolved;
  for (const Attribute& attribute : node.attributes) {
    const Attribute* source =
        is_reference(attribute) ? find_attribute(frame.attributes, attribute.reference) : &attribute;
    if (!source) source = find_attribute(frame.function->attribute_defaults, attribute.reference);
    if (!source) continue;  // The caller leaves it out, and so the node does.
    // A graph belongs to the scope in which it was written.
    if (is_reference(attribute) && source->type == AttributeType::graph) return std::nullopt;
    resolved.push_back(*source);
    resolved.back().name = attribute.name;
  }
  return results_.arena.copy(resolved);
}

// `invalid-function` reports calls that do not fit their function, and recursion.
void Interpreter::call_function(Call& call, const Function& function) {
  const Graph& body = *function.body;
  const bool is_recursive = std::ranges::find(frames_, &function, &Frame::function) != frames_.end();
  if (!is_recursive && depth_ >= budget::nesting) budget::note_exhausted(budget::Kind::deep_calls, analyses_);
  if (is_recursive || depth_ >= budget::nesting || !may_expand() || call.input_count() > body.inputs.size()) {
    skipped_a_call_ = true;
    return;
  }
  std::vector<Facts> arguments(body.inputs.size(), {.is_omitted = true});
  for (std::size_t i = 0; i < call.input_count(); ++i) {
    if (call.has(i)) arguments[i] = call.in(i);
  }
  const std::vector<Facts> results = run_function({&call.node(), &function, call.attributes_}, arguments);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!results[i].is_omitted) call.out(i) = results[i];
  }
}

std::vector<Facts> Interpreter::run_function(const Frame& frame, std::span<const Facts> arguments) {
  // What an earlier call left behind must not be read by a node on a cycle.
  if (!schedule_.cycles(*frame.function->body).empty()) {
    for (const Value* value : frame.function->body->values) results_.facts.set(value->id, {});
  }
  frames_.push_back(frame);
  std::vector<Facts> results =
      run_graph(*frame.function->body, arguments, frame.caller ? Reach::always : Reach::sometimes);
  frames_.pop_back();
  return results;
}

// Leaves in each function what holds for all its calls. If some were not followed, that is what holds for any call.
void Interpreter::finish_functions() {
  for (const Function& function : model_.functions) {
    if (skipped_a_call_ || !has_run_[function.body->id]) run_function({.function = &function}, {});
  }
  for (const auto& [id, facts] : across_calls_) results_.facts.set(id, facts);
}

}  // namespace onnxlint
