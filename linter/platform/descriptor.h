#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace onnxlint {

/// A file cannot be opened or read. The message gives the cause, not the path.
class IoError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws `IoError`, with the system's last error, if `status` is negative. Otherwise returns it.
int checked(int status);
std::string last_system_error();

/// The number of an open file, pipe or channel. It means the same in a process that inherits it.
using Handle = int;
inline constexpr Handle no_handle = -1;
inline constexpr Handle standard_input = 0;
inline constexpr Handle standard_output = 1;
inline constexpr Handle standard_error = 2;

enum class Access : std::uint8_t {
  read,
  overwrite,
  append,
  create,          ///< Refuses a file that exists.
  create_private,  ///< Likewise, and no other user may read it.
};

/// Owns a handle, which no program inherits unless it is told to. All of it throws `IoError`.
class Descriptor {
 public:
  Descriptor() = default;
  /// Takes what a system call returned.
  explicit Descriptor(Handle number) : number_(checked(number)) {}
  Descriptor(const std::string& path, Access access);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, no_handle)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  /// It is not open if `handle` is `no_handle`.
  static Descriptor duplicate(Handle handle);

  [[nodiscard]] Handle get() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  /// Some file systems report a failed write only now.
  void close();

 private:
  Handle number_ = no_handle;
};

/// The ends that this process keeps and gives away.
struct Ends {
  Descriptor near;
  Descriptor far;
};

/// The near end reads. Throws `IoError`.
Ends make_pipe();
/// Both ends read and write. Throws `IoError`.
Ends make_channel();

/// Reads at most `size` bytes; none means the end. Throws `IoError`.
std::size_t read_some(Handle handle, char* into, std::size_t size);
/// Likewise at a place in a regular file.
std::size_t read_at(Handle file, std::uint64_t offset, char* into, std::size_t size);
/// Adds what has arrived on a pipe or channel, waiting if nothing has. False if the other end has gone.
bool receive_some(Handle handle, std::string& received);
/// Throws `IoError`.
void write_all(Handle handle, std::string_view bytes);
/// For messages, whose loss is no reason to stop.
void try_write(Handle handle, std::string_view bytes);
/// Takes from `bytes` what a channel accepts at once. False if the other end has gone.
bool send_some(Handle channel, std::string_view& bytes);
/// The other end reads no more, even if forks hold copies of this one.
void stop_sending(Handle channel);

enum class Direction : std::uint8_t { in, out };

/// Waits until any of them is ready, a signal comes or the time is up, and returns the places of those that are ready.
std::vector<std::size_t> await(std::span<const Handle> handles, Direction direction,
                               std::chrono::milliseconds patience);

bool is_terminal(Handle handle);
/// Plugs any standard stream that is closed, lest a file that we open take its number. Using it still fails.
void reserve_standard_streams();

}  // namespace onnxlint
