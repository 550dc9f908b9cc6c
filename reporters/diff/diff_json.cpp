#include <fmt/format.h>

#include "linter/text/json_writer.h"
#include "linter/text/printable.h"
#include "reporters/diff/diff_views.h"
#include "reporters/diff/diff_wording.h"
#include "reporters/formats.h"
#include "reporters/views/cost_view.h"

namespace onnxlint::views {
namespace {

enum class Values : std::uint8_t { texts, counts };

void write_changes(JsonWriter& json, const std::vector<Change>& changes, Values values = Values::texts) {
  const auto side = [&](std::string_view key, const std::optional<std::string>& value) {
    if (values == Values::counts) {
      json.key(key).literal(value.value_or("0"));
    } else if (value) {
      json.key(key).string(printable(*value));
    }
  };
  json.objects(Layout::lines, changes, [&](const Change& change) {
    json.key("name").string(printable(change.name));
    json.key("change").string(in_words(change.kind()));
    if (change.old_name) json.key("old_name").string(printable(*change.old_name));
    side("old", change.before);
    side("new", change.after);
    if (!change.magnitude) return;
    json.key("cause").string(in_words(change.magnitude->cause));
    if (change.magnitude->cause != Magnitude::Cause::rearranged)
      json.key("relative_change").literal(fmt::format("{:.3g}", change.magnitude->relative));
  });
}

void write_parts(JsonWriter& json, std::string_view key, const std::vector<NodeChange::Part>& parts) {
  if (parts.empty()) return;
  json.key(key).objects(Layout::compact, parts, [&](const NodeChange::Part& part) {
    json.key("op_type").string(printable(part.op));
    json.key("name").string(printable(part.name));
    json.optional("graph", printable(part.graph));
    json.optional("module", printable(part.module));
  });
}

void write_place(JsonWriter& json, const NodeChange& place) {
  write_parts(json, "old", place.before);
  write_parts(json, "new", place.after);
  write_parts(json, "reads", place.reads);
  write_parts(json, "feeds", place.feeds);
  if (place.details.empty()) return;
  json.key("details").objects(Layout::compact, place.details, [&](const NodeChange::Detail& detail) {
    json.key("name").string(printable(detail.name));
    if (detail.before) json.key("old").string(printable(*detail.before));
    if (detail.after) json.key("new").string(printable(*detail.after));
    json.key("wiring").boolean(detail.is_wiring);
  });
}

void write_node_changes(JsonWriter& json, const std::vector<RepeatedChange>& changes) {
  json.objects(Layout::lines, changes, [&](const RepeatedChange& change) {
    json.key("change").string(in_words(change.front().kind));
    json.key("places").objects(Layout::lines, change, [&](const NodeChange& place) { write_place(json, place); });
  });
}

void write_sizes(JsonWriter& json, const ModelDiff& diff) {
  if (diff.sizes.empty()) return;
  json.key("sizes").object([&] {
    json.key("given").string(printable(diff.sizes));
    if (diff.before) json.key("old").string(in_words(diff.before_at_sizes));
    json.key("new").string(in_words(diff.after_at_sizes));
  });
}

void write_totals(JsonWriter& json, std::string_view key, const std::optional<Snapshot::Totals>& totals,
                  const std::optional<CostSummary>& cost) {
  if (!totals) return;
  json.key(key).object([&] {
    json.key("nodes").number(totals->nodes);
    json.key("parameters").number(totals->parameters);
    json.key("bytes").number(totals->bytes);
    if (!cost) return;
    json.key("cost").object([&] {
      write_figure(json, "macs", cost->macs);
      write_figure(json, "flops", cost->flops);
      write_figure(json, "peak_activation_bytes", cost->peak_activation_bytes);
      json.key("complete").boolean(cost->uncounted == 0 && !cost->peak_activation_bytes.is_partial);
    });
  });
}

void write_model_object(JsonWriter& json, const ModelDiff& diff) {
  json.object(Layout::lines, [&] {
    json.key("path").literal(reporters::path_literal(diff.path));
    if (!diff.old_path.empty()) json.key("old_path").literal(reporters::path_literal(diff.old_path));
    json.key("status").string(in_words(diff.status));
    json.key("fails").boolean(diff.fails);
    write_totals(json, "old", diff.before, diff.cost_before);
    write_totals(json, "new", diff.after, diff.cost_after);
    write_changes(json.key("inputs"), diff.inputs);
    write_changes(json.key("outputs"), diff.outputs);
    write_sizes(json, diff);
    write_changes(json.key("properties"), diff.properties);
    write_changes(json.key("opsets"), diff.opsets);
    write_changes(json.key("metadata"), diff.metadata);
    write_changes(json.key("operators"), diff.operators, Values::counts);
    json.key("graph_changed").boolean(!diff.nodes.empty() || !diff.operators.empty());
    write_node_changes(json.key("nodes"), diff.nodes);
    write_changes(json.key("weights"), diff.weights);
    json.key("same_weights").number(diff.same_weights);
    json.key("uncompared_weights").number(diff.uncompared_weights);
    reporters::write_findings(json.key("breaking_changes"), diff.breaking);
    reporters::write_findings(json.key("new_findings"), diff.new_findings);
    reporters::write_findings(json.key("gone_findings"), diff.gone_findings);
  });
}

}  // namespace

std::string diff_json(const DiffResult& result, DiffStyle /*style*/) {
  const DiffTally tally(result);
  return json_document([&](JsonWriter& json) {
    json.key("config").literal(result.config.empty() ? "null" : reporters::path_literal(result.config));
    if (result.base) {
      json.key("base").object([&] {
        json.key("revision").string(printable(result.base->revision));
        json.key("commit").string(result.base->id);
      });
    }
    json.key("models").array(Layout::lines, [&] {
      for (const ModelDiff& diff : result.models) write_model_object(json, diff);
    });
    if (!result.failures.empty()) json.key("failures").strings(result.failures, printable, Layout::lines);
    if (!result.caveats.empty()) json.key("notes").strings(result.caveats, printable, Layout::lines);
    json.key("summary").object([&] {
      json.key("changed").number(tally.changed);
      json.key("unchanged").number(tally.unchanged);
      json.key("breaking_changes").number(tally.breaking);
      json.key("allowed").number(tally.allowed);
      json.key("new_findings").number(tally.new_findings);
      json.key("baselined").number(tally.baselined);
      json.key("gone_findings").number(tally.gone_findings);
    });
  });
}

}  // namespace onnxlint::views
