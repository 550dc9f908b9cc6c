#include "linter/ops/traits.h"
#include "linter/ranges/consequences.h"
#include "rules/numerics/repeats.h"

namespace onnxlint::rules::lossy_cast {
namespace {

bool may_lose(ElementType from, ElementType to) {
  if (!is_known(from) || !is_known(to) || from == to || from == ElementType::boolean) return false;
  if (is_float(from)) return !is_float(to) || (epsilon_of(to) > epsilon_of(from) && bits_of(to) == 16);
  // Between integers of one width, the bits are meant to be read anew.
  return is_integer(from) && (is_integer(to) ? bits_of(to) < bits_of(from) : bits_of(to) == 16);
}

class Checker {
 public:
  explicit Checker(Context& context)
      : context_(context), inference_(context.get<Inference>()), ranges_(ranges_of(context)) {}

  void run(std::span<const Node* const> nodes) {
    for (const Node* node : nodes) check(*node);
    repeats_.report_all();
  }

 private:
  void check(const Node& node) {
    const ValueRange& x = ranges_.of(node.input(0));
    const ElementType to = inference_.of(node.output(0)).element;
    if (is_float(to)) {
      check_positions(node, x, to);
    } else if (!is_integer(to) || !(check_wrapping(node, x, to) || check_unclamped(node, x, to))) {
      check_fractions(node, x, to);
    }
  }

  bool check_wrapping(const Node& node, const ValueRange& x, ElementType to) {
    const Reals all = values_of(to);
    const Reals& span = x.reach.span;
    // A sigmoid times 256 gets past 255 only in the limit.
    const double margin = x.reach.grounds == Grounds::saturation ? 1 + (0.01 * span.width()) : 1;
    const bool is_below = span.low <= all.low - margin;
    if (!x.reach || bits_of(to) == 64 || (!is_below && span.high < all.high + margin)) return false;
    repeats_.add(fmt::format("wraps {} {}", to, span), node, [=, this, &node, &x] {
      Report report = context_.report(node, "{} casts {} to {}, which holds only {:.0f} to {:.0f}", node,
                                      describe(node, x), to, all.low, all.high);
      const std::optional<std::vector<std::int64_t>> numbers = inference_.integers(node.input(0));
      if (numbers && numbers->size() == 1) {
        report.note("it wraps round to {}", wrapped(numbers->front(), to));
      } else {
        report.note("what lies outside wraps round or saturates, depending on the runtime");
      }
      if (const std::string grounds = grounds_of(x.reach, context_); !x.is_constant && !grounds.empty())
        report.note("{}", grounds);
      return report.help(
          "{}", x.is_constant ? "clamp the constant to the type's range, or keep the wider type"
                              : "shift and scale the values into the type's range, and clamp them before the cast");
    });
    return true;
  }

  bool check_unclamped(const Node& node, const ValueRange& x, ElementType to) {
    const Reals all = values_of(to);
    if (bits_of(to) > 8 || x.reach.grounds == Grounds::measured) return false;
    const bool counts_on = x.nature.is_position && x.nature.grows && x.bounds.high > all.high;
    const bool is_negative = x.nature.is_signed && all.low == 0 && x.bounds.low <= -1 && x.typical.size > 2;
    if (!counts_on && !is_negative) return false;
    repeats_.add(fmt::format("unclamped {} {}", to, counts_on), node, [=, this, &node] {
      return context_.report(node, "{} casts {} to {}, which holds only {}", node, *node.input(0), to, all)
          .note("{}", counts_on ? "it holds positions, which grow with the length of the input"
                                : "it is a layer's result, and nothing keeps it from going below 0 and wrapping round")
          .help("{}", counts_on ? "use a wider type" : "clamp it before the cast");
    });
    return true;
  }

  static std::int64_t wrapped(std::int64_t number, ElementType to) {
    const std::int64_t count = std::int64_t{1} << bits_of(to);
    const std::int64_t rest = number & (count - 1);
    return static_cast<double>(rest) > values_of(to).high ? rest - count : rest;
  }

  // A double would round the largest integers.
  [[nodiscard]] std::string describe(const Node& node, const ValueRange& x) const {
    const std::optional<std::vector<std::int64_t>> numbers = inference_.integers(node.input(0));
    if (!numbers || numbers->empty()) return fmt::format("values from {}", x.reach.span);
    const auto [least, most] = std::ranges::minmax(*numbers);
    return least == most ? std::to_string(least) : fmt::format("values from {} to {}", least, most);
  }

