#include "linter/git/git_command.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <cerrno>
#include <system_error>

#include "linter/platform/descriptor.h"
#include "linter/text/user_error.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it.

namespace onnxlint::git {
namespace {

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{-1, -1};
    if (pipe(ends.data()) != 0) throw UserError("cannot run `git`: " + last_system_error());
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
  }

  Descriptor reading;
  Descriptor writing;
};

class Process {
 public:
  explicit Process(std::vector<std::string> words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output_.writing.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors_.writing.get(), STDERR_FILENO);
    const int error = posix_spawnp(&id_, pointers.front(), &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
      throw UserError(fmt::format("cannot run `git`: {}; a comparison with a revision needs Git on the PATH",
                                  std::generic_category().message(error)));
    }
    output_.writing = {};
    errors_.writing = {};
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { finish(); }

  // Both at once, since Git stops when either pipe is full.
  void drain(const Sink& output, const Sink& errors) const {
    std::array<pollfd, 2> streams{
        {{.fd = output_.reading.get(), .events = POLLIN}, {.fd = errors_.reading.get(), .events = POLLIN}}};
    std::vector<char> buffer(std::size_t{64} << 10U);
    while (streams[0].fd >= 0 || streams[1].fd >= 0) {
      if (poll(streams.data(), streams.size(), -1) < 0) {
        if (errno == EINTR) continue;
        throw UserError("cannot read from `git`: " + last_system_error());
      }
      for (pollfd& stream : streams) {
        if (stream.revents == 0) continue;
        const std::size_t size = read_some(stream.fd, buffer.data(), buffer.size());
        if (size == 0) stream.fd = -1;
        (&stream == streams.data() ? output : errors)({buffer.data(), size});
      }
    }
  }

  // Whether it succeeded. Closing the pipes ends a command that has more to say.
  bool finish() {
    output_.reading = {};
    errors_.reading = {};
    int status = -1;
    while (id_ > 0 && waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return status == 0;
  }

 private:
  Pipe output_;
  Pipe errors_;
  pid_t id_ = 0;
};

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
  arguments.insert(arguments.begin(), {"git", "--no-optional-locks", "-C", folder});
  Outcome outcome;
  const Sink keep = [&](std::string_view piece) { outcome.output += piece; };
  Process process(std::move(arguments));
  process.drain(sink ? sink : keep, [&](std::string_view piece) { outcome.complaint += piece; });
  outcome.succeeded = process.finish();
  outcome.complaint = on_one_line(outcome.complaint);
  return outcome;
}

Outcome run(const std::string& folder, const std::vector<std::string>& arguments, const Sink& sink) {
  Outcome outcome = attempt(folder, arguments, sink);
  if (!outcome.succeeded) throw UserError(fmt::format("`git {}` failed: {}", arguments.front(), outcome.complaint));
  return outcome;
}

}  // namespace onnxlint::git
