#include "linter/platform/descriptor.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "linter/platform/byte_source.h"

namespace onnxlint {
namespace {

// Node.js, and so many an editor and CI runner, hands its children pipes that do not block.
void await_retry(int descriptor, short event) {
  if (errno == EINTR) return;
  if (errno != EAGAIN) throw IoError(last_system_error());
  pollfd waiting{.fd = descriptor, .events = event};
  poll(&waiting, 1, -1);
}

}  // namespace

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0) throw IoError(last_system_error());
}

Descriptor::~Descriptor() {
  if (is_open()) ::close(number_);
}

void Descriptor::close() {
  if (::close(std::exchange(number_, -1)) != 0 && errno != EINTR) throw IoError(last_system_error());
}

std::string last_system_error() { return std::generic_category().message(errno); }

std::size_t read_some(int descriptor, char* into, std::size_t size) {
  while (true) {
    if (const ssize_t got = read(descriptor, into, size); got >= 0) return static_cast<std::size_t>(got);
    await_retry(descriptor, POLLIN);
  }
}

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    if (const ssize_t written = write(descriptor, bytes.data(), bytes.size()); written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else {
      await_retry(descriptor, POLLOUT);
    }
  }
}

}  // namespace onnxlint
