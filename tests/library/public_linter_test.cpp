#include <onnxlint/linter.hpp>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <future>

#include "linter/platform/files.h"

namespace public_linter_test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Names = std::vector<std::string>;

const std::string examples = ONNXLINT_SOURCE_DIR "/examples/";
const std::string header = R"(<ir_version: 8, opset_import: ["" : 17]> )";
const std::string with_unused_input = header + "g (float[N] x, float[N] mask) => (float[N] y) { y = Relu(x) }";

std::string chain(int length) {
  std::string text = header + "g (float[N] v0) => (float[N] v" + std::to_string(length) + ") {\n";
  for (int at = 0; at < length; ++at) text += 'v' + std::to_string(at + 1) + " = Neg(v" + std::to_string(at) + ")\n";
  return text + '}';
}

Names rules_of(const onnxlint::Report& report) {
  Names rules;
  for (const onnxlint::Finding& finding : report.findings) rules.push_back(finding.rule);
  return rules;
}

TEST_CASE("a finding arrives whole") {
  const onnxlint::Linter linter({.in_process = GENERATE(false, true)});
  const onnxlint::Report report = linter.lint_bytes(with_unused_input, "m.onnxtxt");
  REQUIRE(rules_of(report) == Names{"unused-input"});
  const onnxlint::Finding& finding = report.findings.front();
  CHECK((report.complete && !report.passed && finding.fails));
  CHECK(finding.severity == onnxlint::Severity::warning);
  CHECK(finding.category == "interface");
  CHECK(finding.value == "mask");
  CHECK_THAT(finding.message, ContainsSubstring("`mask`"));
  CHECK_THAT(report.text, ContainsSubstring("\"fingerprint\": \"" + finding.fingerprint + '"'));
  CHECK(linter.lint(examples + "fusion/good.onnx").passed);
}

TEST_CASE("each option has its effect") {
  const auto lint = [](const onnxlint::Options& options) {
    return onnxlint::Linter(options).lint_bytes(with_unused_input, "m.onnxtxt");
  };
  CHECK(lint({.select = {"validity"}}).findings.empty());
  CHECK(lint({.ignore = {"unused-input"}}).findings.empty());
  CHECK(lint({.fail_on = "error"}).passed);
  CHECK(lint({.skip_weights = true}).not_checked.size() == 1);
  CHECK_THAT(lint({.format = "concise"}).text, ContainsSubstring("m.onnxtxt:1:57: warning: "));
  CHECK_THAT(lint({.config = examples + "upload_check/policy.toml"}).text, ContainsSubstring("policy.toml"));
  const std::string detector = examples + "detector/detector.onnx";
  CHECK(onnxlint::Linter().lint(detector).passed);
  CHECK_FALSE(onnxlint::Linter({.targets = {"ncnn"}}).lint(detector).passed);
  const auto plugin = std::filesystem::path(onnxlint::own_program()).parent_path() / "../plugins/npu.so";
  CHECK_THAT(lint({.plugins = {plugin.string()}, .format = "npu/csv"}).text, ContainsSubstring(",unused-input,"));
}

TEST_CASE("mistakes are errors that name their cause") {
  CHECK_THROWS_WITH(onnxlint::Linter({.select = {"unused-inptu"}}), ContainsSubstring("did you mean `unused-input`"));
  CHECK_THROWS_WITH(onnxlint::Linter({.ignore = {"all"}}), ContainsSubstring("no rule is left"));
  CHECK_THROWS_WITH(onnxlint::Linter({.plugins = {"absent.so"}}), ContainsSubstring("cannot load plugin"));
  CHECK_THROWS_WITH(onnxlint::Linter({.time_limit = -1}), ContainsSubstring("time-limit: expected a number"));
  CHECK_THROWS_WITH(onnxlint::Linter({.format = "jsno"}), ContainsSubstring("did you mean `json`"));
  CHECK_THROWS_AS(onnxlint::Linter({.config = "absent.toml"}), onnxlint::Error);
  const onnxlint::Linter linter;
  CHECK_THROWS_WITH(linter.lint("absent.onnx"), ContainsSubstring("absent.onnx"));
  CHECK_THROWS_WITH(linter.lint(examples + "fusion/good.onnx" + '\0' + ".txt"), ContainsSubstring("zero byte"));
  CHECK(rules_of(linter.lint_bytes({}, "empty.onnx")) == Names{"unreadable-model"});
}

TEST_CASE("a model that reaches a limit does not pass") {
  const onnxlint::Linter linter({.fail_on = "never", .time_limit = 0.001});
  const onnxlint::Report report = linter.lint_bytes(chain(200'000), "chain.onnxtxt");
  CHECK(rules_of(report) == Names{"incomplete-analysis"});
  CHECK_FALSE((report.complete || report.passed));
}

TEST_CASE("threads share a Linter, and a Stop cancels only the calls that have it") {
  const onnxlint::Linter linter({.in_process = GENERATE(false, true)});
  const onnxlint::Stop stop;
  stop.request();
  std::vector<std::future<onnxlint::Report>> calls(4);
  for (auto& call : calls) {
    call = std::async(std::launch::async, [&] { return linter.lint_bytes(with_unused_input, "m.onnxtxt"); });
  }
  CHECK_THROWS_AS(linter.lint_bytes(chain(10), "m.onnxtxt", {}, stop), onnxlint::Cancelled);
  for (auto& call : calls) CHECK(rules_of(call.get()) == Names{"unused-input"});
}

}  // namespace
}  // namespace public_linter_test
