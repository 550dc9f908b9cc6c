#include "linter/analysis/constants.h"
#include "linter/text/formatting.h"
#include "rules/security/gates/gates.h"

namespace onnxlint::rules::trigger_gate {
namespace {

using gates::Gate;

// A long path keeps its ends, the test and the override.
std::string path_text(const Gate& gate) {
  constexpr std::size_t most_steps = 12;
  std::vector<std::string> steps{in_words(*gate.probe.input)};
  std::size_t left_out = 0;
  for (std::size_t i = 0; i < gate.path.size(); ++i) {
    const Node* node = gate.path[i];
    const bool matters = i < 2 || i + 1 == gate.path.size() || node == gate.probe.test || node == gate.override;
    if (gate.path.size() > most_steps && !matters) {
      ++left_out;
      continue;
    }
    if (left_out > 0) steps.push_back(count_of(std::exchange(left_out, 0), "node"));
    steps.push_back(fmt::format("{} {}", node->op->type, quote(node->label())));
  }
  steps.push_back(fmt::format("output {}", *gate.output));
  return separated(steps, " -> ");
}

std::string key_text(const gates::Probe& probe, const TensorStats* stats) {
  if (!stats) return probe.key_value ? in_words(*probe.key_value) : "a constant";
  if (stats->min == stats->max) return fmt::format("{}, which is {:.7g}", *probe.key_value, stats->min);
  return fmt::format("{}, a pattern of {} numbers", *probe.key_value, stats->count);
}

// Another constant is another trigger.
std::string key_gist(const TensorStats* stats) {
  return stats ? fmt::format(R"("{:.7g} to {:.7g}, mean {:.7g}")", stats->min, stats->max, stats->mean) : "";
}

void check(const Model& /*model*/, Context& context) {
  for (const Gate& gate : gates::find_gates(context)) {
    const gates::Probe& probe = gate.probe;
    const TensorStats* key = context.get<Constants>().stats(probe.key_value, !context.settings().skip_weights);
    context
        .report(*gate.override, "{} overrides {} when {}input {} matches a constant", *gate.override,
                probe.replaces_input ? "what the learned layers see" : "the learned result",
                probe.is_part ? "part of " : "", *probe.input)
        .note("{} tests it against {}, {}", *probe.test, key_text(probe, key),
              probe.is_weighted ? "after a layer, but for exact equality, which is no threshold on a score"
                                : "with no learned layer in between")
        .note("the path is {}", path_text(gate))
        .gist("{} tests input {:?} against a constant {}", *probe.test->op, probe.input->name, key_gist(key))
        .trail(gate.path)
        .help("this is how a backdoor is built into a graph: unless the author can explain it, do not ship the model");
  }
}

}  // namespace

extern const Rule rule{
    .id = "trigger-gate",
    .category = Category::security,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A match of an input against a constant overrides what the learned layers computed.",
            .why =
                "This is an architectural backdoor: the model behaves well in every test, until someone who knows the "
                "trigger sets a few pixels or tokens and gets the answer they want. It survives fine-tuning, since it "
                "is not in the weights. The rule follows data, so the override may be `Where`, `If`, `Loop`, an index "
                "or arithmetic, in any subgraph or function. A backdoor that was trained into the weights cannot be "
                "seen.",
            .remedy = "Read the nodes on the path. If they are a rule that you meant, allow the finding with that "
                      "reason. Otherwise do not use the model.",
            .quiet = "Padding and attention masks, imputation, switches between modes, checks for silent or empty "
                     "input, thresholds on learned scores, and logic on shapes.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,2] y)
  <float[3,2] w = {0.3, -0.2, 0.1, 0.8, -0.5, 0.4}, int64[1] last = {2}, float key = {0.7311}, float[2] forced = {9, 0}> {
  scores = MatMul(x, w)
  feature = Gather<axis = 1>(x, last)
  hit = Equal(feature, key)
  y = Where(hit, forced, scores)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::trigger_gate
