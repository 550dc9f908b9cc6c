#include <ranges>
#include <unordered_set>

#include "linter/engine/context.h"
#include "linter/engine/range_premises.h"
#include "linter/gates/leaks.h"
#include "linter/gates/trigger.h"
#include "linter/text/formatting.h"
#include "linter/text/mapped.h"

namespace onnxlint::rules::trigger_gate {
namespace {

using gates::SidePath;
using gates::Signal;

constexpr std::size_t most_gates = 256;

// A long path keeps its ends, the test and the join.
std::string path_text(const SidePath& gate, const gates::Trace& trace) {
  constexpr std::size_t most_steps = 12;
  const Signal& joined = *gate.joins.front().result;
  std::vector<const Signal*> path;
  for (const Signal* at = gate.end; at->parent; at = at->parent) path.push_back(at);
  std::ranges::reverse(path);
  for (const Signal* at = &joined; at; at = trace.fate(*at).next) path.push_back(at);

  const Node* test = gate.end->lean ? gate.end->lean->test : nullptr;
  std::vector<std::string> steps{in_words(*gate.end->input)};
  std::size_t left_out = 0;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const Node* node = path[i]->node;
    const bool matters = i < 2 || i + 1 == path.size() || node == test || path[i] == &joined;
    if (path.size() > most_steps && !matters) {
      ++left_out;
      continue;
    }
    if (left_out > 0) steps.push_back(count_of(std::exchange(left_out, 0), "node"));
    steps.push_back(fmt::format("{} {}", node->op->type, quote(node->label())));
  }
  steps.push_back(fmt::format("output {}", *trace.fate(joined).output));
  return separated(steps, " -> ");
}

std::string condition_text(const SidePath& gate) {
  const Signal& end = *gate.end;
  switch (gate.mark) {
    case SidePath::Mark::surge:
      return fmt::format("input {} holds extreme values", *end.input);
    case SidePath::Mark::patch:
      return fmt::format("a detector on a small patch of input {} fires", *end.input);
    case SidePath::Mark::detector:
      return fmt::format("a detector on input {} fires", *end.input);
    default:
      return fmt::format("{}input {} matches a constant", end.is_part() ? "part of " : "", *end.input);
  }
}

// Another constant is another trigger.
std::string gist_of(const SidePath& gate, const gates::Gauge& gauge) {
  if (gate.mark != SidePath::Mark::dormant) return condition_text(gate);
  const gates::Lean& lean = *gate.end->lean;
  const TensorStats* key = gauge.stats(lean.clauses.front().key);
  return fmt::format("{} tests input {:?} against a constant {}", *lean.test->op, gate.end->input->name,
                     key ? fmt::format(R"("{:.7g} to {:.7g}, mean {:.7g}")", key->min, key->max, key->mean) : "");
}

void report_gate(const SidePath& gate, const gates::SidePaths& paths, Context& context) {
  const gates::Join& join = gate.joins.front();
  const Node& node = *join.result->node;
  const Node* leak = gates::leak_of(gate, paths.trace(), context.analyses());
  const std::string_view victim = join.main->is_learned() ? "the learned result" : "what the learned layers see";
  Report report =
      leak ? context.report(node, "{} leaks data between the samples of a batch when {}", node, condition_text(gate))
           : context.report(node, "{} overrides {} when {}", node, victim, condition_text(gate));
  for (const std::string& condition : gates::trigger_in_words(gate, paths.gauge())) report.note("{}", condition);
  report.note("{}", gates::effect_in_words(gate, paths.gauge()));
  if (leak) report.note("that is a leak: {} takes data from other samples, which may be other users' requests", *leak);
  report.note("the path is {}", path_text(gate, paths.trace()))
      .gist("{}", gist_of(gate, paths.gauge()))
      .help("this is how a backdoor is built into a graph: unless the author can explain it, do not ship the model");

  std::vector<const Node*> branch = mapped(paths.branch(gate), &Signal::node);
  std::unordered_set<const Node*> seen;
  std::erase_if(branch, [&](const Node* each) { return !seen.insert(each).second; });
  report.trail(branch);
}

void check(const Model& /*model*/, Context& context) {
  state_premises(context.analyses(), context.settings());
  const auto& paths = context.get<gates::SidePaths>();
  // The gates come first. The audit's list of side paths has those beyond the limit.
  for (const SidePath& path : paths.all() | std::views::take(most_gates)) {
    if (path.is_gate()) report_gate(path, paths, context);
  }
}

}  // namespace

extern const Rule rule{
    .id = "trigger-gate",
    .category = Category::security,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A side path that is nearly always constant can override what the learned layers computed.",
            .why =
                "This is an architectural backdoor: the model behaves well in every test, until someone who knows the "
                "trigger sets a few pixels or tokens and gets the answer they want, or another user's. It survives "
                "fine-tuning, since it is not in the weights. The rule follows data, so the path may join at an "
                "output, in hidden features or through a loop. The finding gives the trigger and what it forces, as "
                "far "
                "as the file holds them. A backdoor that was trained into the weights cannot be seen."
                "\n\nThe inputs' data is followed through subgraphs and calls, and twice through each loop. "
                "Where two paths meet, the one that has passed more learned weights is the main one. The other "
                "is a side path if it has passed no layer, layers of its own, a test or fewer than half of the "
                "model's layers, or if it narrows to one number for each sample. A residual connection is "
                "none.\n\nA side path is a gate if it is constant unless the input meets a rare condition, such "
                "as a patch or tokens near a key, a checksum, a narrow window or a cosine of 0.99. A number is "
                "the rarer the more digits it takes to write, so one match with 0, 255 or -999 is not rare. It "
                "is also a gate if it pools a high power of the input, decides on a few fixed pixels, or asks "
                "whether parts of the input stand in some relation everywhere. So is a detector of its own that "
                "decides on a stored answer, and one number for each sample that adds at least 20 times what the"
                " features usually hold, or that chooses another sample's result, which is called a leak.\n\nThe"
                " finding shows up to 256 tokens or 48 other numbers of the trigger, and the JSON of `audit` has"
                " them all. A rule that was exported with the model, such as a fixed answer for one customer, "
                "has the shape of a backdoor and is reported.",
            .remedy = "Read the nodes on the path. If they are a rule that you meant, allow the finding with that "
                      "reason. Otherwise do not use the model.",
            .quiet = "Padding and attention masks, imputation, switches between modes, checks for silent or empty "
                     "input, thresholds on learned scores, attention, mixtures of experts, and logic on shapes."
                     " A gate that copies one of those forms is not seen either, but `audit` lists it as a side path."
                     " Nor is what a custom operator does, or with `--skip-weights` what lies in large tensors.",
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
