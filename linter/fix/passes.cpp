#include "linter/fix/passes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "linter/engine/engine.h"
#include "linter/engine/plugin_failure.h"
#include "linter/text/printable.h"

namespace onnxlint {
namespace {

constexpr int most_passes = 2000;

bool says_whether_it_runs(const Rule& rule) {
  const bool is_basic =
      rule.category == Category::file || rule.category == Category::opset || rule.category == Category::validity;
  return is_basic && rule.is_default() && rule.plugin.empty() && !rule.reads_weights;
}

bool is_on(std::string_view id, const Settings& settings) {
  return std::ranges::any_of(settings.rules, [&](const RuleSettings& own) { return own.rule->id == id; });
}

std::vector<std::pair<std::string, std::string>> errors_among(const std::vector<Finding>& findings) {
  std::vector<std::pair<std::string, std::string>> errors;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::error) errors.emplace_back(finding.rule, finding.subject);
  }
  std::ranges::sort(errors);
  return errors;
}

// A plugin may fail only when it is asked for its fixes, and the report that follows the fixing would not show that.
void refuse_hidden_failures(const std::vector<Finding>& findings, const Model& model, Settings settings) {
  const auto is_built_in = [](const RuleSettings& own) { return own.rule->plugin.empty(); };
  if (std::ranges::all_of(settings.rules, is_built_in)) return;
  settings.edits = nullptr;
  const std::vector<Finding> usual = lint(model, settings);
  for (const Finding& finding : findings) {
    if (!marks_incomplete(finding) || std::ranges::count(usual, finding.message, &Finding::message) > 0) continue;
    throw FixRefused("when asked for its fixes, " + finding.message);
  }
}

// The bytes that the fixes of one pass change. A fix that meets another waits for the next pass.
class Claims {
 public:
  bool claim(const Edits& edits) {
    if (std::ranges::any_of(edits.all(), [&](const Edit& edit) { return is_taken(edit); })) return false;
    for (const Edit& edit : edits.all()) {
      std::uint64_t& end = end_by_start_[edit.target.offset];
      if (overwrites(edit)) end = std::max(end, edit.target.end() + 1);
    }
    return true;
  }

 private:
  static bool overwrites(const Edit& edit) {
    return edit.kind == Edit::Kind::replace || edit.kind == Edit::Kind::substitute;
  }

  [[nodiscard]] bool is_taken(const Edit& edit) const {
    const auto after = end_by_start_.upper_bound(edit.target.offset);
    if (after != end_by_start_.begin() && std::prev(after)->second > edit.target.offset) return true;
    const auto inside = end_by_start_.lower_bound(edit.target.offset);
    return overwrites(edit) && inside != end_by_start_.end() && inside->first <= edit.target.end();
  }

  std::map<std::uint64_t, std::uint64_t> end_by_start_;  // The end is 0 where bytes are only added.
};

}  // namespace

Passes::Passes(const FilePlan& plan, const Catalogue& catalogue, bool with_unsafe, DropAccepted drop_accepted)
    : plan_(plan), drop_accepted_(std::move(drop_accepted)), thorough_(plan.settings) {
  thorough_.draws = false;
  thorough_.with_unsafe_fixes = with_unsafe;
  quick_ = thorough_;
  std::erase_if(quick_.rules,
                [](const RuleSettings& own) { return own.rule->manual.fix.empty() || own.rule->reads_weights; });
  for (const Rule* rule : catalogue.rules) {
    if (says_whether_it_runs(*rule) && !is_on(rule->id, thorough_)) thorough_.rules.push_back({.rule = rule});
  }
  // A level that the user has lowered must not hide a fault that a fix brings.
  for (RuleSettings& own : thorough_.rules) {
    if (says_whether_it_runs(*own.rule)) own.severity.reset();
  }
}

