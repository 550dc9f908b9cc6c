// A handle is a descriptor of the C library, which a new process can inherit under its number. All that is done with it
// goes to the system itself, so no line ending is translated.

#include "linter/platform/descriptor.h"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "linter/platform/path.h"
#include "linter/platform/windows/win32.h"

namespace onnxlint {
namespace {

using win32::handle_of;

constexpr DWORD pipe_capacity = 1 << 20;
constexpr std::size_t largest_piece = 64 << 10;

DWORD clipped(std::size_t size) { return static_cast<DWORD>(std::min<std::size_t>(size, 1 << 30)); }

Descriptor open_for(const std::string& path, Access access) {
  const bool is_new = access == Access::create || access == Access::create_private;
  // A private file is made only in the user's own temporary folder, whose rights it inherits.
  const DWORD rights = access == Access::read     ? GENERIC_READ
                       : access == Access::append ? FILE_GENERIC_WRITE & ~FILE_WRITE_DATA
                                                  : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
  const DWORD disposition = access == Access::read ? OPEN_EXISTING : is_new ? CREATE_NEW : OPEN_ALWAYS;
  const HANDLE handle = win32::open_file(path, rights, disposition);
  if (handle == INVALID_HANDLE_VALUE) {
    const DWORD error = GetLastError();
    std::error_code ignored;
    throw IoError(fs::is_directory(path, ignored) ? "Is a directory" : win32::error_in_words(error));
  }
  Descriptor file = win32::descriptor_for(handle);
  // `CREATE_ALWAYS` would refuse a hidden file.
  if (access == Access::overwrite && GetFileType(handle) == FILE_TYPE_DISK) win32::require(SetEndOfFile(handle));
  return file;
}

void write_to_console(HANDLE console, std::string_view bytes) {
  const std::wstring text = win32::widen(bytes);
  for (std::wstring_view rest = text; !rest.empty();) {
    std::size_t size = std::min<std::size_t>(rest.size(), 8192);
    if (size < rest.size() && IS_HIGH_SURROGATE(rest[size - 1])) --size;
    DWORD written = 0;
    win32::require(WriteConsoleW(console, rest.data(), static_cast<DWORD>(size), &written, nullptr));
    rest.remove_prefix(written);
  }
}

bool has_news(Handle pipe) {
  DWORD waiting = 0;
  return pipe != no_handle && (!PeekNamedPipe(handle_of(pipe), nullptr, 0, nullptr, &waiting, nullptr) || waiting > 0);
}

// `Sleep` takes 16 ms at least.
void doze(std::chrono::nanoseconds time) {
  constexpr DWORD high_resolution = 2;
  thread_local const auto timer =
      win32::owned(CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS));
  const LARGE_INTEGER due{.QuadPart = -1 - (time.count() / 100)};
  SetWaitableTimer(timer.get(), &due, 0, nullptr, nullptr, FALSE);
  WaitForSingleObject(timer.get(), INFINITE);
}

}  // namespace

Descriptor::Descriptor(const std::string& path, Access access) : Descriptor(open_for(path, access)) {}

Descriptor Descriptor::duplicate(Handle handle) {
  if (handle == no_handle) return {};
  HANDLE copy = nullptr;
  const HANDLE self = GetCurrentProcess();
  win32::require(DuplicateHandle(self, handle_of(handle), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS));
  return win32::descriptor_for(copy);
}

Descriptor::~Descriptor() {
  if (is_open()) _close(number_);
}

void Descriptor::close() { checked(_close(std::exchange(number_, no_handle))); }

Ends make_pipe() { return make_channel(); }

Ends make_channel() {
  const std::wstring name = win32::widen(R"(\\.\pipe\onnxlint-)" + win32::random_digits());
  Descriptor ours =
      win32::descriptor_for(CreateNamedPipeW(name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                             PIPE_REJECT_REMOTE_CLIENTS, 1, pipe_capacity, pipe_capacity, 0, nullptr));
  return {std::move(ours), win32::descriptor_for(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr,
                                                             OPEN_EXISTING, 0, nullptr))};
}

std::size_t read_some(Handle handle, char* into, std::size_t size) {
  DWORD got = 0;
  win32::require(ReadFile(handle_of(handle), into, clipped(size), &got, nullptr) ||
                 GetLastError() == ERROR_BROKEN_PIPE);
  return got;
}

std::size_t read_at(Handle file, std::uint64_t offset, char* into, std::size_t size) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  DWORD got = 0;
  win32::require(ReadFile(handle_of(file), into, clipped(size), &got, &place) || GetLastError() == ERROR_HANDLE_EOF);
  return got;
}

bool receive_some(Handle handle, std::string& received) {
  std::array<char, largest_piece> buffer;
  DWORD got = 0;
  if (!ReadFile(handle_of(handle), buffer.data(), clipped(buffer.size()), &got, nullptr)) return false;
  received.append(buffer.data(), got);
  return got > 0 || GetFileType(handle_of(handle)) == FILE_TYPE_PIPE;  // Empty writes come through a pipe.
}

void write_all(Handle handle, std::string_view bytes) {
  if (is_terminal(handle)) return write_to_console(handle_of(handle), bytes);
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    win32::require(WriteFile(handle_of(handle), bytes.data(), clipped(bytes.size()), &written, nullptr));
  }
}

bool send_some(Handle channel, std::string_view& bytes) {
  const HANDLE pipe = handle_of(channel);
  DWORD mode = PIPE_NOWAIT;
  SetNamedPipeHandleState(pipe, &mode, nullptr, nullptr);
  BOOL is_open = TRUE;
  for (DWORD sent = 1; is_open && sent > 0 && !bytes.empty(); bytes.remove_prefix(sent)) {
    is_open = WriteFile(pipe, bytes.data(), clipped(std::min(bytes.size(), largest_piece)), &sent, nullptr);
  }
  mode = PIPE_WAIT;
  SetNamedPipeHandleState(pipe, &mode, nullptr, nullptr);
  return is_open;
}

void stop_sending(Handle channel) { DisconnectNamedPipe(handle_of(channel)); }

// Only pipes made for overlapped use can be waited for, and standard input and a plugin's end are not. So this looks,
// at intervals that add at most an eighth to the wait.
std::vector<std::size_t> await(std::span<const Handle> handles, Direction direction,
                               std::chrono::milliseconds patience) {
  using namespace std::chrono_literals;
  if (direction == Direction::out) doze(200us);
  const auto start = std::chrono::steady_clock::now();
  while (true) {
    std::vector<std::size_t> ready;
    for (std::size_t place = 0; place < handles.size(); ++place) {
      if (direction == Direction::out || has_news(handles[place])) ready.push_back(place);
    }
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    if (!ready.empty() || waited >= patience) return ready;
    if (waited < 200us) {
      SwitchToThread();
    } else {
      doze(std::min<std::chrono::nanoseconds>(waited / 8, 20ms));
    }
  }
}

bool is_terminal(Handle handle) {
  DWORD mode = 0;
  return GetFileType(handle_of(handle)) == FILE_TYPE_CHAR && GetConsoleMode(handle_of(handle), &mode);
}

void reserve_standard_streams() {
  // The C library reserves their numbers by itself. What is left is to have the console understand colours.
  for (const Handle stream : {standard_output, standard_error}) {
    if (DWORD mode = 0; GetConsoleMode(handle_of(stream), &mode)) {
      SetConsoleMode(handle_of(stream), mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
  }
}

}  // namespace onnxlint
