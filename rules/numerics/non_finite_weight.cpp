#include <array>
#include <cmath>

#include "linter/analysis/constants.h"
#include "linter/engine/context.h"
#include "linter/structure/stored_tensors.h"
#include "rules/numerics/non_finite_uses.h"

namespace onnxlint::rules::non_finite_weight {
namespace {

// A run that diverged spoils every tensor, and that is one cause.
constexpr std::size_t most_separate_findings = 5;

struct Suspect {
  StoredTensor stored;
  TensorStats stats;
  ElementType type = ElementType::float32;
  std::size_t first_seed = 0;  // An attribute that is no value has none.
  std::size_t end_of_seeds = 0;
};

// Learned values with a few bad ones among them. No mask or fill looks so.
bool looks_damaged(const TensorStats& stats) {
  return stats.deviation > 0 &&
         (stats.nans > 0 || (stats.positive_infinities > 0 && stats.infinities() < stats.finite));
}

// `count` of its values are of one kind that is not finite.
Spread spread_of(const Suspect& suspect, std::uint64_t count) {
  const TensorStats& stats = suspect.stats;
  if (suspect.stored.sparse) return Spread::mask;  // The rest of it is 0.
  if (count == stats.count) return Spread::whole;
  // A causal mask covers nearly half, and may have slopes in the rest.
  return stats.zeros < stats.finite && (count == 1 || count * 3 <= stats.count) ? Spread::stray : Spread::mask;
}

// The attributes that hold a classical model's parameters. Thresholds and markers of missing values are not among them.
bool holds_parameters(const Attribute& attribute) {
  constexpr auto names = std::to_array<std::string_view>(
      {"coefficients", "intercepts", "support_vectors", "rho", "prob_a", "prob_b", "class_weights", "target_weights",
       "leaf_weights", "base_values", "scale", "offset", "alpha", "beta", "gamma", "epsilon"});
  const std::string_view name = attribute.name.substr(0, attribute.name.find("_as_tensor"));
  return std::ranges::find(names, name) != names.end();
}

std::vector<Suspect> find_suspects(const Model& model, Context& context) {
  std::vector<Suspect> suspects;
  for (const StoredTensor& stored : context.get<StoredTensors>().all()) {
    const Tensor* tensor = stored.dense ? stored.dense : stored.sparse->values;
    const TensorStats* stats = tensor ? context.get<Weights>().of(*tensor) : nullptr;
    if (stats && stats->nans + stats->infinities() > 0) suspects.push_back({stored, *stats, tensor->type});
  }
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) {
      for (const Attribute& attribute : node.attributes) {
        const std::span<const float> numbers = attribute.list<float>();
        if (std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) continue;
        suspects.push_back({{.graph = graph, .holder = &node, .attribute = &attribute}, stats_of(numbers)});
      }
    }
  }
  return suspects;
}

void add_seeds(Suspect& suspect, std::vector<Seed>& seeds) {
  const Value* made = suspect.stored.holder ? suspect.stored.holder->output(0) : nullptr;
  const Value* constant = suspect.stored.value;
  if (!constant && made && is_stored_constant(*made)) constant = made;
  suspect.first_seed = seeds.size();
  for (const auto& [kind, count] : {std::pair(NonFinite::nan, suspect.stats.nans),
                                    {NonFinite::positive, suspect.stats.positive_infinities},
                                    {NonFinite::negative, suspect.stats.negative_infinities}}) {
    if (constant && count > 0) seeds.push_back({constant, {kind, spread_of(suspect, count)}});
  }
  suspect.end_of_seeds = seeds.size();
}

bool is_spoiled_attribute(const Suspect& suspect) {
  const TensorStats& stats = suspect.stats;
  const Node* holder = suspect.stored.holder;
  if (!holder || (!holder->op->domain.empty() && holder->op->domain != "ai.onnx.ml")) {
    return looks_damaged(stats) || stats.nans > 1;
  }
  // A class that never occurred has a log prior of -inf.
  const bool is_prior = stats.nans + stats.positive_infinities == 0 && suspect.stored.attribute->name == "intercepts";
  return holds_parameters(*suspect.stored.attribute) && !is_prior;
}

bool is_spoiled(const Suspect& suspect, const NonFiniteUses& uses) {
  if (suspect.first_seed == suspect.end_of_seeds) return is_spoiled_attribute(suspect);
  // One NaN may be a marker that the unknown operator understands. The NaNs are the first seed.
  if (suspect.stats.nans > 1 && uses.fate_of(suspect.first_seed).is_lost) return true;
  for (std::size_t seed = suspect.first_seed; seed < suspect.end_of_seeds; ++seed) {
    const Fate fate = uses.fate_of(seed);
    if (fate.harms || (!fate.is_deliberate && looks_damaged(suspect.stats))) return true;
  }
  return false;
}