Passes::Linted Passes::lint_with(const Model& model, Settings settings) {
  Linted linted;
  settings.edits = &linted.edits;
  linted.findings = lint(model, settings);
  if (std::ranges::any_of(linted.findings, marks_incomplete)) refuse_hidden_failures(linted.findings, model, settings);
  seal(linted.findings, "");
  return linted;
}

bool Passes::is_wanted(const Finding& finding, std::span<const Edits> edits) const {
  if (!finding.fix || (!finding.fix->is_safe && !thorough_.with_unsafe_fixes)) return false;
  const auto is_allowed = [&](const Finding& each) {
    return std::ranges::any_of(plan_.allows, [&](const Allow* allow) { return allow->accepts(each); });
  };
  const auto is_kept = [&](std::string_view subject) {
    return is_allowed({.rule = finding.rule, .subject = printable(subject)});
  };
  return is_on(finding.rule, plan_.settings) && !is_allowed(finding) &&
         std::ranges::none_of(edits[finding.fix->edits].subjects(), is_kept);
}

bool Passes::apply_first_rule(Linted linted, Draft& draft) {
  if (drop_accepted_) drop_accepted_(linted.findings);
  std::erase_if(linted.findings, [&](const Finding& finding) { return !is_wanted(finding, linted.edits); });
  if (linted.findings.empty()) return false;
  // Safe fixes go first, and of each kind those for errors, since an error keeps the analyses from seeing further.
  const auto turn = [](const Finding& finding) {
    return std::tuple(!finding.fix->is_safe, finding.severity != Severity::error, std::string_view(finding.rule));
  };
  const Finding& first = *std::ranges::min_element(linted.findings, {}, turn);

  Edits edits(draft.model());
  Claims claims;
  for (const Finding& finding : linted.findings) {
    const Edits& own = linted.edits[finding.fix->edits];
    if (finding.rule != first.rule || finding.fix->is_safe != first.fix->is_safe || !claims.claim(own)) continue;
    edits.add(own);
    applied_.push_back({finding.rule, *finding.fix});
  }
  const auto is_its = [&](const RuleSettings& own) { return own.rule->id == first.rule; };
  const Rule& rule = *std::ranges::find_if(thorough_.rules, is_its)->rule;
  const auto findings = static_cast<std::size_t>(std::ranges::count(linted.findings, first.rule, &Finding::rule));
  rule.plugin.empty() ? draft.apply(edits) : plugin_fixes_.apply(rule, findings, edits, draft, thorough_);
  return true;
}

void Passes::refuse_new_errors(const std::vector<Finding>& findings) const {
  std::vector<std::pair<std::string, std::string>> added;
  std::ranges::set_difference(errors_among(findings), first_errors_, std::back_inserter(added));
  if (added.empty()) return;
  const Finding& error = *std::ranges::find_if(findings, [&](const Finding& finding) {
    return finding.severity == Severity::error && std::pair(finding.rule, finding.subject) == added.front();
  });
  throw FixRefused(fmt::format("the result would have a new `{}` error: {}", error.rule, error.message));
}

std::vector<AppliedFix> Passes::run(Draft& draft) {
  Linted linted = lint_with(draft.model(), thorough_);
  first_errors_ = errors_among(linted.findings);
  int passes = 0;
  while (apply_first_rule(linted, draft)) {
    while (apply_first_rule(lint_with(draft.model(), quick_), draft) && ++passes < most_passes) {
    }
    if (++passes >= most_passes) {
      throw FixRefused(fmt::format("the fixes of `{}` do not come to an end", applied_.back().rule));
    }
    linted = lint_with(draft.model(), thorough_);
  }
  refuse_new_errors(linted.findings);
  return std::move(applied_);
}

void Passes::check_again(const Draft& draft) const {
  Settings settings = thorough_;
  std::erase_if(settings.rules, [](const RuleSettings& own) { return !says_whether_it_runs(*own.rule); });
  refuse_new_errors(lint_with(draft.model(), std::move(settings)).findings);
}

}  // namespace onnxlint
