#include "reporters/precision.h"

#include "linter/text/json_writer.h"
#include "linter/text/mapped.h"
#include "linter/text/phrases.h"
#include "reporters/views/shown.h"

namespace onnxlint::reporters {
namespace {

std::vector<std::string> caveats_of(const PrecisionPlan& plan) {
  std::vector<std::string> caveats;
  if (!plan.unnamed.empty()) {
    caveats.push_back(
        fmt::format("{} must be kept too, but cannot be listed without a name; name the nodes that write {}",
                    count_of(plan.unnamed.size(), "node"), listed(mapped(plan.unnamed, quote))));
  }
  if (plan.is_converted)
    caveats.emplace_back("parts of this model are float16 already; the list is best made from the float32 model");
  if (plan.measured_runs == 0) {
    caveats.emplace_back(
        "the file does not show how large a layer's results get; pass `--measured` with what `onnxlint.measure()` "
        "records on real data");
  }
  return caveats;
}

}  // namespace

std::string precision_text(const PrecisionPlan& plan) {
  std::size_t count = plan.unnamed.size();
  for (const PrecisionPlan::Group& group : plan.groups) count += group.nodes.size();
  std::string text = count == 0 ? "No node is known to need float32"
                                : fmt::format("Keep {} of {} in float32", count, count_of(plan.node_count, "node"));
  text +=
      plan.measured_runs > 0 ? fmt::format(", going by {}.\n", count_of(plan.measured_runs, "measured run")) : ".\n";
  for (const PrecisionPlan::Group& group : plan.groups) {
    text += fmt::format("\nBecause {}:\n", views::shown(group.reason));
    // In backticks, so that no name can pose as a command to a CI runner.
    for (const std::string& name : group.nodes) text += fmt::format("  `{}`\n", views::shown(name));
  }
  const std::vector<std::string> caveats = caveats_of(plan);
  if (!caveats.empty()) text += '\n';
  for (const std::string& caveat : caveats) text += fmt::format("note: {}\n", views::shown(caveat));
  return text;
}

std::string precision_json(const PrecisionPlan& plan) {
  return json_document([&](JsonWriter& json) {
    json.key("keep_float32").array(Layout::lines, [&] {
      for (const PrecisionPlan::Group& group : plan.groups) {
        for (const std::string& name : group.nodes) json.string(views::shown(name));
      }
    });
    json.key("reasons").objects(Layout::lines, plan.groups, [&](const PrecisionPlan::Group& group) {
      json.key("cause").string(group.cause);
      json.key("message").string(views::shown(group.reason));
      json.key("nodes").strings(group.nodes, views::shown);
    });
    json.key("unnamed").strings(plan.unnamed, views::shown);
    json.key("measured_runs").number(plan.measured_runs);
    json.key("notes").strings(caveats_of(plan), views::shown, Layout::lines);
  });
}

}  // namespace onnxlint::reporters
