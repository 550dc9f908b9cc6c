#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/commands.h"
#include "cli/jobs.h"
#include "cli/model_options.h"
#include "linter/engine/plugin_failure.h"
#include "linter/fixture/fixture.h"
#include "linter/fixture/fixture_fixes.h"
#include "linter/model/wording.h"
#include "linter/platform/byte_source.h"
#include "linter/platform/path.h"
#include "linter/project/input.h"
#include "linter/run/unchecked.h"
#include "linter/text/printable.h"
#include "linter/text/spelling.h"
#include "linter/text/user_error.h"
#include "reporters/painter.h"

namespace onnxlint::cli {
namespace {

constexpr std::string_view test_footer = R"(A PATH is a fixture, or a folder to search for *.onnxtxt and *.txtpb files.
A fixture is a text model in a folder that is named after its rule, such as
tests/acme/no-grouped-conv/. Its comments say what that rule must find:

  # expect: TEXT           a finding points at this line, and mentions TEXT
  # expect note: TEXT      the same, at a severity other than the rule's own
  # quiet: WHY             a near miss; any finding not expected fails
  # option: NAME = VALUE   sets one of the rule's options
  # target: NAME           as --target
  # inputs: a = TYPE, b    the contract; likewise outputs

Beside NAME.onnxtxt, NAME.fixed.onnxtxt is the model that the fixes must give.

Exit codes:
  0  every fixture holds
  1  a fixture does not
  2  bad usage, no fixture found, or a plugin that failed)";

struct Fixture {
  std::string path;
  std::string rule;
};

struct Verdict {
  bool finished = true;
  std::vector<std::string> failures;
};

std::vector<fs::path> find_fixtures(const std::string& operand) {
  std::vector<fs::path> paths;
  try {
    if (!fs::is_directory(operand)) {
      ByteSource::open(operand);
      return {operand};
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(operand)) {
      const std::string& path = entry.path().native();
      if (has_extension(path, ".onnxtxt") || has_extension(path, ".txtpb")) paths.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    throw UserError(cannot_read(operand, error.code().message()));
  } catch (const IoError& error) {
    throw UserError(cannot_read(operand, error.what()));
  }
  std::set<fs::path> expected_models;
  for (const fs::path& path : paths) expected_models.insert(expected_model_path(path.string()));
  std::erase_if(paths, [&](const fs::path& path) { return expected_models.contains(path); });
  if (paths.empty()) throw UserError(fmt::format("found no `*.onnxtxt` or `*.txtpb` fixture in `{}`", operand));
  std::ranges::sort(paths);
  return paths;
}

// The rule whose id the path ends in. The vendor may be left out where that is not ambiguous.
const Rule* rule_named_by(const fs::path& path, std::span<const Rule* const> rules) {
  const std::string name = path.filename();
  for (const std::string& id : {fmt::format("{}/{}", path.parent_path().filename().native(), name), name}) {
    if (const auto found = std::ranges::find(rules, id, &Rule::id); found != rules.end()) return *found;
  }
  const auto has_name = [&](const Rule* rule) { return rule->id.ends_with('/' + name); };
  return std::ranges::count_if(rules, has_name) == 1 ? *std::ranges::find_if(rules, has_name) : nullptr;
}

const Rule& rule_of(const fs::path& fixture, std::span<const Rule* const> rules) {
  const fs::path absolute = fs::absolute(fixture).lexically_normal();
  const fs::path folder = absolute.parent_path();
  for (const fs::path& named : {folder, folder / absolute.stem()}) {
    if (const Rule* rule = rule_named_by(named, rules)) return *rule;
  }
  std::vector<std::string_view> names;
  for (const Rule* rule : rules) names.push_back(rule->id.substr(rule->id.find('/') + 1));
  const UserError unknown =
      unknown_name("rule", folder.filename().native(), names,
                   "name a fixture's folder after its rule, and load the rule's plugin with `--plugin`");
  throw UserError(fmt::format("{}: {}", fixture.native(), unknown.what()));
}

std::string culprit(const Rule& rule) {
  return rule.plugin.empty() ? quote(rule.id) : fmt::format("{} of plugin {}", quote(rule.id), quote(rule.plugin));
}

std::string text_of_file(const std::string& path) {
  const std::shared_ptr<ByteSource> bytes = ByteSource::open(path);
  return std::string(bytes->read(0, bytes->size()));
}

Verdict judge_fixture(const Fixture& fixture, const Task& task) {
  const Rule& rule = task.run.catalogue.find(fixture.rule);
  try {
    const std::string text = text_of_file(fixture.path);
    const fs::path parent = fs::path(fixture.path).parent_path();
    const std::string folder = parent.empty() ? "." : parent.string();
    FixtureResult result = run_fixture(rule, text, folder, &task.run.domains, &task.progress);
    const std::string fixed = expected_model_path(fixture.path);
    const std::optional<std::string> expected = fs::exists(fixed) ? std::optional(text_of_file(fixed)) : std::nullopt;
    if (result.failures.empty() && (expected || !rule.plugin.empty())) {
      result.failures = check_fixes(rule, text, expected, folder, task.run.catalogue, task.run.domains, task.progress);
    }
    const auto stopped = std::ranges::find_if(result.findings, marks_incomplete);
    if (stopped == result.findings.end()) return {.failures = std::move(result.failures)};
    stopped->notes.insert(stopped->notes.begin(), stopped->message);
    return {false, stopped->notes};
  } catch (const IoError& error) {
    return {false, {cannot_read(fixture.path, error.what())}};
  } catch (const std::exception& error) {
    return {false, {fmt::format("{} failed: {}", culprit(rule), error.what())}};
  }
}

using FixtureJob = Job<Fixture, Verdict>;
constexpr FixtureJob fixture_job("fixture", judge_fixture);

Verdict verdict_of(const FixtureJob::Outcome& result, const Rule& rule, const Limits& limits) {
  if (const auto* const verdict = std::get_if<Verdict>(&result)) return *verdict;
  return {false, {fmt::format("the test of {} {}", culprit(rule), what_happened(std::get<Death>(result), limits))}};
}

ExitCode run_fixtures(std::span<const Fixture> fixtures, const RunSetup& run, reporters::Painter painter) {
  const Limits limits = run.plan("/").limits;
  std::vector<Order> orders;
  for (const Fixture& fixture : fixtures) orders.push_back(FixtureJob::order(fixture, limits));
  const std::vector<FixtureJob::Outcome> results = fixture_job.run(orders, run);

  const fmt::text_style bad = reporters::styles::of(Severity::error);
  std::string out;
  std::size_t failed = 0;
  ExitCode code = ExitCode::clean;
  for (std::size_t index = 0; index < fixtures.size(); ++index) {
    const Fixture& fixture = fixtures[index];
    const Verdict verdict = verdict_of(results[index], run.catalogue.find(fixture.rule), limits);
    if (verdict.failures.empty()) continue;
    ++failed;
    code = std::max(code, verdict.finished ? ExitCode::findings : ExitCode::trouble);
    out += fmt::format("{} {} [{}]\n", painter.paint("FAIL", bad), printable(fixture.path), fixture.rule);
    for (const std::string& failure : verdict.failures) out += fmt::format("  {}\n", printable(failure));
    out += '\n';
  }
  const std::string total = count_of(fixtures.size(), "fixture");
  out += failed == 0 ? painter.paint(total + " passed.", reporters::styles::success)
                     : painter.paint(fmt::format("{} of {} failed.", failed, total), bad);
  print(out + '\n');
  return code;
}

}  // namespace

const JobKind& fixture_kind = fixture_job;

ExitCode run_test(CommandLine& line) {
  ModelArguments arguments;
  ColourChoice colour = ColourChoice::automatic;
  line.footer(test_footer);
  add_plugin_options(line, arguments);
  add_config_options(line, arguments);
  add_colour_option(line, colour);
  add_limit_options(line, arguments);
  add_jobs_option(line, arguments);
  const Words operands = line.parse();
  if (operands.empty()) line.fail("name a fixture, or a folder of them");

  const Linter linter = make_linter(arguments);
  std::ranges::for_each(linter.failures(), print_error);
  if (!linter.failures().empty()) return ExitCode::trouble;

  std::vector<Fixture> fixtures;
  for (const std::string& operand : operands) {
    for (const fs::path& path : find_fixtures(operand))
      fixtures.push_back({path, std::string(rule_of(path, linter.setup().catalogue.rules).id)});
  }
  return run_fixtures(fixtures, linter.setup(), {wants_colour(colour, is_capable_terminal(standard_output))});
}

}  // namespace onnxlint::cli
