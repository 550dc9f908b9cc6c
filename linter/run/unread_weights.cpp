#include "linter/run/unread_weights.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "linter/load/tensor_stream.h"
#include "linter/model/wording.h"
#include "linter/run/unchecked.h"
#include "linter/structure/data_files.h"
#include "linter/structure/shortfalls.h"
#include "linter/text/mapped.h"
#include "linter/weights/unread.h"
#include "linter/weights/weights.h"

namespace onnxlint {
namespace {

// Empty if there is none: it is no fault of a model to have come without its folder.
std::string_view rule_that_reports(Unread cause) {
  if (cause == Unread::no_folder) return {};
  return cause == Unread::unsafe_file ? "unsafe-external-path" : "missing-external-data";
}

Finding finding_for(Unread cause, const std::set<std::string_view>& locations, const Catalogue& catalogue) {
  const bool lacks_folder = cause == Unread::no_folder;
  Finding finding = blank_finding(*catalogue.incomplete_analysis);
  finding.message = fmt::format("the weights in {} were not checked: {}", listed(mapped(locations, quote)),
                                lacks_folder ? "the model has no folder" : "they could not be read");
  finding.subject = "weights";
  finding.help = fmt::format("{}, or `--skip-weights` to check the graph alone",
                             lacks_folder ? "pass `--data-dir` with the folder that holds them"
                                          : fmt::format("pass `--select {}` to see why", rule_that_reports(cause)));
  return finding;
}

}  // namespace

std::vector<Finding> account_for_unread_weights(Analyses& analyses, const Settings& settings,
                                                const Catalogue& catalogue) {
  if (settings.skip_weights) return {};
  const auto& shortfalls = analyses.get<Shortfalls>();
  const std::set<Omission> met_by_rules = shortfalls.all();
  const bool has_met_any = std::ranges::count(met_by_rules, "weights", &Omission::check) > 0;

  std::map<Unread, std::set<std::string_view>> locations;
  for (const DataFile& data : analyses.get<DataFiles>().all()) {
    for (const DataFile::Part& part : data.parts) {
      // Only reading shows that a file is a pointer, or is barred to us.
      const bool is_unread = has_met_any ? !analyses.get<Weights>().of(*part.tensor)
                                         : !find_extent(analyses.model(), *part.tensor, &data.file);
      if (is_unread) locations[why_unread(*part.tensor, analyses.get<DataFiles>())].insert(data.location);
    }
  }

  std::vector<Finding> findings;
  for (const auto& [cause, files] : locations) {
    const Omission omission{"weights", std::string(in_words(cause))};
    shortfalls.add(omission.check, omission.words);
    const auto reports_it = [&](const RuleSettings& each) { return each.rule->id == rule_that_reports(cause); };
    if (cause != Unread::malformed && met_by_rules.contains(omission) &&
        std::ranges::none_of(settings.rules, reports_it)) {
      findings.push_back(finding_for(cause, files, catalogue));
    }
  }
  return findings;
}

}  // namespace onnxlint
