// A call's access to inputs, attributes and outputs.

#include "linter/shapes/call.h"

#include <cmath>
#include <utility>

#include "linter/load/tensor_data.h"
#include "linter/shapes/budgets.h"
#include "linter/shapes/interpreter.h"
#include "linter/structure/dependence.h"

namespace onnxlint {
namespace {

bool may_read(const Tensor& constant, Analyses& analyses) {
  const bool fits = std::cmp_less_equal(constant.element_count().value_or(0), budget::elements);
  if (!fits) budget::note_exhausted(budget::Kind::large_constant, analyses);
  return fits;
}

}  // namespace

Expr to_fixed_point(double real) {
  constexpr double largest_exact_float = 1 << 24;
  const double scaled = real * fixed_point_one;
  return std::abs(real) <= largest_exact_float && scaled == std::floor(scaled) ? Expr(static_cast<std::int64_t>(scaled))
                                                                               : Expr();
}

bool has_followed_values(ElementType element) {
  using enum ElementType;
  return element == int64 || element == int32 || element == boolean || element == float32 || element == float64;
}

Call::Call(Interpreter& interpreter, const Node& node, std::size_t first_output)
    : interpreter_(interpreter),
      facts_(interpreter.results_.facts),
      node_(node),
      schema_(interpreter.definitions_.of(node).schema),
      first_output_(first_output) {
  for (std::size_t i = 0; i < input_count(); ++i) reads_assumed_ = reads_assumed_ || in(i).is_assumed;
}

const Model& Call::model() const { return interpreter_.model_; }
Arena& Call::arena() const { return interpreter_.results_.arena; }

Expr Call::dim(std::size_t input, std::int64_t axis) const {
  const auto rank = static_cast<std::int64_t>(in(input).rank().value_or(0));
  return axis < -rank || axis >= rank ? Expr() : (*in(input).shape)[axis < 0 ? axis + rank : axis];
}

std::string Call::name(std::size_t input) const {
  return node_.input(input) ? in_words(*node_.input(input)) : fmt::format("input {}", input);
}

bool Call::is_small(const Expr& count) {
  return count.number() && static_cast<std::uint64_t>(*count.number()) <= budget::values;
}

// A constant is read only when a rule first wants its values.
std::optional<Dims> Call::values(std::size_t input) const {
  const Facts& facts = in(input);
  if (facts.values || !facts.constant || !has_followed_values(facts.element) || !is_small(facts.count())) {
    return facts.values;
  }
  std::vector<Expr> read;
  if (const auto whole = integers(input)) {
    read.assign(whole->begin(), whole->end());
  } else if (const auto fractional = reals(input)) {
    std::ranges::transform(*fractional, std::back_inserter(read), to_fixed_point);
  } else {
    return std::nullopt;
  }
  if (!facts.count().is(static_cast<std::int64_t>(read.size()))) return std::nullopt;
  return interpreter_.results_.facts.note_values(node_.input(input)->id, arena().copy(read));
}

Expr Call::scalar(std::size_t input) const {
  const std::optional<Dims> elements = is_float(in(input).element) ? std::nullopt : values(input);
  return elements && elements->size() == 1 ? elements->front() : Expr();
}

std::optional<std::vector<std::int64_t>> Call::integers(std::size_t input) const {
  const Facts& facts = in(input);
  if (!facts.constant || facts.values || is_float(facts.element)) return known_integers(model(), facts);
  if (!may_read(*facts.constant, interpreter_.analyses_)) return std::nullopt;
  return read_integers(model(), *facts.constant, budget::elements);
}

// The scales of blocks are as many as a good part of the weights, so only a vector gets the larger budget.
std::optional<std::vector<double>> Call::reals(std::size_t input) const {
  const Facts& facts = in(input);
  if (!facts.constant || facts.constant->dims.size() > 1) return known_reals(model(), facts);
  if (!may_read(*facts.constant, interpreter_.analyses_)) return std::nullopt;
  return read_reals(model(), *facts.constant, budget::elements);
}

List Call::list(std::string_view attribute_name, std::size_t input) const {
  const auto of_numbers = [&](std::span<const std::int64_t> numbers) {
    return List{true, arena().copy<decltype(numbers), Expr>(numbers)};
  };
  if (const Attribute* attribute = given(attribute_name)) return of_numbers(attribute->list<std::int64_t>());
  if (!has(input)) return {false, Dims()};
  if (is_float(in(input).element)) return {true};
  if (const std::optional<Dims> known = values(input)) return {true, known};
  if (const auto numbers = integers(input)) return of_numbers(*numbers);
  const Expr length = in(input).count();
  if (length.number() && !is_small(length) && !in(input).constant && !varies_with_data(input)) {
    budget::note_exhausted(budget::Kind::long_list, interpreter_.analyses_);
  }
  return is_small(length) ? List{true, arena().array<Expr>(*length.number())} : List{true};
}

const Attribute* Call::given(std::string_view attribute_name) const {
  const auto found = std::ranges::find(attributes_, attribute_name, &Attribute::name);
  return found == attributes_.end() ? nullptr : &*found;
}

const Attribute* Call::given_or_default(std::string_view attribute_name) const {
  if (const Attribute* attribute = given(attribute_name)) return attribute;
  const AttributeSpec* spec = schema_ ? schema_->attribute(attribute_name) : nullptr;
  return spec ? spec->default_value : nullptr;
}

std::int64_t Call::integer(std::string_view attribute_name, std::int64_t fallback) const {
  const Attribute* attribute = given_or_default(attribute_name);
  return attribute ? attribute->integer().value_or(fallback) : fallback;
}

float Call::real(std::string_view attribute_name, float fallback) const {
  const Attribute* attribute = given_or_default(attribute_name);
  return attribute ? attribute->real().value_or(fallback) : fallback;
}

std::string_view Call::string(std::string_view attribute_name, std::string_view fallback) const {
  const Attribute* attribute = given_or_default(attribute_name);
  return attribute ? attribute->string().value_or(fallback) : fallback;
}

Facts& Call::out(std::size_t output) { return interpreter_.outputs_[first_output_ + std::min(output, output_count())]; }

void Call::set_type(std::size_t output, ElementType element) {
  out(output).kind = TypeKind::tensor;
  out(output).element = element;
}

void Call::set_shape(std::size_t output, const std::vector<Expr>& dims) {
  out(output).kind = TypeKind::tensor;
  if (const Shape first = shape(0); first && are_same(*first, dims)) {
    out(output).shape = first;
  } else if (dims.size() <= budget::rank) {
    out(output).shape = arena().copy(dims);
  } else {
    budget::note_exhausted(budget::Kind::high_rank, interpreter_.analyses_);
  }
}

void Call::copy_shape(std::size_t output, std::size_t input) {
  out(output).kind = TypeKind::tensor;
  out(output).shape = shape(input);
}

void Call::set_values(std::size_t output, const std::vector<Expr>& values) {
  if (values.size() <= budget::values && has_followed_values(out(output).element))
    out(output).values = arena().copy(values);
}

Expr Call::counted_size() {
  return interpreter_.results_.counts.emplace_back(interpreter_.results_.symbols.opaque(), &node_).first;
}

void Call::copy_values(std::size_t output, std::size_t input) {
  out(output).values = in(input).values;
  out(output).constant = in(input).constant;
}

void Call::report(Fault fault) const { interpreter_.record_from_rule(std::move(fault), *this); }

std::vector<Facts> Call::run_subgraph(const Graph& graph, std::span<const Facts> inputs, Reach reach,
                                      std::optional<Fault>* doom) {
  subgraphs_run_.push_back(&graph);
  return interpreter_.run_graph(graph, inputs, reach, doom);
}

bool Call::always_runs() const { return interpreter_.reach_ == Reach::always; }

bool Call::may_be_precise() const { return interpreter_.knowledge_ == Knowledge::full && interpreter_.may_expand(); }

bool Call::varies_with_data(std::size_t input) const {
  return has(input) && interpreter_.analyses_.get<Dependence>().on_input_data(*node_.input(input));
}

}  // namespace onnxlint
