#include "reporters/views/target_matrix.h"

#include <fmt/format.h>

#include <array>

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

void write_verdict(JsonWriter& json, const Verdict& verdict) {
  json.key("target").string(printable(verdict.target->profile->name));
  json.optional("release", printable(verdict.target->release_name()));
  json.key("verdict").string(verdict_name(verdict.status));
  json.key("certain").boolean(verdict.is_certain && verdict.status != Status::unknown);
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
  for (const auto& target : targets) {
    rows.push_back({target->profile->name, releases_text(target->profile->releases), target->profile->title});
  }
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
      json.optional("source", printable(profile.source));
    });
  });
}

std::string matrix_text(std::string_view path, const targets::Matrix& matrix, const Target& runtime) {
  std::vector<Row> rows;
  for (const Verdict& verdict : matrix.verdicts) {
    const std::string more = verdict.further_reasons == 0 ? "" : fmt::format(" (and {} more)", verdict.further_reasons);
    rows.push_back({verdict.target->id(), verdict_text(verdict), verdict.reason.message + more});
  }
  const std::vector<std::string>& releases = runtime.profile->releases;
  std::string oldest = matrix.oldest_runtime.value_or(fmt::format("none of {}", releases_text(releases)));
  if (oldest == releases.front()) oldest += " (the oldest that onnxlint knows)";
  return fmt::format("{}\n{}  Oldest {}: {}\n", printable(path), table_text(std::move(rows), "  "),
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
