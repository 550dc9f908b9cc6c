#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "cli/model_options.h"
#include "linter/engine/plugin_failure.h"
#include "linter/fixture/fixture.h"
#include "linter/model/wording.h"
#include "linter/platform/byte_source.h"
#include "linter/run/input.h"
#include "linter/run/packing.h"
#include "linter/run/unchecked.h"
#include "linter/run/worker_pool.h"
#include "linter/text/printable.h"
#include "linter/text/user_error.h"
#include "reporters/painter.h"

namespace onnxlint::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view test_footer = R"(A PATH is a fixture, or a folder to search for *.onnxtxt and *.txtpb files.
A fixture is a text model in a folder that is named after its rule, such as
tests/acme/no-grouped-conv/. Its comments say what that rule must find:

  # expect: TEXT           a finding points at this line, and mentions TEXT
  # expect note: TEXT      the same, at a severity other than the rule's own
  # quiet: WHY             a near miss; any finding not expected fails
  # option: NAME = VALUE   sets one of the rule's options
  # target: NAME           as --target
  # inputs: a = TYPE, b    the contract; likewise outputs

Exit codes:
  0  every fixture holds
  1  a fixture does not
  2  bad usage, no fixture found, or a plugin that failed)";

struct Fixture {
  fs::path path;
  const Rule* rule = nullptr;
};

struct Verdict {
  bool finished = true;
  std::vector<std::string> failures;
};

auto fields(Verdict& verdict) { return std::tie(verdict.finished, verdict.failures); }

std::vector<fs::path> find_fixtures(const std::string& operand) {
  std::vector<fs::path> paths;
  try {
    if (!fs::is_directory(operand)) {
      ByteSource::open(operand);
      return {operand};
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(operand)) {
      const std::string extension = lower_case_extension(entry.path().native());
      if (extension == ".onnxtxt" || extension == ".txtpb") paths.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    throw UserError(cannot_read(operand, error.code().message()));
  } catch (const IoError& error) {
    throw UserError(cannot_read(operand, error.what()));
  }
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

Verdict run_in_worker(const Fixture& fixture) {
  try {
    const std::shared_ptr<ByteSource> bytes = ByteSource::open(fixture.path);
    const fs::path folder = fixture.path.has_parent_path() ? fixture.path.parent_path() : ".";
    FixtureResult result = run_fixture(*fixture.rule, bytes->read(0, bytes->size()), folder);
    const auto stopped = std::ranges::find_if(result.findings, marks_incomplete);
    if (stopped == result.findings.end()) return {.failures = std::move(result.failures)};
    stopped->notes.insert(stopped->notes.begin(), stopped->message);
    return {false, stopped->notes};
  } catch (const IoError& error) {
    return {false, {cannot_read(fixture.path.native(), error.what())}};
  } catch (const std::exception& error) {
    return {false, {fmt::format("{} failed: {}", culprit(*fixture.rule), error.what())}};
  }
}

Verdict verdict_of(const JobResult& result, const Rule& rule, const Limits& limits) {
  if (const auto* const bytes = std::get_if<std::string>(&result)) return packing::unpack<Verdict>(*bytes);
  return {false, {fmt::format("the test of {} {}", culprit(rule), what_happened(std::get<Death>(result), limits))}};
}

ExitCode report(std::span<const Fixture> fixtures, std::span<const JobResult> results, const Limits& limits,
                reporters::Painter painter) {
  const fmt::text_style bad = reporters::styles::of(Severity::error);
  std::string out;
  std::size_t failed = 0;
  ExitCode code = ExitCode::clean;
  for (std::size_t index = 0; index < fixtures.size(); ++index) {
    const Fixture& fixture = fixtures[index];
    const Verdict verdict = verdict_of(results[index], *fixture.rule, limits);
    if (verdict.failures.empty()) continue;
    ++failed;
    code = std::max(code, verdict.finished ? ExitCode::findings : ExitCode::trouble);
    out += fmt::format("{} {} [{}]\n", painter.paint("FAIL", bad), printable(fixture.path.native()), fixture.rule->id);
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

ExitCode run_test(CommandLine& line) {
  ModelArguments arguments;
  ColourChoice colour = ColourChoice::automatic;
  unsigned jobs = 1;
  line.footer(test_footer);
  add_plugin_options(line, arguments);
  add_config_options(line, arguments);
  add_colour_option(line, colour);
  add_limit_options(line, arguments);
  add_jobs_option(line, jobs);
  const Words operands = line.parse();
  if (operands.empty()) line.fail("name a fixture, or a folder of them");

  const Setup setup = set_up(arguments);
  std::ranges::for_each(setup.failures, print_error);
  if (!setup.failures.empty()) return ExitCode::trouble;

  std::vector<Fixture> fixtures;
  for (const std::string& operand : operands) {
    for (const fs::path& path : find_fixtures(operand)) fixtures.push_back({path, &rule_of(path, setup.rules)});
  }
  const std::vector limits(fixtures.size(), plan_for("/", setup.config, setup.flags, setup.catalogue).limits);
  const Work work = [&](std::size_t index) { return packing::pack(run_in_worker(fixtures[index])); };
  const std::vector<JobResult> results = run_in_workers(limits, work, {.workers = jobs});
  return report(fixtures, results, limits.front(), {wants_colour(colour, is_capable_terminal(STDOUT_FILENO))});
}

}  // namespace onnxlint::cli
