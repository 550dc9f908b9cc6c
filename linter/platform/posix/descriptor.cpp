#include "linter/platform/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace onnxlint {
namespace {

// Node.js, and so many an editor and CI runner, hands its children pipes that do not block.
void await_retry(Handle handle, short event) {
  if (errno == EINTR) return;
  if (errno != EAGAIN) throw IoError(last_system_error());
  pollfd waiting{.fd = handle, .events = event};
  poll(&waiting, 1, -1);
}

int flags_for(Access access) {
  if (access == Access::read) return O_RDONLY;
  return O_WRONLY | O_CREAT | (access == Access::overwrite ? O_TRUNC : access == Access::append ? O_APPEND : O_EXCL);
}

}  // namespace

Descriptor::Descriptor(const std::string& path, Access access)
    : Descriptor(open(path.c_str(), flags_for(access) | O_CLOEXEC, access == Access::create_private ? 0600 : 0666)) {}

Descriptor Descriptor::duplicate(Handle handle) {
  return handle == no_handle ? Descriptor() : Descriptor(fcntl(handle, F_DUPFD_CLOEXEC, 0));
}

Descriptor::~Descriptor() {
  if (is_open()) ::close(number_);
}

void Descriptor::close() {
  if (::close(std::exchange(number_, -1)) != 0 && errno != EINTR) throw IoError(last_system_error());
}

std::size_t read_some(Handle handle, char* into, std::size_t size) {
  while (true) {
    if (const ssize_t got = read(handle, into, size); got >= 0) return static_cast<std::size_t>(got);
    await_retry(handle, POLLIN);
  }
}

std::size_t read_at(Handle file, std::uint64_t offset, char* into, std::size_t size) {
  while (true) {
    const ssize_t got = pread(file, into, size, static_cast<off_t>(offset));
    if (got >= 0) return static_cast<std::size_t>(got);
    if (errno != EINTR) throw IoError(last_system_error());
  }
}

bool receive_some(Handle handle, std::string& received) {
  std::array<char, std::size_t{64} << 10U> buffer;
  const ssize_t got = read(handle, buffer.data(), buffer.size());
  if (got <= 0) return got < 0 && (errno == EINTR || errno == EAGAIN);
  received.append(buffer.data(), static_cast<std::size_t>(got));
  return true;
}

void write_all(Handle handle, std::string_view bytes) {
  while (!bytes.empty()) {
    if (const ssize_t written = write(handle, bytes.data(), bytes.size()); written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else {
      await_retry(handle, POLLOUT);
    }
  }
}

bool send_some(Handle channel, std::string_view& bytes) {
  const ssize_t sent = send(channel, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent < 0) return errno == EAGAIN || errno == EINTR;
  bytes.remove_prefix(static_cast<std::size_t>(sent));
  return true;
}

void stop_sending(Handle channel) { shutdown(channel, SHUT_WR); }

std::vector<std::size_t> await(std::span<const Handle> handles, Direction direction,
                               std::chrono::milliseconds patience) {
  const short event = direction == Direction::in ? POLLIN : POLLOUT;
  std::vector<pollfd> waiting;
  for (const Handle handle : handles) waiting.push_back({.fd = handle, .events = event});
  poll(waiting.data(), waiting.size(), static_cast<int>(patience.count()));
  std::vector<std::size_t> ready;
  for (std::size_t place = 0; place < waiting.size(); ++place) {
    if (waiting[place].revents != 0) ready.push_back(place);
  }
  return ready;
}

bool is_terminal(Handle handle) { return isatty(handle) != 0; }

void reserve_standard_streams() {
  for (const Handle stream : {standard_input, standard_output, standard_error}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == standard_input ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace onnxlint
