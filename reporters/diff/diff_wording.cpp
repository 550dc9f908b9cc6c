#include "reporters/diff/diff_wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/model/wording.h"
#include "linter/text/printable.h"
#include "reporters/diff/node_rows.h"
#include "reporters/diff/weight_wording.h"

namespace onnxlint::views {
namespace {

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
    add_some(part, changes, [&](const Change& change) { add(part, change); });
  }

  void add_nodes(const std::vector<RepeatedChange>& changes) {
    add_some("node", changes, [&](const RepeatedChange& change) {
      DiffRow& row = rows.emplace_back(node_row(change, fold_));
      for (std::string* text : {&row.name, &row.before, &row.after}) *text = fit(*text);
      for (DiffRow::Place& place : row.places) place.names = fit(place.names);
    });
  }

  void add_weights(const std::vector<Change>& all) {
    std::vector<Change> weights = by_interest(all);
    const std::vector<DiffRow> lots = fold_ ? take_routine_changes(weights) : std::vector<DiffRow>();
    add_all("weight", weights);
    rows.insert(rows.end(), lots.begin(), lots.end());
  }

  void add_sizes(const ModelDiff& diff) {
    if (diff.sizes.empty()) return;
    DiffRow row{.part = "sizes", .name = fit(diff.sizes), .after = std::string(in_words(diff.after_at_sizes))};
    if (diff.before_at_sizes == diff.after_at_sizes) {
      row.remark = "as before";
    } else if (diff.before) {
      row.mark = "~";
      row.before = in_words(diff.before_at_sizes);
    }
    rows.push_back(std::move(row));
  }

  void add(std::string_view part, const Change& change) {
    DiffRow row{.mark = mark_of(change),
                .part = part,
                .name = fit(change.old_name ? fmt::format("{} -> {}", *change.old_name, change.name) : change.name),
                .before = fit(change.before.value_or("")),
                .after = fit(change.after.value_or(""))};
    if (change.has_other_values) row.remark = "other values";
    if (change.magnitude) row.remark = magnitude_text(*change.magnitude);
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

  void add_cost(std::string name, const ModelDiff& diff, Figure CostSummary::* figure, Measure measure) {
    if (!diff.cost_after) return;
    const Figure& after = *diff.cost_after.*figure;
    const Figure* const before = diff.cost_before ? &(*diff.cost_before.*figure) : nullptr;
    if (before ? *before == after : after.exact.empty()) return;
    DiffRow row{
        .mark = before ? "~" : "+", .part = "cost", .name = std::move(name), .after = fit(figure_text(after, measure))};
    if (before) {
      row.before = fit(figure_text(*before, measure));
      row.remark = growth_text(*before, after);
      if (row.remark.empty() && row.before == row.after) row.remark = "differs further on";
    }
    rows.push_back(std::move(row));
  }

  std::vector<DiffRow> rows;

 private:
  template <class Item, class Add>
  void add_some(std::string_view part, const std::vector<Item>& items, const Add& add_one) {
    const std::size_t shown = fold_ && items.size() > longest_unfolded_list ? shown_before_fold : items.size();
    for (const Item& item : std::span(items).first(shown)) add_one(item);
    if (shown < items.size())
      rows.push_back({.part = part, .remark = fmt::format("and {} more", items.size() - shown)});
  }

  [[nodiscard]] std::string fit(const std::string& text) const { return fold_ ? shortened(text, longest_text) : text; }

  bool fold_;
};

std::string digits(std::uint64_t number) { return std::to_string(number); }

}  // namespace

std::vector<DiffRow> rows_of(const ModelDiff& diff, bool fold) {
  Rows rows(fold);
  rows.add_all("input", diff.inputs);
  rows.add_all("output", diff.outputs);
  rows.add_sizes(diff);
  rows.add_all("model", diff.properties);
  rows.add_all("opset", diff.opsets);
  rows.add_all("metadata", diff.metadata);
  rows.add_all("operator", diff.operators);
  rows.add_nodes(diff.nodes);
  rows.add_total("nodes", diff, &Snapshot::Totals::nodes, digits);
  rows.add_total("parameters", diff, &Snapshot::Totals::parameters, digits);
  rows.add_total("size", diff, &Snapshot::Totals::bytes, byte_size);
  rows.add_cost("multiply-accumulates", diff, &CostSummary::macs, Measure::macs);
  rows.add_cost("FLOPs", diff, &CostSummary::flops, Measure::flops);
  rows.add_cost("peak activations", diff, &CostSummary::peak_activation_bytes, Measure::bytes);
  rows.add_weights(diff.weights);
  return std::move(rows.rows);
}

DiffTally::DiffTally(const DiffResult& result) : unchanged(result.unchanged) {
  for (const ModelDiff& diff : result.models) {
    ++(diff.status == ModelDiff::Status::unchanged ? unchanged : changed);
    for (const Finding& finding : diff.breaking) breaking += finding.severity == Severity::note ? 0U : 1U;
    allowed += diff.allowed;
    baselined += diff.baselined;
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
  if (tally.new_findings == 0 && result.new_findings_fail) parts.emplace_back("no new finding");
  if (tally.baselined > 0) parts.back() += fmt::format(" ({} in the baseline)", tally.baselined);
  if (tally.gone_findings > 0) parts.push_back(count_of(tally.gone_findings, "finding") + " gone");
  const std::string subject = result.base ? count_of(tally.changed, "model") + " changed" + since : "The models differ";
  return fmt::format("{}: {}.", subject, listed(parts));
}

}  // namespace onnxlint::views
