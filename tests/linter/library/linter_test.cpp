#include "linter/library/linter.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <filesystem>
#include <fstream>
#include <future>
#include <thread>

#include "linter/load/tensor_stream.h"
#include "linter/platform/files.h"
#include "linter/run/check_files.h"
#include "linter/structure/data_files.h"
#include "linter/text/user_error.h"
#include "linter/weights/tap.h"
#include "linter/weights/weights.h"
#include "rules/registry.h"
#include "tests/linter/load/wire_bytes.h"

namespace onnxlint::linter_test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using Start = Workers::Start;

class Folder {
 public:
  Folder() = default;
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { fs::remove_all(path); }

  std::string write(const std::string& name, std::string_view content) const {  // NOLINT(modernize-use-nodiscard)
    std::ofstream(path / name) << content;
    return path / name;
  }

  const fs::path path = fs::canonical(make_temporary_folder());
};

std::string built_plugin(const std::string& name) {
  return fs::path(own_program()).parent_path() / "../plugins" / name;
}

std::string model_with_input(std::string_view unused) {
  return fmt::format(
      R"(<ir_version: 8, opset_import: ["" : 17]> g (float[N] x, float[N] {}) => (float[N] y) {{ y = Relu(x) }})",
      unused);
}

// Each node lacks its input, which only the plugin that declares its domain can tell.
constexpr std::string_view model_of_two_domains =
    R"(<ir_version: 8, opset_import: ["" : 17, "com.example.npu" : 1, "whole" : 1]>
g (float[N] x) => (float[N] pooled, float[N] repeated) {
  pooled = com.example.npu.TilePool()
  repeated = whole.Repeat<times = 2>()
})";

Names of_findings(const FileReport& report, std::string Finding::* part) {
  Names names;
  for (const Finding& finding : report.findings) names.push_back(finding.*part);
  return names;
}

std::string in_full(const FileReport& report) {
  std::string text;
  for (const Finding& finding : report.findings) {
    text += fmt::format("{} {} {} {} {}\n", finding.rule, finding.message, separated(finding.notes, "|"), finding.help,
                        finding.fingerprint);
  }
  return text;
}

// A program whose one rule finds nothing. On a model with an input `stall`, it leaves a mark and never answers.
std::string write_stalling_plugin(const Folder& folder) {
  const std::string path = folder.write("rules", R"(#!/bin/sh
echo '{"type": "rules", "protocol": 1, "rules": [{"id": "acme/rule", "summary": "S."}]}' >&3
while read -r line <&3; do
  case $line in
    *'"stall"'*) touch "$0.stalled"; sleep 600;;
    *'"check"'*) echo '{"type": "done"}' >&3;;
  esac
done
)");
  fs::permissions(path, fs::perms::owner_all);
  return path;
}

TEST_CASE("a Linter gives a path and its bytes the same findings") {
  const Folder folder;
  const Linter linter({.isolated = true, .workers = {.start = GENERATE(Start::none, Start::fork, Start::spawn)}});
  const std::string path = folder.write("m.onnxtxt", model_with_input("mask"));
  const FileReport report = linter.lint(path);
  CHECK(report.path == path);
  CHECK(report.complete);
  CHECK(of_findings(report, &Finding::rule) == Names{"unused-input"});
  CHECK(in_full(linter.lint_bytes(model_with_input("mask"), path)) == in_full(report));

  CHECK(of_findings(linter.lint_bytes("<html>", "page.onnx"), &Finding::rule) == Names{"unreadable-model"});
  CHECK_THROWS_AS(linter.lint(folder.path / "absent.onnx"), UserError);
}

TEST_CASE("bytes have external data only in the folder that is named") {
  const Folder folder;
  folder.write("w.bin", std::string("\0\0\xC0\x7F", 4));  // A NaN.
  const std::string model = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N] x) => (float[N] y) <float[1] w = ["location": "w.bin"]> { y = Add(x, w) })";
  const Linter linter({.isolated = true});
  const std::string path = folder.path / "m.onnxtxt";
  CHECK_FALSE(linter.lint_bytes(model, path).complete);
  const FileReport report = linter.lint_bytes(model, path, folder.path);
  CHECK(report.complete);
  CHECK(of_findings(report, &Finding::category) == Names{"numerics"});
}

TEST_CASE("Linters with different configurations stand side by side") {
  const Folder folder;
  const Linter strict({.config_file = folder.write("strict.toml", "[rules.unused-input]\nseverity = 'error'")});
  const Linter lenient(
      {.config_file = folder.write("lenient.toml", "[[allow]]\nrule = 'unused-input'\nreason = 'old clients'")});
  const std::string path = folder.write("m.onnxtxt", model_with_input("mask"));
  CHECK(strict.lint(path).findings.at(0).severity == Severity::error);
  CHECK(lenient.lint(path).findings.empty());
  CHECK(lenient.lint(path).allowed == 1);
  CHECK_THROWS_AS(Linter({.isolated = true, .select = {"no-such-rule"}}), UserError);
}

TEST_CASE("a Linter knows the domains of its own plugins only") {
  const auto with = [](Names plugins) {
    return Linter({.isolated = true, .plugins = std::move(plugins), .select = {"validity"}});
  };
  const Linter npu = with({built_plugin("npu.so")});
  const Linter survey = with({built_plugin("survey.so")});
  const Linter both = with({built_plugin("npu.so"), built_plugin("survey.so")});
  const Linter plain = with({});
  const auto faulty_nodes = [](const Linter& linter) {
    CHECK(linter.failures().empty());
    return of_findings(linter.lint_bytes(model_of_two_domains, "m.onnxtxt"), &Finding::subject);
  };
  CHECK(faulty_nodes(npu) == Names{"pooled"});
  CHECK(faulty_nodes(survey) == Names{"repeated"});
  CHECK(faulty_nodes(both) == Names{"pooled", "repeated"});
  CHECK(faulty_nodes(plain).empty());
}