  void check_fractions(const Node& node, const ValueRange& x, ElementType to) {
    const bool is_flag = to == ElementType::boolean;
    if (!x.nature.is_fraction || x.is_constant || x.bounds.magnitude() > 1.02 ||
        (is_flag ? !x.nature.is_probability : !is_integer(to)))
      return;
    repeats_.add(fmt::format("merges {}", to), node, [=, this, &node, &x] {
      return context_
          .report(node, "{} casts fractions from {:.2g} to {:.2g} to {}, so nearly all become {}", node,
                  x.bounds.low + 0.0, x.bounds.high, to, is_flag ? "true" : "0")
          .help("{}", is_flag ? "compare them with a threshold"
                              : "scale them up, round them or compare them with a threshold before the cast");
    });
  }

  // The way to a node for which neighbouring whole numbers must stay apart.
  [[nodiscard]] std::vector<const Node*> path_to_exact_use(const Node& cast) const {
    return path_to(cast.output(0), [&](const Use& use) {
      const Node& node = *use.node;
      const bool is_index = has_trait(node, Trait::casts) && is_integer(inference_.of(node.output(0)).element);
      if (node.is("Sin") || node.is("Cos") || is_index) return ChainStep::found;
      const bool is_scaled =
          has_trait(node, Trait::arithmetic | Trait::layer) && ranges_.of(node.output(0)).nature.grows;
      const bool by_constant = (node.is("Mul") || node.is("Div") || node.is("MatMul") || node.is("Einsum")) &&
                               ranges_.of(node.input(use.input == 0 ? 1 : 0)).is_constant;
      return is_scaled || by_constant || only_moves(use) ? ChainStep::pass : ChainStep::stop;
    });
  }

  void check_positions(const Node& node, const ValueRange& x, ElementType to) {
    const double last_exact = 2 / epsilon_of(to);
    const bool is_reached = x.reach.span.magnitude() > last_exact;
    if (!x.nature.is_position || x.bounds.magnitude() <= last_exact || !(is_reached || x.nature.grows)) return;
    const std::vector<const Node*> path = path_to_exact_use(node);
    // An index that a node has found means nothing unless it is exact.
    const bool is_found = is_reached && !x.is_constant && x.reach.grounds == Grounds::saturation;
    if (path.empty() && !is_found) return;
    const bool was_clear = !is_reached && x.reach.grounds == Grounds::measured;
    repeats_.add(fmt::format("positions {} {}", is_found, was_clear), node, [=, this, &node, &x] {
      Report report = context_.report(node, "{} casts the positions in {} to {}, which merges neighbours beyond {:g}",
                                      node, *node.input(0), to, last_exact);
      report.note("{}", is_reached ? fmt::format("they reach {:g}", x.reach.span.extreme())
                                   : "they grow with the length of the input");
      if (was_clear) report.note("the measured data held only {}", x.reach.span).lower_to(Severity::note);
      if (!path.empty()) report.note("{} then gets the same number for both", *path.back()).trail(path);
      return report.help("keep them in float32 or an integer type until they have been used");
    });
  }

  Context& context_;
  const Inference& inference_;
  const Ranges& ranges_;
  Repeats repeats_;
};

void check(const Model& /*model*/, Context& context) {
  const auto casts = [](const Operator& op) { return has_trait(op, Trait::casts); };
  const auto& inference = context.get<Inference>();
  const std::vector<const Node*> nodes = nodes_that_count(context, casts, [&](const Node& node) {
    return may_lose(inference.of(node.input(0)).element, inference.of(node.output(0)).element);
  });
  if (!nodes.empty()) Checker(context).run(nodes);
}

}  // namespace

extern const Rule rule{
    .id = "lossy-cast",
    .category = Category::numerics,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A cast wraps, saturates or merges the values that reach it.",
            .why = "A cast never fails. Negative pixels wrap round to bright ones in uint8, the open end of a slice "
                   "becomes -1 in int32, a probability becomes 0 in any integer type, and float16 cannot tell position "
                   "2049 from 2048. Only values that are known to occur count: those of constants, bounded functions, "
                   "the contract's `ranges` and measurements.",
            .remedy = "Scale and clamp the values before the cast, or keep the wider type.",
            .quiet = "A value that merely could be too large, such as a size that is cast to int32. A cast between "
                     "signed and unsigned integers of one width. An overflow of float16, which is `float16-overflow`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (uint8[N,3] y) <float white = {255}> {
  colour = Tanh(x)
  scaled = Mul(colour, white)
  y = Cast<to = 2>(scaled)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::lossy_cast
