#include "rules/target/mends.h"

#include <array>
#include <numeric>

#include "linter/edit/fields.h"
#include "linter/edit/node_edits.h"
#include "linter/ops/traits.h"
#include "linter/platform/byte_source.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"

namespace onnxlint {
namespace {

using Rewrite = std::function<void(Edits&)>;  // Empty where there is no exact one.

constexpr std::int64_t most_added_elements = 1 << 20;

// Plans the rewrites of one node.
class Mender {
 public:
  Mender(const Node& node, const targets::Problem& problem, Context& context)
      : node_(node), problem_(problem), context_(context) {}

  // The other outputs of these are by-products. Elsewhere their number has a meaning, as in `Split`.
  [[nodiscard]] Rewrite drop_outputs() const {
    if (!node_.is("LayerNormalization") && !node_.is("MaxPool") && !node_.is("Dropout")) return {};
    const auto is_needed = [](const Value* value) { return value && (value->is_output || !value->uses.empty()); };
    if (node_.outputs.size() < 2 || !node_.output(0) || std::ranges::any_of(node_.outputs.subspan(1), is_needed))
      return {};
    return [&node = node_](Edits& edits) {
      edits.set(node.place, field::node::output, bytes_field(field::node::output, node.output(0)->name));
      for (const Value* value : node.outputs.subspan(1)) {
        if (value && value->declared) edits.remove(value->declared->place);
      }
    };
  }

  [[nodiscard]] Rewrite explicit_pads() const {
    const std::string_view mode = context_.get<Definitions>().string(node_, "auto_pad").value_or("");
    const bool is_convolution = node_.is("Conv");
    const auto rounds_up = context_.get<Definitions>().integer(node_, "ceil_mode").value_or(0) != 0;
    if (!(is_convolution || node_.is("MaxPool") || node_.is("AveragePool")) || !mode.starts_with("SAME") || rounds_up)
      return {};
    const std::size_t axes = std::max<std::size_t>(facts(0).rank().value_or(0), 2) - 2;
    std::vector<std::int64_t> pads(2 * axes);
    for (std::size_t i = 0; i < axes; ++i) {
      const std::int64_t kernel = is_convolution ? fixed_size(1, i + 2).value_or(0) : listed_at("kernel_shape", i, 0);
      const std::int64_t stride = listed_at("strides", i, 1);
      const std::int64_t dilation = listed_at("dilations", i, 1);
      const std::optional<std::int64_t> size = stride == 1 ? 1 : fixed_size(0, i + 2);
      // Runtimes differ on whether a pool's dilation counts.
      if (!size || std::min({kernel, stride, dilation}) < 1 || (dilation > 1 && !is_convolution)) return {};
      const std::int64_t total = ((kernel - 1) * dilation) - ((*size - 1) % stride);
      if (total < 0) return {};
      pads[i] = (mode == "SAME_UPPER" ? total : total + 1) / 2;
      pads[i + axes] = total - pads[i];
    }
    if (pads.empty()) return {};
    return [&node = node_, pads](Edits& edits) {
      remove_attribute(edits, node, "auto_pad");
      set_attribute(edits, node, "pads", pads);
    };
  }

  [[nodiscard]] Rewrite lowercase_equation() const {
    const std::string_view before = context_.get<Definitions>().string(node_, "equation").value_or("");
    // Without an arrow, the letters decide the order of the result's axes.
    if (!node_.is("Einsum") || before.find("->") == std::string_view::npos) return {};
    std::string equation(before);
    for (char capital = 'A'; capital <= 'Z'; ++capital) {
      if (equation.find(capital) == std::string::npos) continue;
      const std::string choices = static_cast<char>(capital - 'A' + 'a') + std::string("abcdefghijklmnopqrstuvwxyz");
      const std::size_t unused = choices.find_first_not_of(equation);
      if (unused == std::string::npos) return {};
      std::ranges::replace(equation, capital, choices[unused]);
    }
    if (equation == before) return {};
    return [&node = node_, equation](Edits& edits) {
      constexpr std::uint32_t string_field = 4;
      const auto index = static_cast<std::size_t>(node.attribute("equation") - node.attributes.data());
      edits.set(edits.find(node.place, field::node::attribute)[index], string_field,
                bytes_field(string_field, equation));
    };
  }

  [[nodiscard]] Rewrite slice_axes() const {
    const std::optional<std::int64_t> count = fixed_size(1, 0);
    if (!node_.is("Slice") || node_.input(3) || !count) return {};
    const auto count_up = [&]<class Index>(Index first) {
      std::vector<Index> axes(static_cast<std::size_t>(*count));
      std::iota(axes.begin(), axes.end(), first);
      return with_input(3, "axes", Literal::list<Index>(facts(1).element, axes));
    };
    if (facts(1).element == ElementType::int32) return count_up(std::int32_t{0});
    return facts(1).element == ElementType::int64 ? count_up(std::int64_t{0}) : Rewrite();
  }

  [[nodiscard]] Rewrite zero_point() const {
    const ElementType type = facts(0).element;
    const std::optional<std::size_t> rank = facts(1).rank();
    if (!node_.is("DequantizeLinear") || node_.input(2) || !is_integer(type) || !rank) return {};
    Literal zeros;
    zeros.type = type;
    std::int64_t count = 1;
    for (std::size_t axis = 0; axis < *rank; ++axis) {
      count *= zeros.dims.emplace_back(fixed_size(1, axis).value_or(0));
      if (count == 0 || count > most_added_elements) return {};
    }
    zeros.raw_data.resize(static_cast<std::size_t>(((count * bits_of(type)) + 7) / 8));
    return with_input(2, "zero_point", zeros);
  }

