#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <filesystem>
#include <map>

#include "linter/fixture/fixture.h"
#include "linter/platform/byte_source.h"
#include "linter/text/formatting.h"
#include "rules/registry.h"

namespace onnxlint {
namespace {

namespace fs = std::filesystem;

const fs::path fixtures_root = fs::path(ONNXLINT_SOURCE_DIR) / "tests" / "rules";

// The rules that no model can trigger by its content, and why.
const std::map<std::string_view, std::string_view> exempt{
    {"incomplete-analysis", "it takes a worker process that dies"},
    {"breaking-change", "it takes two models"},
    {"unused-allow", "it is about the configuration"},
    {"unmatched-model", "it is about the configuration"},
};

std::vector<fs::path> fixtures_of(const Rule& rule) {
  std::vector<fs::path> paths;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(fixtures_root / rule.id, no_folder)) {
    if (entry.path().extension() == ".onnxtxt" || entry.path().extension() == ".txtpb") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

TEST_CASE("every rule fires on its fixtures, and stays quiet on their near misses", "[fixtures]") {
  for (const Rule* rule : rules::all()) {
    if (exempt.contains(rule->id)) continue;
    DYNAMIC_SECTION(rule->id) {
      int expectations = 0;
      int near_misses = 0;
      for (const fs::path& path : fixtures_of(*rule)) {
        const std::shared_ptr<ByteSource> bytes = ByteSource::open(path);
        const FixtureResult result = run_fixture(*rule, bytes->read(0, bytes->size()), path.parent_path());
        if (!result.failures.empty())
          FAIL_CHECK(fmt::format("{}\n{}", path.string(), separated(result.failures, "\n")));
        expectations += result.expectations;
        near_misses += result.near_misses;
      }
      INFO("tests/rules/" << rule->id << " needs an `# expect:` and a `# quiet:` comment");
      CHECK(expectations > 0);
      CHECK(near_misses > 0);
    }
  }
}

TEST_CASE("every rule has a manual, whose example makes it fire", "[fixtures]") {
  for (const Rule* rule : rules::all()) {
    DYNAMIC_SECTION(rule->id) {
      CHECK(rule->manual.summary.ends_with('.'));
      CHECK_FALSE(rule->manual.why.empty());
      CHECK_FALSE(rule->manual.remedy.empty());
      for (const OptionSpec* option : rule->options) CHECK_FALSE(option->help.empty());
      if (exempt.contains(rule->id)) continue;
      REQUIRE_FALSE(rule->manual.example.empty());
      const FixtureResult result = run_fixture(*rule, rule->manual.example, fixtures_root / rule->id);
      INFO(separated(result.failures, "\n"));
      CHECK_FALSE(result.findings.empty());
    }
  }
}

TEST_CASE("every folder of fixtures belongs to a rule", "[fixtures]") {
  for (const fs::directory_entry& entry : fs::directory_iterator(fixtures_root)) {
    const std::string name = entry.path().filename();
    if (!entry.is_directory() || name == "__pycache__") continue;
    INFO(name);
    CHECK(std::ranges::find(rules::all(), name, &Rule::id) != rules::all().end());
  }
}

}  // namespace onnxlint
