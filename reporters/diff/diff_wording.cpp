#include "reporters/diff/diff_wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/model/wording.h"
#include "linter/text/printable.h"

namespace onnxlint::views {
namespace {

constexpr std::size_t longest_unfolded_list = 12;
constexpr std::size_t shown_before_fold = 10;
constexpr std::size_t longest_text = 120;  // A list of class names in the metadata can run to pages.
constexpr std::size_t short_id = 10;

std::string_view mark_of(const Change& change) {
  if (change.before && change.after) return "~";
  return change.after ? "+" : "-";
}

class Rows {
 public:
  explicit Rows(bool fold) : fold_(fold) {}

  void add_all(std::string_view part, const std::vector<Change>& changes) {
    const std::size_t shown = fold_ && changes.size() > longest_unfolded_list ? shown_before_fold : changes.size();
    for (const Change& change : std::span(changes).first(shown)) add(part, change);
    if (shown < changes.size())
      rows.push_back({.part = part, .remark = fmt::format("and {} more", changes.size() - shown)});
  }

  void add(std::string_view part, const Change& change) {
    DiffRow row{.mark = mark_of(change),
                .part = part,
                .name = fit(change.old_name ? fmt::format("{} -> {}", *change.old_name, change.name) : change.name),
                .before = fit(change.before.value_or("")),
                .after = fit(change.after.value_or(""))};
    if (change.has_other_values) row.remark = "other values";
    if (change.kind() == Change::Kind::renamed) row.remark = "renamed";
    if (row.remark.empty() && change.before && row.before == row.after) row.remark = "differs further on";
    rows.push_back(std::move(row));
  }

  void add_total(std::string name, const ModelDiff& diff, std::uint64_t Snapshot::Totals::* total,
                 std::string (*spell)(std::uint64_t)) {
    if (!diff.after || (diff.before && *diff.before.*total == *diff.after.*total)) return;
    Change change{.name = std::move(name), .after = spell(*diff.after.*total)};
    if (diff.before) change.before = spell(*diff.before.*total);
    if (change.before == change.after) {  // Rounding hides the difference.
      change.before = count_of(*diff.before.*total, "byte");
      change.after = count_of(*diff.after.*total, "byte");
    }
    add("total", change);
  }

  std::vector<DiffRow> rows;

 private:
  [[nodiscard]] std::string fit(const std::string& text) const { return fold_ ? shortened(text, longest_text) : text; }

  bool fold_;
};

std::string digits(std::uint64_t number) { return std::to_string(number); }

// Real changes come first, so that a fold hides the mere renames.
std::vector<Change> by_interest(std::vector<Change> weights) {
  std::ranges::stable_sort(weights, {}, [](const Change& change) { return change.kind() == Change::Kind::renamed; });
  return weights;
}

}  // namespace

std::vector<DiffRow> rows_of(const ModelDiff& diff, bool fold) {
  Rows rows(fold);
  rows.add_all("input", diff.inputs);
  rows.add_all("output", diff.outputs);
  rows.add_all("model", diff.properties);
  rows.add_all("opset", diff.opsets);
  rows.add_all("metadata", diff.metadata);
  rows.add_all("operator", diff.operators);
  if (diff.has_other_structure && diff.operators.empty()) {
    rows.rows.push_back(
        {.mark = "~", .part = "graph", .remark = "the same operators, with other attributes or wiring"});
  }
  rows.add_total("nodes", diff, &Snapshot::Totals::nodes, digits);
  rows.add_total("parameters", diff, &Snapshot::Totals::parameters, digits);
  rows.add_total("size", diff, &Snapshot::Totals::bytes, byte_size);
  rows.add_all("weight", by_interest(diff.weights));
  return std::move(rows.rows);
}

std::string weights_summary(const ModelDiff& diff) {
  std::vector<std::string> parts;
  for (const auto kind : {Change::Kind::changed, Change::Kind::added, Change::Kind::removed, Change::Kind::renamed}) {
    if (const auto count = std::ranges::count(diff.weights, kind, &Change::kind); count > 0) {
      parts.push_back(fmt::format("{} {}", count, kind));
    }
  }
  if (diff.same_weights > 0) parts.push_back(fmt::format("{} the same", diff.same_weights));
  if (diff.uncompared_weights > 0) {
    parts.push_back(fmt::format("{} not compared, as their data was not read", diff.uncompared_weights));
  }
  return separated(parts, ", ");
}

DiffTally::DiffTally(const DiffResult& result) : unchanged(result.unchanged) {
  for (const ModelDiff& diff : result.models) {
    ++(diff.status == ModelDiff::Status::unchanged ? unchanged : changed);
    for (const Finding& finding : diff.breaking) breaking += finding.severity == Severity::note ? 0U : 1U;
    allowed += diff.allowed;
    new_findings += diff.new_findings.size();
    gone_findings += diff.gone_findings.size();
  }
}

std::string verdict(const DiffResult& result) {
  const DiffTally tally(result);
  std::string since;
  if (result.base) {
    const git::BaseCommit& base = *result.base;
    const std::string id = quote(base.id.substr(0, short_id));
    if (base.is_merge_base) {
      since = fmt::format(" since HEAD left {} at {}", quote(base.revision), id);
    } else {
      since =
          base.id.starts_with(base.revision) ? " since " + id : fmt::format(" since {} ({})", quote(base.revision), id);
    }
  }
  if (tally.changed == 0) {
    if (!result.failures.empty())
      return result.models.empty() ? "Nothing was compared." : "No change in what was compared.";
    return result.base ? fmt::format("No model changed{}.", since) : "The models do not differ.";
  }
  std::vector<std::string> parts{tally.breaking > 0 ? count_of(tally.breaking, "breaking change")
                                                    : "no breaking change"};
  if (tally.allowed > 0) parts.front() += fmt::format(" ({} allowed)", tally.allowed);
  if (tally.new_findings > 0) parts.push_back(count_of(tally.new_findings, "new finding"));
  if (tally.gone_findings > 0) parts.push_back(count_of(tally.gone_findings, "finding") + " gone");
  const std::string subject = result.base ? count_of(tally.changed, "model") + " changed" + since : "The models differ";
  return fmt::format("{}: {}.", subject, listed(parts));
}

}  // namespace onnxlint::views