  // Only around operators that compute no new numbers, so that nothing rounds or wraps differently.
  [[nodiscard]] Rewrite cast() const {
    const Trait exact = Trait::copies | Trait::rearranges | Trait::selects | Trait::looks_up | Trait::orders;
    const auto names =
        std::to_array<std::string_view>({"Where", "Pad", "Equal", "Max", "Min", "Relu", "ArgMax", "ArgMin"});
    const Schema* schema = context_.get<Definitions>().of(node_).schema;
    const bool is_exact = has_trait(node_, exact) || std::ranges::count(names, node_.op->type) != 0;
    if (!is_exact || !schema || !node_.op->domain.empty() || node_.graph->function || node_.op->opset < 6) return {};
    const std::size_t data = node_.is("Where") ? 1 : 0;
    if (facts(data).element != problem_.found_type) return {};
    return [*this, schema, variable = schema->inputs.at(data)->type_variable](Edits& edits) {
      std::string before;
      std::string inner = fields_but_ports(edits);
      std::string after;
      for (const bool is_input : {true, false}) {
        const std::span<const Value* const> values = is_input ? node_.inputs : node_.outputs;
        for (std::size_t i = 0; i < values.size(); ++i) {
          const Parameter* parameter = (is_input ? schema->inputs : schema->outputs).at(i);
          std::string name(values[i] ? values[i]->name : "");
          if (values[i] && parameter && parameter->type_variable == variable) {
            name = context_.get<FreshNames>().take(fmt::format("{}_as_{}", name, problem_.wider_type));
            if (is_input) before += cast_node(values[i]->name, name, problem_.wider_type);
            if (!is_input) after += cast_node(name, values[i]->name, problem_.found_type);
          }
          inner += bytes_field(is_input ? field::node::input : field::node::output, name);
        }
      }
      edits.replace(node_.place, before + bytes_field(field::graph::node, inner) + after);
    };
  }

 private:
  [[nodiscard]] const Facts& facts(std::size_t input) const { return context_.get<Inference>().of(node_.input(input)); }

  [[nodiscard]] std::optional<std::int64_t> fixed_size(std::size_t input, std::size_t axis) const {
    const Facts& known = facts(input);
    if (!known.shape || axis >= known.shape->size() || known.is_assumed) return std::nullopt;
    const std::optional<std::int64_t> size = (*known.shape)[axis].number();
    return size > 0 && size <= most_added_elements ? size : std::nullopt;
  }

  [[nodiscard]] std::int64_t listed_at(std::string_view name, std::size_t index, std::int64_t otherwise) const {
    const Attribute* attribute = node_.attribute(name);
    if (!attribute) return otherwise;
    const auto numbers = attribute->list<std::int64_t>();
    return index < numbers.size() && numbers[index] <= most_added_elements ? numbers[index] : 0;
  }

  [[nodiscard]] Rewrite with_input(std::size_t index, std::string_view role, const Literal& literal) const {
    return [*this, index, role, literal](Edits& edits) {
      set_constant_input(edits, node_, index, role, literal, context_.get<FreshNames>());
    };
  }

  [[nodiscard]] std::string fields_but_ports(const Edits& edits) const {
    constexpr std::uint32_t last_field = 10;
    std::string fields;
    for (std::uint32_t number = field::node::name; number <= last_field; ++number) {
      for (const Place place : edits.find(node_.place, number))
        fields += bytes_field(number, context_.model().bytes->read(place.offset, place.length));
    }
    return fields;
  }

  [[nodiscard]] std::string cast_node(std::string_view from, std::string_view to, ElementType type) const {
    const std::string attribute = bytes_field(field::attribute::name, "to") +
                                  integer_field(field::attribute::integer, static_cast<int>(type)) +
                                  integer_field(field::attribute::type, static_cast<int>(AttributeType::integer));
    const std::string name = context_.get<FreshNames>().take(fmt::format("{}_Cast", node_.label()));
    return bytes_field(field::graph::node,
                       bytes_field(field::node::input, from) + bytes_field(field::node::output, to) +
                           bytes_field(field::node::name, name) + bytes_field(field::node::op_type, "Cast") +
                           bytes_field(field::node::attribute, attribute));
  }

  const Node& node_;
  const targets::Problem& problem_;
  Context& context_;
};

struct MendKind {
  Rewrite (Mender::*plan)() const;
  std::string_view title;
};

// In the order of `Mend`, after `none`.
constexpr auto mend_kinds = std::to_array<MendKind>({
    {&Mender::drop_outputs, "remove the outputs that nothing reads"},
    {&Mender::explicit_pads, "write `auto_pad` out as `pads`"},
    {&Mender::lowercase_equation, "write the equation in small letters"},
    {&Mender::slice_axes, "give `axes`"},
    {&Mender::zero_point, "give a zero point of zeros"},
    {&Mender::cast, "cast to a wider type around the node"},
});

}  // namespace

void offer_mend(Report& report, const targets::Problem& problem, Context& context) {
  if (problem.mend == targets::Mend::none || problem.is_invalid) return;
  const MendKind& kind = mend_kinds.at(static_cast<std::size_t>(problem.mend) - 1);
  const auto is_reference = [](const Attribute& attribute) { return !attribute.reference.empty(); };
  std::vector<Rewrite> rewrites;
  for (const Node* node : problem.nodes) {
    if (std::ranges::any_of(node->attributes, is_reference)) continue;
    if (Rewrite rewrite = (Mender(*node, problem, context).*kind.plan)()) rewrites.push_back(std::move(rewrite));
  }
  if (rewrites.empty()) return;
  report.fix(std::string(kind.title), [&](Edits& edits) {
    for (const Rewrite& rewrite : rewrites) rewrite(edits);
  });
}

}  // namespace onnxlint
