// Workers really die here, of rules that misbehave.

#include <sys/mman.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <set>

#include "cli/progress_line.h"
#include "linter/engine/context.h"
#include "linter/platform/sanitizer.h"
#include "linter/run/check_files.h"
#include "rules/registry.h"

namespace onnxlint {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using NodeCheck = void (*)(const Node&, Context&);

Workers forks(unsigned count) { return {.start = Workers::Start::fork, .count = count}; }

// One job for each of the limits, whose request is its number.
using NumberedJob = Job<std::size_t, std::string>;

std::vector<NumberedJob::Outcome> run_numbered(NumberedJob::Function work, std::span<const Limits> limits,
                                               unsigned workers = 1) {
  const RunSetup run{.workers = forks(workers)};
  std::vector<Order> orders;
  for (const Limits& each : limits) orders.push_back(NumberedJob::order(orders.size(), each));
  return NumberedJob("numbered", work).run(orders, run);
}

Input model_with(std::string_view op) {
  auto [reader, writer] = make_pipe();
  write_all(writer.get(), fmt::format("<ir_version: 8, opset_import: [\"\" : 17]>\n"
                                      "g (float[N] x) => (float[N] y) {{\n  t = Relu(x)\n  [last] y = {}(t)\n}}\n",
                                      op));
  writer.close();
  return {.path = std::string(op), .spool = spool(reader.get())};
}

// Lints three models with a rule that misbehaves on the second, and returns that model's finding.
Finding death_by(NodeCheck misbehave, const Layer& flags = {}, unsigned workers = 1) {
  const Rule faulty{.id = "faulty", .operators = {"Abs"}, .check_node = misbehave};
  const Rule sound{.id = "sound", .operators = {"Neg"}, .check_node = [](const Node& node, Context& context) {
                     context.report(node, "seen").note("noted");
                   }};
  const std::array all_rules{&faulty, &sound};
  const std::array inputs{model_with("Neg"), model_with("Abs"), model_with("Neg")};
  const RunSetup run{.flags = flags,
                     .catalogue = {all_rules, &rules::unreadable_model::rule, &rules::incomplete_analysis::rule},
                     .workers = forks(workers)};
  const CheckResult result = check_files(inputs, run);

  REQUIRE(result.files.size() == 3);
  for (const FileReport& other : {result.files[0], result.files[2]}) {
    CHECK(other.complete);
    CHECK(other.findings.at(0).notes.at(0) == "noted");
  }
  CHECK_FALSE(result.files[1].complete);
  REQUIRE(result.files[1].findings.size() == 1);
  CHECK(result.files[1].findings[0].rule == "incomplete-analysis");
  return result.files[1].findings[0];
}

void write_to_forbidden_page(const Node& /*node*/, Context& /*context*/) {
  *static_cast<volatile char*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
}

int descend(const volatile char* above) {
  const volatile char here = *above;
  return here == 0 ? 0 : descend(&here) + here;
}

[[noreturn]] void wait_for_ever() {
  while (true) pause();
}

TEST_CASE("a crash is reported with its rule and node, and the other files finish") {
  const Finding finding = death_by(write_to_forbidden_page, {}, GENERATE(1U, 3U));
  CHECK_THAT(finding.message, StartsWith("the analysis crashed (signal 11") &&
                                  ContainsSubstring("while checking `faulty`, at `Abs` node `last`"));
  CHECK_THAT(finding.help, ContainsSubstring("--ignore faulty"));
  CHECK(finding.location.node == "last");
  CHECK(finding.location.line == 4);
}

TEST_CASE("an abort names the activity of an analysis") {
  const Finding finding = death_by([](const Node&, Context& context) {
    context.model().progress->begin("counting sheep");
    std::abort();
  });
  CHECK(finding.message.ends_with("while counting sheep"));
  CHECK(finding.location.node.empty());
}

TEST_CASE("a stack overflow is told from other crashes") {
  const Finding finding = death_by([](const Node&, Context&) {
    const char start = 1;
    descend(&start);
  });
  CHECK(finding.message == "the analysis overflowed the stack while checking `faulty`, at `Abs` node `last`");
}

TEST_CASE("an uncaught exception keeps its message and its node") {
  const Finding finding = death_by([](const Node&, Context&) { throw std::out_of_range("index\n7"); });
  CHECK_THAT(finding.message, ContainsSubstring("internal error") && ContainsSubstring("`last`"));
  CHECK(finding.notes.at(0) == "the error was: index\\n7");
  CHECK_THAT(death_by([](const Node&, Context&) { throw 7; }).message,  // NOLINT(bugprone-std-exception-baseclass)
             ContainsSubstring("internal error"));
}

TEST_CASE("a worker that exits or is killed does not pass") {
  CHECK(death_by([](const Node&, Context&) { _exit(0); }).message == "the analysis ended early with exit code 0");
  CHECK_THAT(death_by([](const Node&, Context&) { raise(SIGKILL); }).message,
             StartsWith("the analysis was killed (signal 9"));
}

TEST_CASE("the time limit stops a rule that never ends") {
  const Finding finding = death_by([](const Node&, Context&) { wait_for_ever(); }, {.time_limit = 1});
  CHECK(finding.message == "the analysis reached the time limit of 1 s while checking `faulty`, at `Abs` node `last`");
}

TEST_CASE("the time limit holds for a worker that does not listen") {
  const auto deaf = [](const std::size_t&, const Task&) -> std::string {
    std::signal(SIGALRM, SIG_IGN);
    wait_for_ever();
  };
  const auto results = run_numbered(deaf, std::array{Limits{.seconds = 0.1}});
  CHECK(std::get<Death>(results.at(0)).cause == CauseOfDeath::time_limit);
}

TEST_CASE("the memory limit stops a rule, even one that would catch the failure") {
  if (address_sanitizer_is_on) SKIP("AddressSanitizer cannot run under RLIMIT_AS");
  const NodeCheck hoard = [](const Node& node, Context& context) {
    std::vector<std::string> hoarded;
    try {
      for (int count = 0; count < 256; ++count) hoarded.emplace_back(1U << 20U, 'x');
    } catch (const std::bad_alloc&) {
      context.report(node, "swallowed");
    }
  };
  CHECK(death_by(hoard, {.memory_limit = 32}).message ==
        "the analysis ran out of memory under the limit of 32 MiB while checking `faulty`, at `Abs` node `last`");
}

TEST_CASE("each job has its own memory limit") {
  if (address_sanitizer_is_on) SKIP("AddressSanitizer cannot run under RLIMIT_AS");
  const auto work = [](const std::size_t& job, const Task&) {
    std::string result(job == 0 ? 1 : 1U << 20U, 'x');  // Longer than one read takes in.
    result.reserve(job << 28U);
    return result;
  };
  const std::array limits{Limits{.mebibytes = 8}, Limits{.mebibytes = 0}, Limits{.mebibytes = 8}};
  const auto results = run_numbered(work, limits);
  CHECK(std::get<std::string>(results.at(1)).size() == 1U << 20U);
  CHECK(std::get<Death>(results.at(2)).cause == CauseOfDeath::memory_limit);
}

TEST_CASE("workers are long-lived, and results keep the order of the jobs") {
  const auto work = [](const std::size_t& job, const Task&) { return fmt::format("{} {}", job, getpid()); };
  const auto results = run_numbered(work, std::vector<Limits>(200), 3);
  std::set<std::string> processes;
  for (std::size_t job = 0; job < 200; ++job) {
    const auto& result = std::get<std::string>(results.at(job));
    REQUIRE(result.starts_with(fmt::format("{} ", job)));
    processes.insert(result.substr(result.find(' ')));
  }
  CHECK(processes.size() == 3);
}

TEST_CASE("reading weights does not count towards the time limit, within the allowance") {
  const auto read_slowly = [](const std::size_t& job, const Task& task) {
    constexpr int steps = 300;
    task.progress.reading->allowance = job == 0 ? steps : 0;
    for (int step = 0; step < steps; ++step) {
      task.progress.count_read(1);
      usleep(5000);
    }
    return std::string("read");
  };
  const std::vector<Limits> limits(2, {.seconds = 1});
  const auto results = run_numbered(read_slowly, limits, 2);
  CHECK(std::holds_alternative<std::string>(results[0]));
  CHECK(std::holds_alternative<Death>(results[1]));
}

TEST_CASE("a request and a result may be longer than a channel holds") {
  using EchoJob = Job<std::string, std::string>;
  const EchoJob echo("echo", [](const std::string& text, const Task&) { return text + text; });
  const RunSetup run{.workers = forks(1)};
  const std::string text(3U << 20U, 'x');
  const auto results = echo.run(std::array{EchoJob::order(text, {}), EchoJob::order("y", {})}, run);
  CHECK((std::get<std::string>(results.at(0)) == text + text));
  CHECK(std::get<std::string>(results.at(1)) == "yy");
}

TEST_CASE("without workers, an exception is a death all the same") {
  const NumberedJob job("throws", [](const std::size_t&, const Task& task) -> std::string {
    task.progress.begin("counting sheep");
    throw std::out_of_range("no sheep");
  });
  const auto death = std::get<Death>(job.run(std::array{NumberedJob::order(0, {})}, {}).at(0));
  CHECK(death.cause == CauseOfDeath::exception);
  CHECK(death.activity == "counting sheep");
  CHECK(death.exception == "no sheep");
}

TEST_CASE("progress appears only in a long run, and is wiped") {
  auto [reader, writer] = make_pipe();
  {
    const auto start = std::chrono::steady_clock::now();
    cli::ProgressLine line(writer.get(), 9);
    line.show({.files = 1}, start);
    line.show({.files = 2}, start + std::chrono::hours(1));
    line.show({.files = 3}, start + std::chrono::hours(1));
    line.show({.files = 3, .bytes_read = 1 << 30, .bytes_to_read = 4ULL << 30}, start + std::chrono::hours(2));
  }
  std::string shown(200, '\0');
  shown.resize(read_some(reader.get(), shown.data(), shown.size()));
  CHECK(shown ==
        "\r\x1b[KChecked 2 of 9 files"
        "\r\x1b[KChecked 3 of 9 files, weights [#####               ] 25% of 4.0 GiB\r\x1b[K");
}

}  // namespace
}  // namespace onnxlint
