#include "linter/git/git_command.h"

#include <fmt/format.h>

#include <array>
#include <cctype>

#include "linter/platform/abilities.h"
#include "linter/platform/process.h"
#include "linter/text/user_error.h"

namespace onnxlint::git {
namespace {

// Both at once, since Git stops when either pipe is full.
void drain(std::array<Handle, 2> streams, const Sink& sink, Outcome& outcome) {
  while (streams[0] != no_handle || streams[1] != no_handle) {
    for (const std::size_t ready : await(streams, Direction::in, std::chrono::minutes(1))) {
      if (!receive_some(streams.at(ready), ready == 0 ? outcome.output : outcome.complaint))
        streams.at(ready) = no_handle;
    }
    if (sink) sink(std::exchange(outcome.output, {}));
  }
}

std::string on_one_line(std::string_view text) {
  if (text.starts_with("fatal: ")) text.remove_prefix(std::string_view("fatal: ").size());
  std::string line;
  for (const char byte : text.substr(0, text.find_last_not_of('\n') + 1)) {
    const bool is_space = std::isspace(static_cast<unsigned char>(byte)) != 0;
    if (!is_space || !line.ends_with(' ')) line += is_space ? ' ' : byte;
  }
  return line;
}

}  // namespace

Outcome attempt(const std::string& folder, std::vector<std::string> arguments, const Sink& sink) {
  if (!can_run_other_code) {
    throw UserError("the npm package cannot run Git; to compare with a revision, install the native program");
  }
  arguments.insert(arguments.begin(), {"git", "--no-optional-locks", "-C", folder});
  Ends output;
  Ends errors;
  std::optional<Process> process;
  try {
    output = make_pipe();
    errors = make_pipe();
    process.emplace(Command{std::move(arguments)}, Wiring{.output = output.far.get(), .errors = errors.far.get()});
  } catch (const IoError& error) {
    throw UserError(
        fmt::format("cannot run `git`: {}; a comparison with a revision needs Git on the PATH", error.what()));
  }
  output.far = {};
  errors.far = {};
  Outcome outcome;
  drain({output.near.get(), errors.near.get()}, sink, outcome);
  outcome.succeeded = process->wait().is_success();
  outcome.complaint = on_one_line(outcome.complaint);
  return outcome;
}

Outcome run(const std::string& folder, const std::vector<std::string>& arguments, const Sink& sink) {
  Outcome outcome = attempt(folder, arguments, sink);
  if (!outcome.succeeded) throw UserError(fmt::format("`git {}` failed: {}", arguments.front(), outcome.complaint));
  return outcome;
}

}  // namespace onnxlint::git