TEST_CASE("a spawned worker keeps to the files as its parent read them") {
  const Folder folder;
  folder.write("npu.toml", "format = 1\nname = 'npu'\ntitle = 'NPU'\nsource = 'Its manual'\n[operators]\nAdd = true");
  const std::string config = folder.write("c.toml", "targets = ['npu.toml']\nselect = ['target']");
  const Linter linter({.config_file = config, .workers = {.start = Start::spawn}});
  fs::remove(config);
  fs::remove(folder.path / "npu.toml");
  CHECK(of_findings(linter.lint_bytes(model_with_input("mask"), "m.onnxtxt"), &Finding::rule) ==
        Names{"unsupported-operator"});
}

TEST_CASE("many threads get the findings that one does") {
  const Folder folder;
  Names paths{folder.write("domains.onnxtxt", model_of_two_domains)};
  for (const auto& rule : fs::directory_iterator(ONNXLINT_SOURCE_DIR "/tests/rules")) {
    if (rule.is_directory()) paths.push_back(fs::directory_iterator(rule)->path());
  }
  std::erase_if(paths, [](const std::string& path) { return !fs::is_regular_file(path); });
  REQUIRE(paths.size() > 40);

  const Linter linter({.isolated = true,
                       .plugins = {built_plugin("npu.so"), write_stalling_plugin(folder)},
                       .select = {"all"},
                       .targets = {"onnxruntime"}});
  REQUIRE(linter.failures().empty());
  const auto lint_all = [&] {
    Names reports;
    for (const std::string& path : paths) reports.push_back(in_full(linter.lint(path)));
    return reports;
  };
  // The threads go first, so that they meet in whatever is built on first use.
  std::array<std::future<Names>, 6> threads;
  for (auto& thread : threads) thread = std::async(std::launch::async, lint_all);
  for (const auto& thread : threads) thread.wait();
  const Names expected = lint_all();
  CHECK(std::ranges::count(expected, "") < 10);
  for (auto& thread : threads) CHECK(thread.get() == expected);
}

TEST_CASE("a call that is cancelled ends, and the Linter goes on") {
  const Folder folder;
  const std::string plugin = write_stalling_plugin(folder);
  const Linter linter({.isolated = true,
                       .plugins = {plugin},
                       .time_limit = 0,
                       .workers = {.start = GENERATE(Start::none, Start::spawn)}});
  std::stop_source source;
  auto stalled = std::async(std::launch::async, [&] {
    return linter.lint_bytes(model_with_input("stall"), "m.onnxtxt", {}, {source.get_token()});
  });
  while (!fs::exists(plugin + ".stalled"))
    REQUIRE(stalled.wait_for(std::chrono::milliseconds(5)) == std::future_status::timeout);
  const auto rules_found = [&] {
    return of_findings(linter.lint_bytes(model_with_input("mask"), "m.onnxtxt"), &Finding::rule);
  };
  CHECK(rules_found() == Names{"unused-input"});
  source.request_stop();
  CHECK_THROWS_AS(stalled.get(), Cancelled);
  CHECK(rules_found() == Names{"unused-input"});
  CHECK_THROWS_AS(linter.lint_bytes(model_with_input("mask"), "m.onnxtxt", {}, {source.get_token()}), Cancelled);
}

TEST_CASE("cancelled inference stops at the next node") {
  std::stop_source source;
  int inferred = 0;
  CustomOperator step;
  step.name = "Step";
  step.since = 1;
  step.outputs = {.list = {{.name = "Y"}}, .at_least = 1, .at_most = 1};
  step.infer = [&](Call&) {
    if (++inferred == 2) source.request_stop();
  };
  RunSetup run{.catalogue = {rules::all(), &rules::unreadable_model::rule, &rules::incomplete_analysis::rule}};
  run.domains.add({.name = "own", .version = 1, .operators = {step}});
  const Input input{.spool = make_memory_file(R"(<ir_version: 8, opset_import: ["own" : 1]>
g () => () { a = own.Step() b = own.Step() c = own.Step() d = own.Step() })")};
  CHECK_THROWS_AS(check_files({&input, 1}, run, check_job, {source.get_token()}), Cancelled);
  CHECK(inferred == 2);
}

TEST_CASE("a cancelled weights pass stops within a chunk on each thread") {
  using namespace wire_bytes;
  constexpr std::uint64_t size = 32 << 20;
  const auto model = must_load(
      model_of(field(5, number(1, size / 4) + number(2, 1) + field(8, "w") + field(9, std::string(size, '\0')))));
  Progress progress{.threads = GENERATE(1U, 4U)};
  attach(*model, nullptr, &progress);
  Analyses analyses(*model);
  analyses.get<DataFiles>();
  analyses.get<WeightTap>();
  progress.is_cancelled = true;
  CHECK_THROWS_AS(Weights(analyses), Cancelled);
  CHECK(progress.reading->total == size);
  CHECK(progress.reading->done > 0);
  CHECK(progress.reading->done <= progress.threads * chunk_size);
}

}  // namespace
}  // namespace onnxlint::linter_test
