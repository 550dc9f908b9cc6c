// JUnit XML: a suite for each model, and a case for each finding. Cases fail exactly when the run does.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "linter/engine/plugin_failure.h"
#include "linter/text/mapped.h"
#include "linter/text/printable.h"
#include "reporters/finding_wording.h"
#include "reporters/formats.h"
#include "reporters/markup.h"
#include "reporters/positions.h"
#include "reporters/tally.h"

namespace onnxlint::reporters {
namespace {

enum class Outcome : std::uint8_t { passed, failure, error, skipped };

struct Case {
  std::string name;
  Outcome outcome = Outcome::passed;
  std::string message;
  std::string details;
  std::string_view type;
  const Source* source = nullptr;
};

using Counts = std::map<Outcome, std::size_t>;

std::string attributes_of(Counts& counts) {
  using enum Outcome;
  const std::size_t tests = counts[passed] + counts[failure] + counts[error] + counts[skipped];
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests, counts[failure], counts[error],
                     counts[skipped]);
}

Case case_of(const Finding& finding, const FileReport& file) {
  constexpr std::size_t longest_subject = 160;
  Case test{.name = finding.rule,
            .message = finding.message,
            .details = full_message(finding, file.path),
            .type = in_words(finding.severity)};
  if (!finding.subject.empty()) test.name += ": " + shortened(finding.subject, longest_subject);
  if (file.is_failed_by(finding) || marks_incomplete(finding)) {
    test.outcome = file.complete ? Outcome::failure : Outcome::error;
  } else if (finding.severity != Severity::note) {
    test.details = fmt::format("{}: {}", finding.severity, test.details);
  }
  if (points_at_source(finding)) {
    test.source = &*finding.source;
    test.details = source_position(*finding.source) + ": " + test.details;
  }
  return test;
}

Case case_of_omissions(const FileReport& file, const std::string& check) {
  Case test{"not checked: " + printable(check), Outcome::skipped};
  for (const Omission& omission : file.skipped) {
    if (omission.check == check) test.message += (test.message.empty() ? "" : "; ") + printable(omission.words);
  }
  return test;
}

std::vector<Case> cases_of(const FileReport& file) {
  std::vector<Case> cases;
  std::map<std::string, std::size_t> uses_of_name;
  for (const Finding& finding : file.findings) ++uses_of_name[cases.emplace_back(case_of(finding, file)).name];
  // GitLab keeps only the first case of a name.
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (uses_of_name[cases[i].name] > 1) cases[i].name += fmt::format(" ({})", file.findings[i].fingerprint);
  }
  if (!file.complete && std::ranges::count(cases, Outcome::error, &Case::outcome) == 0) {
    cases.push_back({"lint", Outcome::error, tally(file).gaps()});
  }
  if (cases.empty() && std::ranges::all_of(file.skipped, &Omission::is_chosen)) cases.push_back({"lint"});
  for (const std::string& check : skipped_checks(file)) cases.push_back(case_of_omissions(file, check));
  if (file.baselined > 0) cases.push_back({"baseline", Outcome::skipped, baseline_remark(file.baselined)});
  return cases;
}

Case case_of_error(const std::string& error) { return {printable(error), Outcome::error, printable(error)}; }

std::string content_of(const Case& test) {
  const std::string details = markup_text(test.details);
  if (test.outcome == Outcome::passed)
    return details.empty() ? "" : fmt::format("<system-out>{}</system-out>", details);
  if (test.outcome == Outcome::skipped) return fmt::format(R"(<skipped message="{}"/>)", markup_text(test.message));
  return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", test.outcome == Outcome::error ? "error" : "failure",
                     test.type.empty() ? "error" : test.type, markup_text(test.message), details);
}

std::string properties_of(const Run& run, std::span<const std::string> rules_off) {
  std::string out;
  const auto add = [&](std::string_view name, std::string_view value) {
    if (!value.empty()) out += fmt::format(R"(<property name="{}" value="{}"/>)", name, markup_text(printable(value)));
  };
  add("config", run.config);
  add("rules_off", separated(rules_off, ","));
  return out.empty() ? out : fmt::format("    <properties>{}</properties>\n", out);
}

void write_suite(std::string& out, std::string_view name, const std::vector<Case>& cases, std::string_view properties,
                 Counts& total) {
  Counts counts;
  for (const Case& test : cases) {
    ++counts[test.outcome];
    ++total[test.outcome];
  }
  const std::string suite = markup_text(printable(name));
  out += fmt::format("  <testsuite name=\"{}\" {}>\n{}", suite, attributes_of(counts), properties);
  for (const Case& test : cases) {
    out += fmt::format(R"(    <testcase classname="{}" name="{}")", suite, markup_text(test.name));
    if (test.source) {
      out += fmt::format(R"( file="{}" line="{}")", markup_text(repository_path(test.source->path)), test.source->line);
    }
    out += fmt::format(">{}</testcase>\n", content_of(test));
  }
  out += "  </testsuite>\n";
}

}  // namespace

std::string render_junit(const Run& run) {
  Counts total;
  std::string suites;
  const std::vector<Case> errors = mapped(run_errors(run), case_of_error);
  // Without a file, only this suite can name the configuration.
  if (!errors.empty() || (run.files.empty() && !run.config.empty())) {
    write_suite(suites, "onnxlint", errors, properties_of(run, {}), total);
  }
  for (const FileReport& file : run.files)
    write_suite(suites, file.path, cases_of(file), properties_of(run, file.rules_off), total);
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"onnxlint\" {}>\n{}</testsuites>\n",
                     attributes_of(total), suites);
}

}  // namespace onnxlint::reporters
