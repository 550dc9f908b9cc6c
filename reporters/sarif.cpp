// SARIF 2.1.0 in two flavours. The standard forbids a line number in a binary file; GitHub shows nothing without one.

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <unordered_map>

#include "linter/model/wording.h"
#include "linter/text/json_writer.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "reporters/finding_wording.h"
#include "reporters/formats.h"
#include "reporters/manual/manual.h"
#include "reporters/sarif_strings.h"
#include "reporters/tally.h"

namespace onnxlint::reporters {
namespace {

enum class Flavour : std::uint8_t { github, strict };

constexpr std::string_view schema_uri =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
constexpr std::string_view base_id = "%SRCROOT%";

// GitHub refuses an upload that goes beyond these.
constexpr std::uint64_t most_results = 25'000;
constexpr std::size_t longest_description = 1024;
constexpr std::size_t longest_rule_name = 255;

void write_text(JsonWriter& json, std::string_view text) {
  json.object([&] { json.key("text").string(text); });
}

std::string pascal_case(std::string_view id) {
  std::string name;
  bool starts_word = true;
  for (const char byte : id) {
    const auto letter = static_cast<unsigned char>(byte);
    const bool in_word = std::isalnum(letter) != 0;
    if (in_word) name += starts_word ? static_cast<char>(std::toupper(letter)) : byte;
    starts_word = !in_word;
  }
  return name;
}

void write_rule_properties(JsonWriter& json, const Rule& rule) {
  // GitHub's bands low, medium and high.
  static constexpr std::array security_scores{"2.0", "5.0", "8.0"};
  json.object([&] {
    json.key("tags").array([&] { json.string(in_words(rule.category)); });
    json.key("precision").string(rule.severity == Severity::error ? "very-high" : "high");
    if (rule.category == Category::security) {
      json.key("security-severity").string(security_scores.at(static_cast<std::size_t>(rule.severity)));
    }
  });
}

void write_rule(JsonWriter& json, const Rule& rule) {
  std::string description(rule.manual.summary);
  if (!rule.manual.why.empty()) description.append(" ").append(lines_of(rule.manual.why).front());
  json.object([&] {
    json.key("id").string(rule.id);
    json.key("name").string(shortened(pascal_case(rule.id), longest_rule_name));
    write_text(json.key("shortDescription"), shortened(rule.manual.summary, longest_description));
    write_text(json.key("fullDescription"), shortened(description, longest_description));
    json.key("help").object([&] {
      json.key("text").string(rule_text(rule));
      json.key("markdown").string(rule_markdown(rule));
    });
    json.key("defaultConfiguration").object([&] {
      json.key("enabled").boolean(rule.is_default());
      json.key("level").string(in_words(rule.severity));
    });
    write_rule_properties(json.key("properties"), rule);
  });
}

void write_driver(JsonWriter& json, const Run& run) {
  json.object([&] {
    json.key("name").string("onnxlint");
    json.key("version").string(ONNXLINT_VERSION);
    json.key("semanticVersion").string(ONNXLINT_VERSION);
    json.key("rules").array(Layout::lines, [&] {
      for (const Rule* rule : run.rules) write_rule(json, *rule);
    });
  });
}

void write_artifact_location(JsonWriter& json, std::string_view uri) {
  json.object([&] {
    json.key("uri").string(uri);
    if (!uri.starts_with("file:")) json.key("uriBaseId").string(base_id);
  });
}

void write_byte_range(JsonWriter& json, const Location& at) {
  if (!at.byte_offset) return;
  json.key("byteOffset").number(*at.byte_offset);
  if (at.byte_length > 0) json.key("byteLength").number(at.byte_length);
}

void write_line_range(JsonWriter& json, const Location& at, Flavour flavour) {
  const std::uint32_t line = std::max(at.line, 1U);
  const std::uint32_t column = std::max(at.column, 1U);
  json.key("startLine").number(line);
  json.key("startColumn").number(column);
  if (flavour == Flavour::github) {
    json.key("endLine").number(line);
    json.key("endColumn").number(column + 1);
  }
}

void write_logical_locations(JsonWriter& json, const Location& at) {
  const auto write = [&](std::string_view kind, const std::string& name, const std::string& scope) {
    if (name.empty()) return;
    json.object([&] {
      json.key("name").string(name);
      json.key("fullyQualifiedName").string(scope.empty() ? name : scope + "::" + name);
      json.key("kind").string(kind);
    });
  };
  json.array([&] {
    write("node", at.node, at.graph);
    write("value", at.value, at.graph);
    if (at.node.empty() && at.value.empty()) write("graph", at.graph, "");
  });
}

void write_location_members(JsonWriter& json, std::string_view uri, const Location& at, Flavour flavour) {
  json.key("physicalLocation").object([&] {
    write_artifact_location(json.key("artifactLocation"), uri);
    if (flavour == Flavour::github || at.line > 0) {
      json.key("region").object([&] { write_line_range(json, at, flavour); });
    } else if (at.byte_offset) {
      json.key("region").object([&] { write_byte_range(json, at); });
    }
  });
  if (!at.graph.empty()) write_logical_locations(json.key("logicalLocations"), at);
}

void write_only_location(JsonWriter& json, std::string_view uri, const Location& at, Flavour flavour) {
  json.key("locations").array([&] { json.object([&] { write_location_members(json, uri, at, flavour); }); });
}

// The line of Python if there is one, and then the model as a related location.
void write_locations(JsonWriter& json, const Finding& finding, std::string_view uri, Flavour flavour) {
  if (!points_at_source(finding)) {
    write_only_location(json, uri, finding.location, flavour);
    return;
  }
  const Source& source = *finding.source;
  write_only_location(json, sarif_uri(source.path), {.line = source.line, .column = source.column}, flavour);
  json.key("relatedLocations").array([&] {
    json.object([&] {
      json.key("id").number(1);
      write_location_members(json, uri, finding.location, flavour);
      write_text(json.key("message"), sarif_message(place_in_model(finding)));
    });
  });
}

using RuleIndices = std::unordered_map<std::string_view, std::size_t>;

void write_result(JsonWriter& json, const Finding& finding, const FileReport& file, std::string_view uri,
                  const RuleIndices& indices, Flavour flavour) {
  json.object([&] {
    json.key("ruleId").string(finding.rule);
    if (const auto index = indices.find(finding.rule); index != indices.end()) {
      json.key("ruleIndex").number(index->second);
    }
    json.key("level").string(in_words(finding.severity));
    // GitHub shows neither logical locations nor properties, so the message carries all that a reader needs.
    write_text(json.key("message"), sarif_message(full_message(finding, file.path)));
    write_locations(json, finding, uri, flavour);
    // The only key that GitHub reads. Left to itself it would hash line 1, which all findings in a binary model share.
    json.key("partialFingerprints").object([&] { json.key("primaryLocationLineHash").string(finding.fingerprint); });
    json.key("properties").object([&] {
      if (flavour == Flavour::github) write_byte_range(json, finding.location);
      json.optional("excerpt", finding.excerpt);
      if (finding.fix) json.key("fix").object([&] { write_fix_members(json, *finding.fix); });
    });
  });
}

// How many findings of each severity the report has room for; the worst are served first.
using Quota = std::array<std::uint64_t, 3>;

Quota share_out(std::uint64_t room, const Tally& total) {
  const std::uint64_t errors = std::min(total.errors, room);
  const std::uint64_t warnings = std::min(total.warnings, room - errors);
  return {room - errors - warnings, warnings, errors};
}

void write_invocation(JsonWriter& json, const Run& run, const Tally& total, std::uint64_t left_out) {
  const auto notify = [&](Severity level, std::string_view text, const FileReport* file = nullptr) {
    json.object([&] {
      json.key("level").string(in_words(level));
      write_text(json.key("message"), sarif_message(printable(text)));
      if (file) write_only_location(json, sarif_uri(file->path), {}, Flavour::strict);
    });
  };
  json.key("executionSuccessful").boolean(total.complete);
  if (total.complete && total.skipped.empty() && total.baselined == 0 && left_out == 0 && total.config.empty()) return;
  json.key("toolExecutionNotifications").array(Layout::lines, [&] {
    for (const std::string& error : run_errors(run)) notify(Severity::error, error);
    for (const FileReport& file : run.files) {
      if (!file.complete) notify(Severity::error, quote(file.path) + " was not fully checked", &file);
    }
    for (const std::string& omission : total.omissions()) notify(Severity::note, omission);
    if (!total.config.empty()) notify(Severity::note, total.config_remark());
    if (total.baselined > 0) notify(Severity::note, baseline_remark(total.baselined));
    if (left_out > 0) {
      notify(Severity::warning, fmt::format("GitHub accepts {} results, so this report leaves out the least severe {}; "
                                            "`--format sarif-strict` keeps them all",
                                            most_results, count_of(left_out, "finding")));
    }
  });
}

void write_artifacts(JsonWriter& json, const Run& run) {
  std::map<std::string, std::string_view> roles;  // The schema forbids repeats.
  if (!run.config.empty()) roles.emplace(sarif_uri(run.config), "userSpecifiedConfiguration");
  for (const FileReport& file : run.files) {
    roles.emplace(sarif_uri(file.path), file.is_model ? "analysisTarget" : "userSpecifiedConfiguration");
    for (const Finding& finding : file.findings) {
      if (points_at_source(finding)) roles.emplace(sarif_uri(finding.source->path), "resultFile");
    }
  }
  json.objects(Layout::lines, roles, [&](const auto& artifact) {
    write_artifact_location(json.key("location"), artifact.first);
    json.key("roles").array([&] { json.string(artifact.second); });
  });
}

void write_results(JsonWriter& json, const Run& run, Quota quota, Flavour flavour) {
  RuleIndices indices;
  for (std::size_t i = 0; i < run.rules.size(); ++i) indices.emplace(run.rules[i]->id, i);
  json.array(Layout::lines, [&] {
    for (const FileReport& file : run.files) {
      const std::string uri = sarif_uri(file.path);
      for (const Finding& finding : file.findings) {
        std::uint64_t& room = quota.at(static_cast<std::size_t>(finding.severity));
        if (room == 0) continue;
        --room;
        write_result(json, finding, file, uri, indices, flavour);
      }
    }
  });
}

void write_run(JsonWriter& json, const Run& run, Flavour flavour) {
  const Tally total = tally(run);
  const std::uint64_t findings = total.errors + total.warnings + total.notes;
  const std::uint64_t kept = flavour == Flavour::github ? std::min(findings, most_results) : findings;
  json.object(Layout::lines, [&] {
    json.key("tool").object([&] { write_driver(json.key("driver"), run); });
    json.key("invocations").array([&] { json.object([&] { write_invocation(json, run, total, findings - kept); }); });
    // The base has no `uri`, so that the report is the same on every machine.
    json.key("originalUriBaseIds").object([&] {
      json.key(base_id).object([&] { write_text(json.key("description"), "The directory in which onnxlint ran."); });
    });
    json.key("columnKind").string("unicodeCodePoints");
    write_artifacts(json.key("artifacts"), run);
    write_results(json.key("results"), run, share_out(kept, total), flavour);
  });
}

std::string render(const Run& run, Flavour flavour) {
  JsonWriter json;
  json.object(Layout::lines, [&] {
    json.key("$schema").string(schema_uri);
    json.key("version").string("2.1.0");
    json.key("runs").array([&] { write_run(json, run, flavour); });
  });
  return std::move(json).finish();
}

}  // namespace

std::string render_sarif(const Run& run) { return render(run, Flavour::github); }
std::string render_strict_sarif(const Run& run) { return render(run, Flavour::strict); }

}  // namespace onnxlint::reporters
