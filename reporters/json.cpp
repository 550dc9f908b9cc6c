#include <nlohmann/json.hpp>

#include "linter/text/characters.h"
#include "linter/text/json_writer.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "reporters/formats.h"
#include "reporters/inventory.h"
#include "reporters/tally.h"

namespace onnxlint::reporters {
namespace {

void write_location(JsonWriter& json, const Location& at) {
  json.object([&] {
    json.optional("graph", at.graph);
    json.optional("node", at.node);
    json.optional("op_type", at.op_type);
    json.optional("value", at.value);
    json.optional("module", at.module);
    if (at.byte_offset) json.key("byte_offset").number(*at.byte_offset);
    if (at.byte_offset && at.byte_length > 0) json.key("byte_length").number(at.byte_length);
    if (at.line > 0) json.key("line").number(at.line);
    if (at.line > 0 && at.column > 0) json.key("column").number(at.column);
  });
}

void write_source(JsonWriter& json, const Source& source) {
  json.object([&] {
    json.key("path").literal(path_literal(source.path));
    json.key("line").number(source.line);
    if (source.column > 0) json.key("column").number(source.column);
    json.optional("function", source.function);
    json.optional("code", source.code);
    json.key("in_workspace").boolean(source.in_workspace);
    if (source.has_changed) json.key("changed").boolean(true);
  });
}

void write_files(JsonWriter& json, const Run& run) {
  json.objects(Layout::lines, run.files, [&](const FileReport& file) {
    json.key("path").literal(path_literal(file.path));
    json.key("complete").boolean(file.complete);
    if (!file.skipped.empty()) {
      json.key("skipped").strings(skipped_checks(file), printable);
      json.key("not_checked").strings(file.skipped, [](const Omission& omission) { return printable(omission.words); });
    }
    if (file.baselined > 0) json.key("baselined").number(file.baselined);
    if (!file.fixed.empty()) {
      json.key("fixed").objects(Layout::lines, file.fixed, [&](const AppliedFix& applied) {
        json.key("rule").string(applied.rule);
        write_fix_members(json, applied.fix);
      });
    }
    write_findings(json.key("findings"), file.findings);
    if (run.is_audit && file.inventory) write_inventory(json.key("inventory"), *file.inventory);
  });
}

void write_summary(JsonWriter& json, const Tally& total) {
  json.object([&] {
    json.key("files").number(total.files);
    json.key("errors").number(total.errors);
    json.key("warnings").number(total.warnings);
    json.key("notes").number(total.notes);
    if (total.allowed > 0) json.key("allowed").number(total.allowed);
    if (total.baselined > 0) json.key("baselined").number(total.baselined);
    if (total.fixable > 0) json.key("fixable").number(total.fixable);
    if (total.unsafely_fixable > 0) json.key("unsafely_fixable").number(total.unsafely_fixable);
    if (total.fixed > 0) json.key("fixed").number(total.fixed);
    if (total.unchanged) json.key("unchanged").number(*total.unchanged);
    if (total.incomplete_files > 0) json.key("incomplete").number(total.incomplete_files);
  });
}

}  // namespace

// Scripts open the path, so it keeps its value; JSON's own escapes make it safe in a log.
std::string path_literal(const std::string& path) {
  if (printable(path) == path) return nlohmann::json(path).dump();
  if (!is_utf8(path)) return nlohmann::json(printable(path)).dump();  // JSON can hold nothing else.
  return replaced(nlohmann::json(path).dump(-1, ' ', /*ensure_ascii=*/true), {{"[", "\\u005b"}});
}

void write_fix_members(JsonWriter& json, const Fix& fix) {
  json.key("safety").string(fix.is_safe ? "safe" : "unsafe");
  json.key("title").string(fix.title);
}

void write_findings(JsonWriter& json, const std::vector<Finding>& findings) {
  json.objects(Layout::lines, findings, [&](const Finding& finding) {
    json.key("rule").string(finding.rule);
    json.key("category").string(finding.category);
    json.key("severity").string(in_words(finding.severity));
    json.key("message").string(finding.message);
    json.key("notes").strings(finding.notes);
    json.optional("help", finding.help);
    write_location(json.key("location"), finding.location);
    if (finding.source) write_source(json.key("source"), *finding.source);
    if (finding.fix) json.key("fix").object([&] { write_fix_members(json, *finding.fix); });
    json.optional("subject", finding.subject);
    json.optional("excerpt", finding.excerpt);
    json.key("fingerprint").string(finding.fingerprint);
  });
}

std::string render_json(const Run& run) {
  const Tally total = tally(run);
  return json_document([&](JsonWriter& json) {
    if (!run.config.empty()) json.key("config").literal(path_literal(std::string(run.config)));
    if (!total.rules_off.empty()) json.key("rules_off").strings(total.rules_off, printable);
    write_files(json.key("files"), run);
    if (!run.failures.empty()) json.key("failures").strings(run.failures, printable, Layout::lines);
    write_summary(json.key("summary"), total);
  });
}

}  // namespace onnxlint::reporters
