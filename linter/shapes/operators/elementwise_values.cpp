// The arithmetic of elementwise operators, on the values of small tensors.

#include <cmath>
#include <unordered_map>
#include <utility>

#include "linter/shapes/operators/layout.h"

namespace onnxlint {
namespace {

// One element of each input.
struct Operands {
  const Call& call;
  Dims all;
  Expr one;  // How the number 1 is held.

  [[nodiscard]] const Expr& a() const { return all[0]; }
  [[nodiscard]] const Expr& b() const { return all[1]; }
  [[nodiscard]] bool is_real() const { return !one.is(1); }
};

Expr truncating_div(const Expr& a, const Expr& b) {
  if (const Expr quotient = exact_div(a, b); quotient.is_known()) return quotient;
  const bool a_up = is_at_most(0, a);
  const bool b_up = is_at_most(0, b);
  if ((!a_up && !is_at_most(a, 0)) || (!b_up && !is_at_most(b, 0))) return {};
  return a_up == b_up ? floor_div(a, b) : ceil_div(a, b);
}

template <class Predicate>
bool feeds_only(const Call& call, const Predicate& is_wanted) {
  const Value* output = call.node().output(0);
  return output && !output->is_output &&
         std::ranges::all_of(output->uses, [&](const Use& use) { return is_wanted(*use.node); });
}

bool is_cast_to_integer(const Node& node) {
  const Attribute* to = node.is("Cast") ? node.attribute("to") : nullptr;
  return to && is_integer(static_cast<ElementType>(to->integer().value_or(0)));
}

// An inexact quotient may be kept only if all that reads it rounds it the same way.
Expr divide(const Operands& x) {
  if (!x.is_real()) return truncating_div(x.a(), x.b());
  const Expr scaled = x.a() * x.one;
  if (feeds_only(x.call, [](const Node& node) { return node.is("Floor"); })) return floor_div(x.a(), x.b()) * x.one;
  if (feeds_only(x.call, [](const Node& node) { return node.is("Ceil"); })) return ceil_div(x.a(), x.b()) * x.one;
  if (feeds_only(x.call, is_cast_to_integer)) return truncating_div(x.a(), x.b()) * x.one;
  return exact_div(scaled, x.b());
}

Expr remainder(const Operands& x) {
  const bool truncates = x.call.integer("fmod") != 0;
  return x.a() - x.b() * (truncates ? truncating_div(x.a(), x.b()) : floor_div(x.a(), x.b()));
}

Expr power(const Operands& x) {
  const Expr exponent = exact_div(x.b(), is_float(x.call.in(1).element) ? fixed_point_one : 1);
  const std::int64_t times = exponent.number().value_or(-1);
  if (times < 0 || times > 32) return {};
  Expr result = x.one;
  for (std::int64_t i = 0; i < times; ++i) result = exact_div(result * x.a(), x.one);
  return result;
}

Expr square_root(const Operands& x) {
  const std::int64_t scaled = x.a().number().value_or(-1);
  return scaled < 0 ? Expr() : to_fixed_point(std::sqrt(static_cast<double>(scaled) / fixed_point_one));
}

// 1 where `excess` is at most 0, and otherwise 0. Conditions must hold for empty tensors too, so it is unknown where
// only the simplification for positive sizes would make it a number.
Expr unless_positive(const Expr& excess) {
  const Expr truth = excess.is_explicit() ? 1 - min(max(excess, 0), 1) : Expr();
  return truth.is_symbolic() ? truth : Expr();
}

Expr at_most(const Expr& a, const Expr& b) {
  if (is_at_most(a, b, Sizes::may_be_zero)) return 1;
  return is_at_most(b + 1, a, Sizes::may_be_zero) ? Expr(0) : unless_positive(a - b);
}

Expr equal(const Operands& x) {
  if (x.a().is(x.b())) return 1;
  return differ(x.a(), x.b(), Sizes::may_be_zero) ? Expr(0) : unless_positive(max(x.a() - x.b(), x.b() - x.a()));
}

Expr where(const Operands& x) {
  if (x.a().number()) return x.all[x.a().is(0) ? 2 : 1];
  return x.all[1].is(x.all[2]) ? x.all[1] : Expr();
}

Expr clip_value(const Operands& x) {
  if (x.call.version() < 11) return {};
  const Expr raised = x.call.has(1) ? max(x.a(), x.all[1]) : x.a();
  return x.call.has(2) ? min(raised, x.all[2]) : raised;
}

template <Expr (*Combine)(const Expr&, const Expr&)>
Expr fold(const Operands& x) {
  Expr result = x.a();
  for (const Expr& next : x.all.subspan(1)) result = Combine(result, next);
  return result;
}

using Compute = Expr (*)(const Operands&);

Compute computation_of(std::string_view type) {
  static const std::unordered_map<std::string_view, Compute> table{
      {"Add", fold<operator+ >},
      {"Sum", fold<operator+ >},
      {"Sub", fold<operator- >},
      {"Min", fold<min>},
      {"Max", fold<max>},
      {"Mul", [](const Operands& x) { return exact_div(x.a() * x.b(), x.one); }},
      {"Div", divide},
      {"Mod", remainder},
      {"Pow", power},
      {"Sqrt", square_root},
      {"Reciprocal", [](const Operands& x) { return exact_div(x.one * x.one, x.a()); }},
      {"Neg", [](const Operands& x) { return 0 - x.a(); }},
      {"Abs", [](const Operands& x) { return max(x.a(), 0 - x.a()); }},
      {"Relu", [](const Operands& x) { return max(x.a(), 0); }},
      {"Floor", [](const Operands& x) { return floor_div(x.a(), x.one) * x.one; }},
      {"Ceil", [](const Operands& x) { return ceil_div(x.a(), x.one) * x.one; }},
      {"Round", [](const Operands& x) { return exact_div(x.a(), x.one) * x.one; }},
      {"Clip", clip_value},
      {"Equal", equal},
      {"LessOrEqual", [](const Operands& x) { return at_most(x.a(), x.b()); }},
      {"GreaterOrEqual", [](const Operands& x) { return at_most(x.b(), x.a()); }},
      {"Less", [](const Operands& x) { return 1 - at_most(x.b(), x.a()); }},
      {"Greater", [](const Operands& x) { return 1 - at_most(x.a(), x.b()); }},
      {"Not", [](const Operands& x) { return 1 - x.a(); }},
      {"And", fold<operator*>},
      {"Or", [](const Operands& x) { return 1 - (1 - x.a()) * (1 - x.b()); }},
      {"Xor", [](const Operands& x) { return x.a() + x.b() - 2 * x.a() * x.b(); }},
      {"Where", where},
  };
  const auto found = table.find(type);
  return found == table.end() ? nullptr : found->second;
}

// What the real type would wrap or round is not known.
bool is_representable(const Expr& value, ElementType element) {
  const std::int64_t number = value.number().value_or(0);
  if (element == ElementType::int32) return std::in_range<std::int32_t>(number);
  const auto real = static_cast<double>(number);
  return element != ElementType::float32 || static_cast<float>(real) == real;
}

}  // namespace

void compute_elementwise_values(Call& call) {
  const Shape dims = call.out(0).shape;
  const auto is_number = [](const Expr& dim) { return dim.number().has_value(); };
  if (!dims || !std::ranges::all_of(*dims, is_number) || !Call::is_small(product(*dims))) return;
  const Compute compute = computation_of(call.node().op->type);
  if (!compute || !has_followed_values(call.out(0).element)) return;

  const auto count = static_cast<std::size_t>(*product(*dims).number());
  std::vector<std::vector<Expr>> inputs;
  for (std::size_t i = 0; i < call.input_count(); ++i) {
    std::optional<std::vector<Expr>> values = broadcast_values(call, i, *dims);
    if (!values && call.has(i) && !call.is("Where")) return;
    inputs.push_back(values ? std::move(*values) : unknown_dims(count));
  }
  std::vector<Expr> results(count);
  std::vector<Expr> operands(inputs.size());
  for (std::size_t position = 0; position < count; ++position) {
    for (std::size_t i = 0; i < inputs.size(); ++i) operands[i] = inputs[i][position];
    const Expr result = compute({call, operands, is_float(call.in(0).element) ? fixed_point_one : 1});
    if (is_representable(result, call.out(0).element)) results[position] = result;
  }
  call.set_values(0, results);
}

}  // namespace onnxlint
