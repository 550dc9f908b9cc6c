#include "linter/fix/plugin_fixes.h"

#include <fmt/format.h>

#include <set>

#include "linter/engine/engine.h"
#include "linter/text/phrases.h"

namespace onnxlint {
namespace {

constexpr int most_stalls = 32;

// A declaration that has gone stale is only a warning, but it shows that the fix has changed a shape.
std::vector<Finding> faults_of(const Model& model, const Settings& settings) {
  std::vector<Finding> findings = lint(model, settings);
  std::erase_if(findings, [](const Finding& finding) {
    const bool is_about_validity =
        finding.category == in_words(Category::validity) || finding.rule == "unknown-operator";
    return finding.severity < (is_about_validity ? Severity::warning : Severity::error);
  });
  return findings;
}

}  // namespace

void PluginFixes::apply(const Rule& rule, std::size_t findings, const Edits& edits, Draft& draft, Settings settings) {
  const std::string culprit = fmt::format("the fix of {} from plugin {}", quote(rule.id), quote(rule.plugin));
  Course& course = courses_[&rule];
  course.stalls = findings < course.fewest ? 0 : course.stalls + 1;
  course.fewest = std::min(course.fewest, findings);
  if (course.stalls == most_stalls) throw FixRefused(culprit + " does not make its findings go away");

  std::erase_if(settings.rules, [](const RuleSettings& own) { return !own.rule->plugin.empty(); });
  std::multiset<std::pair<std::string, std::string>> before;
  for (const Finding& fault : faults_of(draft.model(), settings)) before.emplace(fault.rule, fault.subject);
  try {
    draft.apply(edits);
  } catch (const FixRefused& refused) {
    throw FixRefused(fmt::format("{} cannot be applied: {}", culprit, refused.what()));
  }
  for (const Finding& fault : faults_of(draft.model(), settings)) {
    if (before.extract({fault.rule, fault.subject})) continue;
    throw FixRefused(
        fmt::format("{} would bring a new {} {}: {}", culprit, quote(fault.rule), fault.severity, fault.message));
  }
}

}  // namespace onnxlint
