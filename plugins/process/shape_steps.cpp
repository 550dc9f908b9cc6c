#include "plugins/process/shape_steps.h"

#include "linter/shapes/budgets.h"
#include "linter/text/mapped.h"
#include "linter/text/plain_text.h"
#include "plugins/process/request.h"

namespace onnxlint::plugins::protocol {
namespace {

std::optional<Dims> integers_in(const Call& call, std::size_t input) {
  return is_float(call.in(input).element) ? std::nullopt : call.values(input);
}

void write_sizes(JsonWriter& json, std::string_view name, const std::optional<Dims>& sizes) {
  if (!sizes) return;
  json.key(name).array([&] {
    for (const Expr& size : *sizes) json.literal(size.number() ? in_words(size) : "null");
  });
}

// `shape0[2]` and `elements1[0]`.
Expr size_in_input(const Call& call, const SizeTerm& leaf) {
  const std::string_view name = leaf.name;
  const std::string_view list = name.substr(0, name.find_first_of("0123456789"));
  const std::optional<std::size_t> input = number_in<std::size_t>(name.substr(list.size()));
  if (!input || leaf.kind != SizeTerm::Kind::item || (list != "shape" && list != "elements")) {
    throw Violation(fmt::format("it broke the protocol: there is no size {}", quote(name)));
  }
  if (list == "shape") return call.dim(*input, leaf.number);
  const std::optional<Dims> values = integers_in(call, *input);
  return values && leaf.number >= 0 && leaf.number < std::ssize(*values) ? (*values)[leaf.number] : Expr();
}

}  // namespace

std::string infer_request(std::size_t number, const Call& call) {
  return request("infer", [&](JsonWriter& json) {
    json.key("operator").number(number);
    json.key("phrase").string(valid_utf8(in_words(call.node())));
    json.key("outputs").number(call.output_count());
    json.key("attributes").object([&] {
      for (const AttributeSpec& spec : call.schema()->attributes) {
        const Attribute* const held = call.given(spec.name) ? call.given(spec.name) : spec.default_value;
        if (!held) continue;
        json.key(valid_utf8(spec.name)).object([&] {
          json.key("type").string(in_words(held->type));
          write_plain_value(json, *held);
        });
      }
    });
    json.key("inputs").array([&] {
      for (std::size_t input = 0; input < call.input_count(); ++input) {
        if (!call.has(input)) {
          json.literal("null");
          continue;
        }
        json.object([&] {
          const Facts& facts = call.in(input);
          if (facts.is_tensor() && is_known(facts.element)) json.key("element_type").string(in_words(facts.element));
          write_sizes(json, "shape", call.shape(input));
          write_sizes(json, "elements", integers_in(call, input));
        });
      }
    });
  });
}

void take_shape_steps(std::span<const ShapeStep> steps, Call& call) {
  const auto size_of = [&](const SizeTerm& term) {
    return term.evaluate([&](const SizeTerm& leaf) { return size_in_input(call, leaf); });
  };
  for (const ShapeStep& step : steps) {
    switch (step.kind) {
      case ShapeStep::Kind::require_rank:
        if (static_cast<std::uint64_t>(step.number) <= budget::rank) call.require_rank(step.port, step.number);
        break;
      case ShapeStep::Kind::require_dim:
        call.require_dim(step.port, step.number, size_of(step.sizes.front()), step.text);
        break;
      case ShapeStep::Kind::set_shape:
        call.set_shape(step.port, mapped(step.sizes, size_of));
        break;
      case ShapeStep::Kind::set_type:
        call.set_type(step.port, step.type);
        break;
      case ShapeStep::Kind::reject:
        throw call.fault(step.fault, "{}", step.text).help("{}", step.help);
    }
  }
}

}  // namespace onnxlint::plugins::protocol
