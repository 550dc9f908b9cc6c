#include "linter/baseline/baseline.h"

#include <fmt/format.h>

#include "linter/platform/path.h"
#include "linter/platform/whole_file.h"
#include "linter/run/acceptance.h"
#include "linter/text/printable.h"
#include "linter/text/spelling.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

constexpr std::size_t most_mebibytes = 256;

// The same for `models/a.onnx` and `.\models\a.onnx`, which someone may write after moving a model.
std::string comparable(std::string_view path) { return fs::path(slashed(path)).lexically_normal(); }

}  // namespace

Baseline::Baseline(const std::string& file) : file_(file), folder_(fs::current_path()) {
  // A pipe, as from `<(...)`, has no folder that paths could be relative to.
  std::error_code error;
  if (file == "-" || file.starts_with("/dev/") || fs::is_other(file, error)) return;
  const fs::path absolute = fs::absolute(file);
  if (absolute == file) file_ = absolute.lexically_normal().lexically_proximate(folder_);
  if (const fs::path folder = fs::weakly_canonical(absolute.parent_path(), error); !error) folder_ = folder;
}

Baseline Baseline::read(const std::string& file) {
  Baseline baseline(file);
  try {
    baseline.entries_ = parse_baseline(read_whole_file(file, most_mebibytes), baseline.file_);
  } catch (const IoError& error) {
    std::error_code ignored;
    const std::string advice =
        fs::exists(file, ignored) ? "" : fmt::format("; `onnxlint baseline . --output {}` writes it", baseline.file_);
    throw UserError(fmt::format("cannot read the baseline `{}`: {}{}", baseline.file_, error.what(), advice));
  }
  for (std::size_t index = 0; index < baseline.entries_.size(); ++index) {
    BaselineEntry& entry = baseline.entries_[index];
    entry.finding.rule = lower_case(entry.finding.rule);
    baseline.entries_by_path_[comparable(entry.path)].push_back(index);
  }
  baseline.is_used_.resize(baseline.entries_.size());
  return baseline;
}

std::string Baseline::key_of(const Input& input) const {
  return printable(fs::path(input.absolute_path).lexically_relative(folder_).native());
}

Baseline::Recorded Baseline::recorded_for(const Input& input, const Catalogue& catalogue) const {
  const auto found = entries_by_path_.find(comparable(key_of(input)));
  if (found == entries_by_path_.end()) return {};
  Recorded recorded;
  for (const std::size_t entry : found->second) {
    // A file that was not checked must not pass, whatever someone has put into the baseline.
    const std::string& rule = entries_[entry].finding.rule;
    if (rule == catalogue.unreadable_model->id || rule == catalogue.incomplete_analysis->id) continue;
    recorded.entries.push_back(entry);
    recorded.findings.push_back(entries_[entry].finding);
  }
  return recorded;
}

void Baseline::apply(CheckResult& result, const Catalogue& catalogue) {
  for (std::size_t index = 0; index < result.files.size(); ++index) {
    FileReport& file = result.files[index];
    const Recorded recorded = recorded_for(*result.inputs[index], catalogue);
    for (const std::size_t used : drop_recognised(recorded.findings, file.findings)) {
      is_used_[recorded.entries[used]] = true;
      ++file.baselined;
    }
  }
}

std::vector<Baseline::Stale> Baseline::stale(const Coverage& coverage) const {
  std::vector<Stale> stale;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    if (is_used_[index]) continue;
    const BaselineEntry& entry = entries_[index];
    const std::string path = (fs::path(folder_) / entry.path).lexically_normal();
    const bool has_escapes = entry.path.find('\\') != std::string::npos;
    if (coverage.has_checked(path, entry.finding.rule) ||
        (has_escapes && coverage.has_checked(comparable(path), entry.finding.rule))) {
      stale.push_back({&entry});
    } else if (std::error_code error;
               !has_escapes && coverage.has_searched(path) && !fs::exists(path, error) && !error) {
      stale.push_back({&entry, true});
    }
  }
  return stale;
}

Baseline::Update Baseline::updated(CheckResult& result, const Catalogue& catalogue, const Coverage& coverage) {
  // Today's names and words replace those of the entries that still hold, so the file depends on the models alone.
  Update update;
  for (std::size_t index = 0; index < result.files.size(); ++index) {
    const std::string path = key_of(*result.inputs[index]);
    for (const Finding& finding : result.files[index].findings) update.entries.push_back({path, record_of(finding)});
  }
  apply(result, catalogue);
  for (const FileReport& file : result.files) update.added += file.findings.size();

  std::vector<bool> is_replaced = is_used_;
  for (const Stale& each : stale(coverage)) {
    is_replaced[static_cast<std::size_t>(each.entry - entries_.data())] = true;
    ++update.dropped;
  }
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    if (!is_replaced[index]) update.entries.push_back(entries_[index]);
  }
  return update;
}

}  // namespace onnxlint
