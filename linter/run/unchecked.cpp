#include "linter/run/unchecked.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/model/wording.h"
#include "linter/platform/process.h"
#include "linter/run/plugin_recovery.h"

namespace onnxlint {
namespace {

bool was_killed(const Death& death) { return death.cause == CauseOfDeath::signal && is_from_outside(death.code); }

std::string advice(const Death& death, bool in_rule) {
  if (death.cause == CauseOfDeath::time_limit) {
    return "raise the limit with `--time-limit SECONDS` or the `time-limit` setting; 0 turns it off";
  }
  if (death.cause == CauseOfDeath::memory_limit) {
    return "raise the limit with `--memory-limit MIB` or the `memory-limit` setting; 0 turns it off";
  }
  if (was_killed(death)) return "if the system was short of memory, run again with fewer `--jobs`";
  std::string text = "this is a bug in onnxlint: please report it, with the model if you can share it";
  if (in_rule) text += fmt::format("; until then, `--ignore {}` may let the other rules finish", death.activity);
  return text;
}

Finding unreadable_finding(const Unreadable& unreadable, const Catalogue& catalogue) {
  Finding finding = blank_finding(*catalogue.unreadable_model);
  finding.message = unreadable.message;
  finding.notes = unreadable.notes;
  finding.help = unreadable.help;
  finding.location = {.byte_offset = unreadable.byte_offset,
                      .line = unreadable.text_place.line,
                      .column = unreadable.text_place.column};
  return finding;
}

Finding incomplete_finding(const Stopped& stopped, const RunSetup& run) {
  const Catalogue& catalogue = run.catalogue;
  if (std::optional<Finding> blamed = blame_running_plugin(stopped, catalogue.rules, run.domains))
    return std::move(*blamed);
  const Death& death = stopped.death;
  const bool in_rule = std::ranges::count(catalogue.rules, death.activity, &Rule::id) > 0;

  Finding finding = blank_finding(*catalogue.incomplete_analysis);
  finding.message = "the analysis " + what_happened(death, stopped.limits);
  if (!death.activity.empty()) {
    finding.message += " while " + (in_rule ? "checking " + quote(death.activity) : death.activity);
  }
  if (!stopped.node.empty()) finding.message += ", at " + stopped.node;
  if (!death.exception.empty()) finding.notes.push_back("the error was: " + death.exception);
  finding.notes.emplace_back("the model may have faults that are not reported");
  finding.help = advice(death, in_rule);
  finding.location = stopped.location;
  return finding;
}

}  // namespace

Finding blank_finding(const Rule& rule) {
  return {.rule = std::string(rule.id), .category = std::string(in_words(rule.category)), .severity = rule.severity};
}

std::string what_happened(const Death& death, const Limits& limits) {
  switch (death.cause) {
    case CauseOfDeath::time_limit:
      return fmt::format("reached the time limit of {} s", limits.seconds);
    case CauseOfDeath::memory_limit:
      if (limits.mebibytes == 0) return "ran out of memory";
      return fmt::format("ran out of memory under the limit of {} MiB", limits.mebibytes);
    case CauseOfDeath::stack_overflow:
      return "overflowed the stack";
    case CauseOfDeath::exception:
      return "failed with an internal error";
    case CauseOfDeath::signal:
      return fmt::format("{} ({})", was_killed(death) ? "was killed" : "crashed", signal_in_words(death.code));
    case CauseOfDeath::exit:
    case CauseOfDeath::unknown:
      break;
  }
  return fmt::format("ended early with exit code {}", death.code);
}

Finding finding_for(const Unchecked& failure, const RunSetup& run) {
  const auto* const unreadable = std::get_if<Unreadable>(&failure);
  return unreadable ? unreadable_finding(*unreadable, run.catalogue)
                    : incomplete_finding(std::get<Stopped>(failure), run);
}

std::string why_unchecked(const Input& input, const Unchecked& failure, const RunSetup& run) {
  if (const auto* const unread = std::get_if<ReadFailure>(&failure)) return unread->message;
  const Finding finding = finding_for(failure, run);
  return fmt::format("{}: {}; {}", input.path, finding.message, finding.help);
}

}  // namespace onnxlint
