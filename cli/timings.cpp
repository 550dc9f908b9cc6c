#include "cli/timings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "linter/platform/descriptor.h"
#include "linter/platform/machine.h"
#include "linter/text/printable.h"

namespace onnxlint::cli {
namespace {

using Kind = Timing::Kind;

std::vector<Timing> of_kind(std::span<const Timing> timings, Kind kind) {
  std::vector<Timing> chosen;
  std::ranges::copy_if(timings, std::back_inserter(chosen), [&](const Timing& timing) { return timing.kind == kind; });
  return chosen;
}

std::chrono::nanoseconds total_of(std::span<const Timing> timings) {
  std::chrono::nanoseconds total{};
  for (const Timing& timing : timings) total += timing.time;
  return total;
}

std::vector<Timing> slowest_first(std::vector<Timing> timings) {
  std::ranges::stable_sort(timings, std::greater(), &Timing::time);
  return timings;
}

std::string table(std::string_view heading, std::span<const Timing> rows) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  if (rows.empty()) return "";
  const Milliseconds total = total_of(rows);
  std::string text = fmt::format("\n{:>10.2f}        {}\n", total.count(), heading);
  for (const Timing& row : rows) {
    const Milliseconds time = row.time;
    const double share = total.count() > 0 ? 100 * time / total : 0;
    text += fmt::format("{:>10.2f}  {:>3.0f}%    {}\n", time.count(), share, printable(row.name));
  }
  return text;
}

}  // namespace

void add_timings_option(CommandLine& line, bool& is_wanted) {
  line.flag("--timings", "Show the time by phase and by rule, on standard error", is_wanted);
}

Stopwatch start_timings(bool is_wanted) {
  Stopwatch stopwatch;
  // No clock of ours ran while the libraries were loaded, but the kernel counted.
  if (is_wanted) stopwatch.start({.name = "starting", .time = processor_time()});
  return stopwatch;
}

void print_timings(Stopwatch& stopwatch) {
  if (!stopwatch.is_running()) return;
  const std::vector<Timing> timings = stopwatch.read();
  const std::vector<Timing> analyses = slowest_first(of_kind(timings, Kind::analysis));
  const std::vector<Timing> rules = slowest_first(of_kind(timings, Kind::rule));
  std::vector<Timing> steps = of_kind(timings, Kind::step);
  if (!analyses.empty()) steps.push_back({.name = "analyses", .time = total_of(analyses)});
  if (!rules.empty()) steps.push_back({.name = "rules", .time = total_of(rules)});
  const std::string text = "Timings, in milliseconds\n" + table("The run", of_kind(timings, Kind::phase)) +
                           table("The work on files, summed over the workers", slowest_first(std::move(steps))) +
                           table("Analyses, which the rules share", analyses) +
                           table("Rules, without their analyses", rules);
  try_write(standard_error, text);
}

}  // namespace onnxlint::cli
