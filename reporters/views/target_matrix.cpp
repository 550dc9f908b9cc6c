#include "reporters/views/target_matrix.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "linter/model/wording.h"
#include "linter/text/formatting.h"
#include "linter/text/json_writer.h"
#include "linter/text/printable.h"
#include "reporters/views/shown.h"
#include "reporters/views/table.h"

namespace onnxlint::views {
namespace {

using targets::Status;
using targets::Verdict;

std::string releases_text(const std::vector<std::string>& releases) {
  constexpr std::size_t most_listed = 3;
  if (releases.size() <= most_listed) return separated(releases, ", ");
  return fmt::format("{} to {}", releases.front(), releases.back());
}

std::string_view verdict_name(Status status) {
  static constexpr auto names = std::to_array<std::string_view>({"runs", "falls-back", "unknown", "fails"});
  return names.at(static_cast<std::size_t>(status));
}

std::string verdict_text(const Verdict& verdict) {
  if (!verdict.is_certain) return "may fail";
  return std::string(verdict.status == Status::fallback ? "falls back" : verdict_name(verdict.status));
}

std::string_view basis_name(const Target& target) { return target.profile->is_measured ? "measured" : "documents"; }
std::string_view basis_text(const Target& target) { return target.profile->is_measured ? "measured" : "not measured"; }

// A table has three columns, so two things share the second.
void append_basis(std::span<Row> rows, const std::vector<std::string_view>& bases) {
  std::size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row[1].size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i][1] = fmt::format("{:<{}}  {}", rows[i][1], width, bases[i]);
}

std::string partition_text(const Verdict& verdict, bool with_cuts) {
  if (!verdict.partition || verdict.partition->left_nodes.empty()) return {};
  const targets::Partition& partition = *verdict.partition;
  std::string text = fmt::format("  {} takes {} of {}", shown(verdict.target->id()), partition.accelerated_count(),
                                 count_of(partition.node_count, "node"));
  if (partition.pieces > 0) {
    if (const std::optional<double> share = partition.macs_share) {
      const bool is_rough = partition.is_estimate && *share > 0 && *share < 1;
      text += fmt::format(" and {}{} of the MACs", is_rough ? "about " : "", targets::share_text(*share));
    }
    text += ", in " + count_of(partition.pieces, "piece");
  }
  text += '\n';
  for (std::size_t i = 0; with_cuts && i < partition.cuts.size(); ++i) {
    const targets::Cut& cut = partition.cuts[i];
    text += fmt::format("    {}. {}: {}\n       help: {}\n", i + 1, targets::gain_text(cut), shown(cut.message),
                        shown(cut.help));
  }
  return text;
}

void write_partition(JsonWriter& json, const targets::Partition& partition) {
  json.key("pieces").number(partition.pieces);
  json.key("nodes").number(partition.node_count);
  json.key("accelerated_nodes").number(partition.accelerated_count());
  if (partition.macs_share) {
    json.key("accelerated_macs_share").literal(fmt::format("{}", *partition.macs_share));
    json.key("estimated").boolean(partition.is_estimate);
  }
  json.key("fallback_nodes").strings(partition.left_nodes, [](const Node* node) { return shown(node->label()); });
  json.key("causes").objects(Layout::compact, partition.cuts, [&](const targets::Cut& cut) {
    json.key("node").string(shown(cut.node->label()));
    json.key("op_type").string(shown(cut.node->op->type));
    json.key("nodes").number(cut.node_count);
    json.key("pieces_saved").number(cut.pieces_saved);
    json.key("macs_share").literal(fmt::format("{}", cut.macs_share));
    json.key("message").string(shown(cut.message));
    json.key("help").string(shown(cut.help));
  });
}

void write_verdict(JsonWriter& json, const Verdict& verdict) {
  json.key("target").string(printable(verdict.target->profile->name));
  json.optional("release", printable(verdict.target->release_name()));
  json.key("verdict").string(verdict_name(verdict.status));
  json.key("certain").boolean(verdict.is_certain && verdict.status != Status::unknown);
  json.key("basis").string(basis_name(*verdict.target));
  if (verdict.partition) json.key("partition").object([&] { write_partition(json, *verdict.partition); });
  const Finding& reason = verdict.reason;
  if (reason.rule.empty()) return;
  json.key("blocker").object([&] {
    json.key("rule").string(reason.rule);
    json.key("message").string(shown(reason.message));
    json.optional("help", shown(reason.help));
    json.optional("node", shown(reason.location.node));
    json.optional("op_type", shown(reason.location.op_type));
  });
  json.key("further_blockers").number(verdict.further_reasons);
}

}  // namespace

std::string target_list_text(const Targets& targets) {
  std::vector<Row> rows{{"Target", "Versions", "Description"}};
  std::vector<std::string_view> bases{"Basis"};
  for (const auto& target : targets) {
    bases.push_back(basis_text(*target));
    rows.push_back({target->profile->name, releases_text(target->profile->releases), target->profile->title});
  }
  append_basis(rows, bases);
  return table_text(std::move(rows), "") +
         "\nName one with `--target NAME[:VERSION]`, or give the path of a profile that ends in `.toml`.\n";
}

std::string target_list_json(const Targets& targets) {
  return json_document([&](JsonWriter& json) {
    json.key("targets").objects(Layout::lines, targets, [&](const auto& target) {
      const targets::Profile& profile = *target->profile;
      json.key("name").string(printable(profile.name));
      json.key("title").string(printable(profile.title));
      json.key("releases").strings(profile.releases, printable);
      json.key("basis").string(basis_name(*target));
      json.optional("source", printable(profile.source));
    });
  });
}

std::string matrix_text(std::string_view path, const targets::Matrix& matrix, const Target& runtime, bool with_cuts) {
  std::vector<Row> rows;
  std::vector<std::string_view> bases;
  std::string partitions;
  for (const Verdict& verdict : matrix.verdicts) {
    const std::string more = verdict.further_reasons == 0 ? "" : fmt::format(" (and {} more)", verdict.further_reasons);
    rows.push_back({verdict.target->id(), verdict_text(verdict), verdict.reason.message + more});
    bases.push_back(basis_text(*verdict.target));
    partitions += partition_text(verdict, with_cuts);
  }
  append_basis(rows, bases);
  const std::vector<std::string>& releases = runtime.profile->releases;
  std::string oldest = matrix.oldest_runtime.value_or(fmt::format("none of {}", releases_text(releases)));
  if (oldest == releases.front()) oldest += " (the oldest that onnxlint knows)";
  return fmt::format("{}\n{}{}  Oldest {}: {}\n", printable(path), table_text(std::move(rows), "  "), partitions,
                     runtime.profile->title, oldest);
}

std::string matrix_json(std::string_view path, const targets::Matrix& matrix) {
  JsonWriter json;
  json.object([&] {
    json.key("path").string(printable(path));
    json.optional("oldest_onnxruntime", matrix.oldest_runtime.value_or(""));
    json.key("targets").objects(Layout::compact, matrix.verdicts,
                                [&](const Verdict& verdict) { write_verdict(json, verdict); });
  });
  std::string text = std::move(json).finish();
  text.pop_back();  // The line's end.
  return text;
}

std::string matrices_json(const std::vector<std::string>& items) {
  return json_document([&](JsonWriter& json) {
    json.key("models").array(Layout::lines, [&] {
      for (const std::string& item : items) json.literal(item);
    });
  });
}

}  // namespace onnxlint::views
