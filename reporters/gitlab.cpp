// GitLab's Code Quality report. It is a bare list of issues, so what was not checked becomes an issue too.

#include <array>

#include "linter/text/json_writer.h"
#include "linter/text/mapped.h"
#include "reporters/finding_wording.h"
#include "reporters/formats.h"
#include "reporters/positions.h"
#include "reporters/tally.h"

namespace onnxlint::reporters {
namespace {

void write_issue(JsonWriter& json, const Finding& finding, std::string_view model_path, std::string_view path,
                 std::uint32_t line) {
  static constexpr std::array severities{"info", "major", "critical"};
  json.object([&] {
    // GitLab does not display `check_name`.
    json.key("description").string(finding.rule + ": " + headline(finding, model_path));
    json.key("check_name").string(finding.rule);
    json.key("fingerprint").string(finding.fingerprint);
    json.key("severity").string(severities.at(static_cast<std::size_t>(finding.severity)));
    json.key("location").object([&] {
      json.key("path").string(repository_path(path));
      json.key("lines").object([&] { json.key("begin").number(line); });
    });
  });
}

void write_remarks(JsonWriter& json, std::vector<Finding> remarks, std::string_view path) {
  if (remarks.empty()) return;
  seal(remarks, repository_path(path));
  for (const Finding& remark : remarks) write_issue(json, remark, path, path, 1);
}

std::vector<Finding> remarks_on_run(const Run& run) {
  return mapped(run_errors(run), [](const std::string& text) {
    return Finding{.rule = "incomplete-run", .severity = Severity::error, .message = text, .subject = text};
  });
}

std::vector<Finding> remarks_on_file(const FileReport& file) {
  std::vector<Finding> remarks = mapped(file.skipped, [](const Omission& omission) {
    return Finding{
        .rule = "not-checked", .severity = Severity::note, .message = omission.words, .subject = omission.check};
  });
  if (file.baselined > 0) {
    remarks.push_back({.rule = "baseline", .severity = Severity::note, .message = baseline_remark(file.baselined)});
  }
  return remarks;
}

}  // namespace

std::string render_gitlab(const Run& run) {
  JsonWriter json;
  json.array(Layout::lines, [&] {
    write_remarks(json, remarks_on_run(run), ".");
    for (const Positioned& at : worst_first(run)) write_issue(json, *at.finding, at.file->path, at.path, at.line);
    for (const FileReport& file : run.files) write_remarks(json, remarks_on_file(file), file.path);
    if (run.config.empty()) return;
    write_remarks(json, {{.rule = "configuration", .severity = Severity::note, .message = tally(run).config_remark()}},
                  run.config);
  });
  return std::move(json).finish();
}

}  // namespace onnxlint::reporters
