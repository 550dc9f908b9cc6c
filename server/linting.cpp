#include "server/linting.h"

#include <set>

#include "linter/baseline/settle_findings.h"
#include "linter/platform/path.h"
#include "linter/project/unmatched_models.h"
#include "linter/run/acceptance.h"
#include "linter/run/unchecked.h"
#include "linter/structure/data_files.h"
#include "linter/text/encoding.h"
#include "linter/text/printable.h"
#include "linter/text/spelling.h"
#include "rules/registry.h"

namespace onnxlint::server {
namespace {

// What a worker says of a model besides its findings.
struct Description {
  bool is_text = false;
  views::Listing listing;
  std::vector<PythonLine> python;
  Versions data_files;
};

// A file that is missing is watched too.
Versions data_versions(const Model& model) {
  Versions versions;
  Analyses analyses(model);
  for (const DataFile& data : analyses.get<DataFiles>().all()) {
    if (data.file.status == ExternalFile::Status::unsafe || !model.data_folder) continue;
    const std::string path = (fs::path(*model.data_folder) / data.location).string();
    versions.emplace_back(path, FileVersion::of(path));
  }
  return versions;
}

Checked check_and_describe(const Subject& subject, const PluginNames& left_out) {
  Description description{.is_text = subject.model.is_text, .data_files = data_versions(subject.model)};
  Checked checked = check_model(subject, left_out, [](Analyses& analyses, const Settings& settings) {
    return packing::pack(python_lines(analyses, settings));
  });
  description.python = packing::unpack<std::vector<PythonLine>>(checked.description);
  if (!description.is_text && !checked.report.findings.empty()) description.listing = views::list_model(subject.model);
  checked.description = packing::pack(description);
  return checked;
}

const CheckJob describing_job("check for an editor", check_and_describe);

const FixJob retyping_job("fix for an editor", [](const Subject& subject, const FixRequest& request) {
  return fix_model(subject, request, [](const Draft& draft) { return draft.text(); });
});

Input input_of(const Snapshot& snapshot) {
  Input input = snapshot.setup->input_for(snapshot.path, snapshot.text);
  input.absence = snapshot.absence;
  return input;
}

}  // namespace

std::vector<const JobKind*> job_kinds() { return {&describing_job, &retyping_job, &index_job}; }

Linted lint_snapshot(const Snapshot& snapshot, const std::stop_token& stop) {
  const Setup& setup = *snapshot.setup;
  const Input input = input_of(snapshot);
  CheckResult result = check_files({&input, 1}, setup.run_for(snapshot.path), describing_job, {stop});
  if (result.files.empty()) return {.failure = result.failures.front()};

  Linted linted{.report = result.files.front()};
  accept_findings(result);
  std::vector<Finding>& findings = result.files.front().findings;
  drop_recognised(setup.recorded_for(snapshot.path), findings);
  const std::string& packed = result.descriptions.front();
  Description description = packed.empty() ? Description() : packing::unpack<Description>(packed);
  const bool has_lines = std::ranges::any_of(findings, [](const Finding& each) { return each.location.line > 0; });
  if (snapshot.text || description.is_text || has_lines || has_extension(snapshot.path, ".onnxtxt")) {
    const std::string text = snapshot.text ? decode_text(*snapshot.text) : saved_text(snapshot.path);
    linted.problems = place_in_text(std::move(findings), snapshot.path, text);
  } else if (!findings.empty()) {
    if (description.listing.text.empty()) description.listing.text = "# " + findings.front().message + '\n';
    linted.dump = description.listing.text;
    linted.problems = place_in_dump(std::move(findings), snapshot.path, std::move(description.listing));
  }
  place_in_sources(linted.problems, setup.root);

  linted.sources = std::move(description.data_files);
  linted.python = std::move(description.python);
  std::set<std::string> python_files;
  for (PythonLine& line : linted.python) python_files.insert(line.path = setup.root.absolute(line.path));
  for (const std::string& file : python_files) linted.sources.emplace_back(file, FileVersion::of(file));
  return linted;
}

Index index_snapshot(const Snapshot& snapshot, IndexRequest request, const std::stop_token& stop) {
  const RunSetup& run = snapshot.setup->run_for(snapshot.path);
  const Input input = input_of(snapshot);
  const std::array order{index_job.order(input, request, run.plan(input.absolute_path).limits)};
  auto [index, failure] = std::move(index_job.run(order, run, {stop}).front());
  return index ? std::move(*index) : Index{.dump = "# " + printable(why_unchecked(input, failure, run)) + '\n'};
}

FixOutcome fix_snapshot(const Snapshot& snapshot, const std::optional<FindingName>& only, const std::stop_token& stop) {
  const Input input = input_of(snapshot);
  const FixRequest request{.with_unsafe = only.has_value(),
                           .version = snapshot.version,
                           .recorded = snapshot.setup->recorded_for(snapshot.path),
                           .only = only};
  const RunSetup& run = snapshot.setup->run_for(snapshot.path);
  return fix_files({&input, 1}, {&request, 1}, run, snapshot.text ? retyping_job : fix_job, {stop}).front();
}

Settled settle_reports(const Setup& setup, const std::vector<std::pair<std::string, FileReport>>& reports,
                       bool is_whole) {
  const RunSetup& run = setup.own->setup();
  std::vector<Input> inputs;
  inputs.reserve(reports.size());
  CheckResult result;
  for (const auto& [path, report] : reports) {
    result.files.push_back(report);
    result.inputs.push_back(&inputs.emplace_back(setup.input_for(path)));
    result.plans.push_back(run.plan(inputs.back().absolute_path));
    result.descriptions.emplace_back();
  }
  RunScope scope{inputs};
  if (is_whole) scope.searched_folders = named_folders({.paths = {"."}}, run.config);
  std::optional<Baseline> baseline = setup.baseline;
  settle_findings(result, baseline ? &*baseline : nullptr, scope.searched_folders, run, rules::unused_allow::rule,
                  unmatched_models(run.config, scope, rules::unmatched_model::rule));

  Settled settled{.failures = std::move(result.failures)};
  for (FileReport& file : result.files) {
    if (file.is_model) continue;
    std::ranges::move(place_in_text(std::move(file.findings), setup.root.absolute(file.path), saved_text(file.path)),
                      std::back_inserter(settled.problems));
  }
  return settled;
}

}  // namespace onnxlint::server
