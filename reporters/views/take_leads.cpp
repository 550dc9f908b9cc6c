#include "reporters/views/take_leads.h"

#include <array>

#include "linter/axes/verdict.h"
#include "linter/engine/range_premises.h"
#include "linter/gates/leaks.h"
#include "linter/gates/trigger.h"
#include "linter/gates/weight_scales.h"
#include "linter/model/wording.h"
#include "linter/text/mapped.h"
#include "reporters/views/abridged.h"

namespace onnxlint::views {
namespace {

// Finding the nodes of a path and its place in the input takes a walk, which a hostile model could make long.
constexpr std::size_t most_paths_in_detail = 1000;

std::string sentence(std::string_view text) { return printable(without_secrets(text)); }

std::string nature_of(const gates::SidePath& path, const gates::Trace& trace) {
  const gates::Signal& end = *path.end;
  if (end.is_dormant()) return "a test that rarely passes";
  if (end.is_tested) return "a test";
  if (!end.is_learned()) return "no layer";
  const std::string layers = count_of(end.layers, "layer");
  if (path.joins.empty() || end.first_layer != path.joins.front().main->first_layer) return layers + " of its own";
  return trace.fate(end).is_main ? "only the first " + layers : "a branch off the main layers";
}

std::string path_in_words(const gates::SidePath& path, const gates::SidePaths& paths, bool is_in_detail) {
  const gates::Signal& end = *path.end;
  const std::string start = fmt::format("{}{} through {}", path.is_gate() ? "gate: " : "",
                                        is_in_detail ? gates::place_in_input(end, paths.gauge()) : in_words(*end.input),
                                        nature_of(path, paths.trace()));
  if (path.joins.empty()) return fmt::format("{} to output {}", start, *paths.trace().fate(end).output);
  const gates::Join& join = path.joins.front();
  constexpr auto verbs =
      std::to_array<std::string_view>({"chooses at", "scales at", "is added at", "acts at", "is fed in at"});
  return fmt::format("{}; {} {} {}{}", start, *end.value, verbs.at(static_cast<std::size_t>(join.effect)),
                     *join.result->node,
                     path.joins.size() > 1 ? " and " + count_of(path.joins.size() - 1, "more node") : "");
}

Inventory::SidePath side_path_of(const gates::SidePath& path, const gates::SidePaths& paths, bool is_in_detail) {
  const gates::Signal& at = path.joins.empty() ? *path.end : *path.joins.front().result;
  const Value& written = at.node && !path.joins.empty() ? *at.node->first_output() : *at.value;
  Inventory::SidePath listed{.input = abridged(path.end->input->name),
                             .graph = sentence(written.graph->path()),
                             .value = abridged(written.name),
                             .words = sentence(path_in_words(path, paths, is_in_detail)),
                             .is_gate = path.is_gate()};
  if (!is_in_detail) return listed;
  listed.nodes = mapped(paths.branch(path), [](const gates::Signal* step) { return abridged(step->node->label()); });
  constexpr std::size_t most_gates_with_keys = 16;
  if (static_cast<std::size_t>(&path - paths.all().data()) >= most_gates_with_keys) return listed;
  for (gates::Key& key : gates::keys_of(path, paths.gauge()))
    listed.triggers.push_back({sentence(key.place), std::move(key.shape), std::move(key.values), key.is_picture});
  return listed;
}

// Where a rule that finds nothing has still shown nothing.
enum class Blind : std::uint8_t { never, without_weights, in_custom_domains };

struct Threat {
  std::string_view rule;
  std::string_view words;
  Blind blind = Blind::never;
};

constexpr auto threats = std::to_array<Threat>({
    {"trigger-gate", "gates of the kinds that `trigger-gate` knows", Blind::without_weights},
    {"code-executing-operator", "operators that run code", Blind::in_custom_domains},
    {"custom-operator", "unknown operators", Blind::in_custom_domains},
    {"unsafe-external-path", "data outside its folder"},
    {"embedded-payload", "known kinds of payload", Blind::without_weights},
    {"resource-exhaustion", "endless loops and huge allocations"},
    {"deceptive-name", "deceptive names"},
    {"leaked-secret", "known kinds of secret"},
});

}  // namespace

void take_leads(Analyses& analyses, const Settings& settings, Inventory& inventory) {
  state_premises(analyses, settings);
  Inventory::Leads& leads = inventory.leads.emplace(Inventory::Leads());
  const auto& paths = analyses.get<gates::SidePaths>();
  for (const gates::SidePath& path : paths.all())
    leads.side_paths.push_back(side_path_of(path, paths, leads.side_paths.size() < most_paths_in_detail));
  leads.has_layers = paths.has_layers();
  for (const auto& [tensor, reader, magnitude, neighbours] : gates::weights_out_of_scale(analyses))
    leads.outliers.push_back({abridged(tensor->name), sentence(in_words(*reader)), magnitude, neighbours});

  const axes::Verdict& batching = axes::batching_of(analyses);
  for (const gates::SidePath& path : paths.all()) {
    if (const Node* leak = path.is_gate() ? gates::leak_of(path, paths.trace(), analyses) : nullptr) {
      leads.leaks.push_back(sentence(fmt::format("the gate at {} lets through what {} takes from other samples",
                                                 *path.joins.front().result->node, *leak)));
    }
  }
  if (leads.leaks.empty() && batching.kind == axes::Verdict::Kind::mixed)
    leads.leaks.push_back(sentence("data crosses between the samples of a batch: " + batching.reason));
  leads.keeps_samples_apart = leads.leaks.empty() && batching.kind == axes::Verdict::Kind::independent;
  if (leads.leaks.empty() && !leads.keeps_samples_apart)
    inventory.unchecked.push_back(sentence("leaks between the samples of a batch: " + batching.reason));
  if (settings.skip_weights) inventory.unchecked.emplace_back("whether the larger tensors are out of scale");
  if (!leads.has_layers) inventory.unchecked.emplace_back("gates: there is no learned layer to tell them from");
  if (std::ranges::any_of(leads.side_paths, [](const Inventory::SidePath& path) { return !path.is_gate; }))
    inventory.unchecked.emplace_back("whether the side paths that are not known to be gates are harmless");
}

std::vector<std::string> ruled_out(const FileReport& file, const Settings& settings) {
  std::vector<std::string> absent;
  if (!file.inventory->leads || !file.complete) return absent;
  const Inventory::Leads& leads = *file.inventory->leads;
  const auto was_skipped = [&](std::string_view check) {
    return std::ranges::count(file.skipped, check, &Omission::check) > 0;
  };
  for (const Threat& threat : threats) {
    const auto is_its_rule = [&](const RuleSettings& each) { return each.rule->id == threat.rule; };
    const bool falls_short =
        (threat.rule == "trigger-gate" && (!leads.has_layers || was_skipped("gates"))) ||
        (threat.blind == Blind::without_weights && was_skipped("weights")) ||
        (threat.blind == Blind::in_custom_domains && !file.inventory->contents->custom_domains.empty());
    if (std::ranges::any_of(settings.rules, is_its_rule) && !falls_short &&
        std::ranges::count(file.findings, threat.rule, &Finding::rule) == 0)
      absent.emplace_back(threat.words);
  }
  if (leads.keeps_samples_apart) absent.emplace_back("leaks between the samples of a batch");
  return absent;
}

}  // namespace onnxlint::views