std::string contents(const TensorStats& stats) {
  if (stats.count == 1 && stats.nans == 1) return "is NaN";
  if (stats.count == 1) return stats.positive_infinities == 1 ? "is inf" : "is -inf";
  std::vector<std::string> parts;
  if (stats.nans > 0) parts.push_back(count_of(stats.nans, "NaN"));
  if (stats.infinities() > 0) parts.push_back(count_of(stats.infinities(), "infinity", "infinities"));
  return fmt::format("has {} among its {} values", listed(parts), stats.count);
}

Report report(const Suspect& spoiled, const NonFiniteUses& uses, Context& context) {
  const TensorStats& stats = spoiled.stats;
  Report report = context.report(spoiled.stored.site(), "{} {}", spoiled.stored, contents(stats));
  report.gist("{} {}", spoiled.stored, contents(stats));
  if (stats.finite > 1) report.note("the others lie between {:g} and {:g}", stats.min, stats.max);
  Harm harm;
  for (std::size_t seed = spoiled.first_seed; seed < spoiled.end_of_seeds && harm.trail.empty(); ++seed) {
    harm = uses.harm_of(seed);
  }
  if (harm.output) {
    report.note("it reaches output {} through {}", *harm.output, *harm.trail.back()).trail(harm.trail);
  } else if (!harm.trail.empty()) {
    const Node& victim = *harm.trail.back();
    const bool multiplies = stats.nans == 0 && victim.is("Mul");
    report.note("it reaches {}{}", victim, multiplies ? ", where 0 times infinity is NaN" : ", and spoils its result")
        .trail(harm.trail);
  }
  if (stats.nans == 0 && spoiled.type == ElementType::float16) {
    report.help("float16 ends at 65504: clamp the value before converting, or keep this part in float32");
  } else if (stats.nans == 0 && stats.finite == 0 && stats.count > 1) {
    report.help("it has no finite value: a mask must leave at least one position open");
  } else if (stats.nans == 0 && stats.deviation == 0) {
    report.help("for a mask, use a large finite number, or select with `Where` in place of a product");
  } else {
    report.help("export from a checkpoint that was saved before training diverged");
  }
  return report;
}

void check(const Model& model, Context& context) {
  std::vector<Suspect> spoiled = find_suspects(model, context);
  std::vector<Seed> seeds;
  for (Suspect& suspect : spoiled) add_seeds(suspect, seeds);
  const NonFiniteUses uses(seeds, context);
  std::erase_if(spoiled, [&](const Suspect& suspect) { return !is_spoiled(suspect, uses); });
  if (spoiled.size() <= most_separate_findings) {
    for (const Suspect& each : spoiled) report(each, uses, context);
    return;
  }
  Report all = report(spoiled.front(), uses, context);
  std::vector<std::string> others;
  for (const Suspect& each : std::span(spoiled).subspan(1)) {
    others.push_back(in_words(each.stored));
    all.gist("{} {}", each.stored, contents(each.stats));
  }
  all.note("{} more are not finite: {}", others.size(), listed(others));
}

}  // namespace

extern const Rule rule{
    .id = "non-finite-weight",
    .category = Category::numerics,
    .severity = Severity::warning,
    .reads_weights = true,
    .manual =
        {
            .summary = "A weight or constant holds NaN or an infinity that spoils a result.",
            .why = "One NaN in a weight makes the outputs NaN for every input, and exporters do not look for it. It "
                   "comes from a run that diverged, or from a value that was too large for float16. More than five "
                   "such tensors make one finding."
                   "\n\nEach such value is followed to where it is used. It is reported if it spoils a product or a"
                   " softmax, as a mask does that is `-inf` throughout, or if it is in a damaged bias or table that"
                   " reaches an output.",
            .remedy = "Export from an earlier checkpoint. Before converting to float16, clamp what exceeds 65504.",
            .quiet = "A mask of `-inf` that is added before a softmax. A fill of `Where` or `Pad`, a bound of `Clip`, "
                     "an operand of a comparison, and a marker of missing values."
                     " A fill of NaN or masked scores that the model returns. The rule does not see a single row of a"
                     " mask that is all `-inf`, and loses sight of a `-inf` at a loop or a custom operator.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,2] x) => (float[N,2] y) <float[2,2] w = {0.3, nan, -0.1, 0.8}> {
  y = MatMul(x, w)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::non_finite_weight
