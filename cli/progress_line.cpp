#include "cli/progress_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "cli/terminal.h"
#include "linter/model/wording.h"

namespace onnxlint::cli {
namespace {

constexpr std::chrono::milliseconds first_delay{500};
constexpr std::chrono::milliseconds interval{100};
constexpr std::string_view wipe = "\r\x1b[K";

// With the count, it fits 80 columns: a line that wraps cannot be wiped.
std::string weights_bar(const RunProgress& done) {
  constexpr std::uint64_t least_shown = 64 << 20;  // Less would only flicker.
  constexpr std::uint64_t width = 20;
  if (done.bytes_to_read < least_shown || done.bytes_read >= done.bytes_to_read) return {};
  const std::uint64_t percent = std::min<std::uint64_t>(99, done.bytes_read / (done.bytes_to_read / 100));
  return fmt::format(", weights [{:<{}}] {}% of {}", std::string(percent * width / 100, '#'), width, percent,
                     byte_size(done.bytes_to_read));
}

}  // namespace

ProgressLine::ProgressLine(Handle terminal, std::size_t total)
    : terminal_(terminal), total_(total), next_update_(std::chrono::steady_clock::now() + first_delay) {}

ProgressLine::~ProgressLine() {
  if (is_shown_) try_write(terminal_, wipe);
}

void ProgressLine::show(const RunProgress& done, std::chrono::steady_clock::time_point now) {
  if (now < next_update_) return;
  next_update_ = now + interval;
  is_shown_ = true;
  try_write(terminal_,
            fmt::format("{}Checked {} of {}{}", wipe, done.files, count_of(total_, "file"), weights_bar(done)));
}

Watch ProgressLine::watch(Stopwatch* stopwatch) {
  Watch made{.stopwatch = stopwatch};
  if (is_capable_terminal(terminal_)) made.on_progress = [this](const RunProgress& done) { show(done); };
  return made;
}

}  // namespace onnxlint::cli
