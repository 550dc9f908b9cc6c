#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "linter/text/printable.h"
#include "reporters/manual/manual.h"
#include "reporters/sarif_strings.h"
#include "tests/reporters/sample_run.h"

namespace onnxlint::reporters {
namespace {

using nlohmann::json;

json sarif_run(std::string_view format, const Run& run) { return json::parse(render(format, run)).at("runs").at(0); }

json sarif_result(std::string_view format, const Finding& finding) {
  const std::vector<FileReport> files{{.path = "m.onnx", .findings = {finding}}};
  return sarif_run(format, {.files = files}).at("results").at(0);
}

json region_of(const json& result) {
  return result.at("locations").at(0).at("physicalLocation").value("region", json());
}

}  // namespace

TEST_CASE("JSON holds every part of a finding, and leaves out the empty ones") {
  const std::vector<FileReport> files{
      {.path = "a", .findings = {full_finding()}, .allowed = 3},
      {.path = "b", .complete = false, .findings = {bare_finding("r", Severity::error, "m")}}};
  const std::vector<std::string> failures{"cannot open \xff"};
  CHECK(json::parse(render("json", Run{.files = files, .failures = failures})) == json::parse(R"json({
    "version": 1,
    "files": [
      {"path": "a", "complete": true, "findings": [
        {"rule": "dead-node", "category": "waste", "severity": "warning", "message": "`y` reaches no output",
         "notes": ["`w` goes with it", "so does `b`"], "help": "remove it",
         "location": {"graph": "main", "node": "act", "op_type": "Relu", "value": "y", "byte_offset": 40,
                      "byte_length": 12},
         "subject": "y", "excerpt": "float[N,3] y = Relu(x)", "fingerprint": "9f2c41d07ab35e68"}]},
      {"path": "b", "complete": false, "findings": [
        {"rule": "r", "category": "waste", "severity": "error", "message": "m", "notes": [], "location": {},
         "fingerprint": "00000000000000ff"}]}],
    "failures": ["cannot open \\xff"],
    "summary": {"files": 2, "errors": 1, "warnings": 1, "notes": 0, "allowed": 3, "incomplete": 1}})json"));
  CHECK(json::parse(render("json", Run{})) ==
        json::parse(R"({"version": 1, "files": [], "summary": {"files": 0, "errors": 0, "warnings": 0, "notes": 0}})"));
}

TEST_CASE("each SARIF flavour has its own regions") {
  CHECK(region_of(sarif_result("sarif-strict", full_finding())) == json{{"byteOffset", 40}, {"byteLength", 12}});
  const json for_github = sarif_result("sarif", full_finding());
  CHECK(region_of(for_github) == json{{"startLine", 1}, {"startColumn", 1}, {"endLine", 1}, {"endColumn", 2}});
  CHECK(for_github.at("properties").at("byteOffset") == 40);

  Finding finding = bare_finding("r", Severity::note, "m");
  CHECK(region_of(sarif_result("sarif-strict", finding)).is_null());
  finding.location = {.line = 4, .column = 7};
  CHECK(region_of(sarif_result("sarif-strict", finding)) == json{{"startLine", 4}, {"startColumn", 7}});
  CHECK(region_of(sarif_result("sarif", finding)) ==
        json{{"startLine", 4}, {"startColumn", 7}, {"endLine", 4}, {"endColumn", 8}});
}

TEST_CASE("a SARIF result names its node in the message and as a logical location") {
  const json result = sarif_result("sarif", full_finding());
  CHECK(result.at("message").at("text") ==
        "`y` reaches no output\nat node `act` in graph `main`\nnote: `w` goes with it\nnote: so does `b`\n"
        "help: remove it");
  CHECK(result.at("locations").at(0).at("logicalLocations").at(0) ==
        json{{"name", "act"}, {"fullyQualifiedName", "main::act"}, {"kind", "node"}});
}

TEST_CASE("SARIF strings hold no accidental syntax") {
  CHECK(sarif_uri("./a/../my models//c:#1?%ü.onnx") == "my%20models/c%3A%231%3F%25%C3%BC.onnx");
  CHECK(sarif_uri("/data/a b") == "file:///data/a%20b");
  CHECK(sarif_message("{0} [N,3] [a](b)") == "{{0}} [N,3] [a]\\x28b)");
  CHECK(shortened("abcdef", 6) == "abcdef");
  CHECK(shortened("abüdefg", 6) == "ab...");
}

TEST_CASE("SARIF for GitHub keeps the worst results that fit") {
  std::vector<FileReport> files{{.path = "a"}, {.path = "b", .findings = {bare_finding("r", Severity::error, "m")}}};
  files[0].findings.assign(25'001, bare_finding("r", Severity::note, "m"));
  const json run = sarif_run("sarif", {.files = files});
  CHECK(run.at("results").size() == 25'000);
  CHECK(run.at("results").back().at("level") == "error");
  const json& invocation = run.at("invocations").at(0);
  CHECK(invocation.at("executionSuccessful") == true);
  CHECK(invocation.at("toolExecutionNotifications").dump().find("least severe 2 findings") != std::string::npos);
  CHECK(render("sarif-strict", files).find("toolExecutionNotifications") == std::string::npos);
}

TEST_CASE("SARIF reports an unfinished run as failed") {
  const std::vector<FileReport> files{{.path = "a b", .complete = false}};
  const json invocation = sarif_run("sarif", {.files = files}).at("invocations").at(0);
  CHECK(invocation.at("executionSuccessful") == false);
  const json& notification = invocation.at("toolExecutionNotifications").at(0);
  CHECK(notification.at("level") == "error");
  CHECK(notification.at("/locations/0/physicalLocation/artifactLocation/uri"_json_pointer) == "a%20b");
  CHECK(sarif_run("sarif", {}).at("invocations").at(0).at("executionSuccessful") == false);
}

TEST_CASE("a SARIF rule stays within GitHub's lengths, and a security rule has a score") {
  const std::string long_text(2000, 'x');
  const Rule rule{.id = "acme/bad-op",
                  .category = Category::security,
                  .severity = Severity::error,
                  .manual = {.summary = "Bad.", .why = long_text}};
  const std::vector<const Rule*> rules{&rule};
  const json described = sarif_run("sarif", {.rules = rules}).at("/tool/driver/rules/0"_json_pointer);
  CHECK(described.at("name") == "AcmeBadOp");
  CHECK(described.at("fullDescription").at("text").get<std::string>().size() == 1024);
  CHECK(described.at("help").at("markdown") == rule_markdown(rule));
  CHECK(described.at("properties").at("security-severity") == "8.0");
}

TEST_CASE("the rules as JSON keep the types of their options") {
  const Option<std::int64_t> limit{"limit", 4, "The most."};
  const Rule rule{.id = "r",
                  .category = Category::export_,
                  .severity = Severity::note,
                  .on_by_default = false,
                  .manual = {.summary = "S.", .why = "W.", .remedy = "R."},
                  .options = {&limit}};
  CHECK(json::parse(rule_json(std::vector{&rule})) == json::parse(R"([
    {"id": "r", "category": "export", "severity": "note", "default": false, "summary": "S.", "why": "W.",
     "remedy": "R.", "fixable": false, "stability": "stable",
     "options": [{"name": "limit", "default": 4, "help": "The most."}]}])"));
}

}  // namespace onnxlint::reporters
