#include "linter/platform/spawn.h"

#include <absl/cleanup/cleanup.h>
#include <uv.h>

#include <algorithm>
#include <cctype>

#include "linter/platform/files.h"
#include "linter/platform/system.h"

// Windows defines these away.
#undef near
#undef far

namespace onnxlint {
namespace {

constexpr Handle channel_number = 3;

void require_success(int status) {
  if (status == 0) return;
  std::string cause = uv_strerror(status);
  cause.front() = static_cast<char>(std::toupper(cause.front()));
  throw IoError(cause);
}

// libuv's own search would try the working directory on Windows, and what lies there was not trusted.
std::string file_of(const std::string& name) {
  if (name.find_first_of("/\\") != std::string::npos) return name;
  const std::optional<std::string> found = find_program(name);
  require_success(found ? 0 : UV_ENOENT);
  return *found;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::vector<std::string> environment_for(const Command& command) {
  uv_env_item_t* items = nullptr;
  int count = 0;
  require_success(uv_os_environ(&items, &count));
  std::vector<std::string> entries;
  for (const uv_env_item_t& item : std::span(items, count))
    entries.push_back(std::string(item.name) + '=' + item.value);
  uv_os_free_environ(items, count);
  for (const auto& [name, value] : command.variables) {
    if (!std::getenv(name.c_str())) entries.push_back(std::string(name).append("=").append(value));
  }
  return entries;
}

std::vector<uv_stdio_container_t> streams_for(const Wiring& wiring) {
  std::vector<uv_stdio_container_t> streams;
  const auto connect = [&](Handle number, Handle own) {
    streams.resize(std::max<std::size_t>(streams.size(), number + 1), {.flags = UV_IGNORE});
    streams[number] = {.flags = UV_INHERIT_FD, .data = {.fd = own}};
  };
  connect(standard_output, wiring.output);
  connect(standard_error, wiring.errors);
  for (const Handle handle : wiring.inherited) connect(handle, handle);
  if (wiring.guest_channel != no_handle) connect(channel_number, wiring.guest_channel);
  return streams;
}

}  // namespace

void spawn(const Command& command, const Wiring& wiring, const std::function<void(ProcessId)>& adopt) {
  const std::string file = file_of(command.arguments.front());
  std::vector<std::string> words = command.arguments;
  std::vector<std::string> entries = environment_for(command);
  std::vector<char*> arguments = pointers_to(words);
  std::vector<char*> environment = pointers_to(entries);
  std::vector<uv_stdio_container_t> streams = streams_for(wiring);
  const bool leads_group = wiring.guest_channel != no_handle && this_system != System::windows;
  const uv_process_options_t options{.file = file.c_str(),
                                     .args = arguments.data(),
                                     .env = environment.data(),
                                     .flags = leads_group ? unsigned{UV_PROCESS_DETACHED} : 0U,
                                     .stdio_count = static_cast<int>(streams.size()),
                                     .stdio = streams.data()};
  uv_loop_t loop;
  require_success(uv_loop_init(&loop));
  uv_process_t process;
  // Only after `adopt`: on Windows the process keeps its number while this is open.
  const absl::Cleanup let_go = [&] {
    uv_close(reinterpret_cast<uv_handle_t*>(&process), nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
  };
  require_success(uv_spawn(&loop, &process, &options));
  adopt(process.pid);
}

}  // namespace onnxlint
