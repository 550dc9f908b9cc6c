// Nothing can interrupt WebAssembly, so a job checks its own limits whenever it allocates or reads.

#include "npm/wasm/limits.h"

#include <emscripten.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <new>
#include <utility>

namespace onnxlint::wasm {
namespace {

constexpr unsigned allocations_per_look = 64;
constexpr double tick_milliseconds = 10;
// A longer gap between two looks means that the run was suspended, which no job is charged for.
constexpr double longest_gap_milliseconds = 1000;
constexpr std::uint64_t addressable_mebibytes = 4096;

struct Guard {
  const Progress* progress = nullptr;  // Null outside a job.
  LastWords* words = nullptr;
  std::uint64_t highest_address = 0;
  double milliseconds_left = 0;
  double last_look = 0;
  std::uint64_t bytes_read = 0;
  unsigned allocations = 0;
};

constinit Guard guard;

// Unlike an exception, a trap cannot be caught and passed off as an unknown fact.
[[noreturn]] void die(CauseOfDeath cause) {
  guard.words->note(cause, *guard.progress);
  __builtin_trap();
}

void look_at_clock() {
  const double now = emscripten_get_now();
  if (now - guard.last_look < tick_milliseconds) return;
  const double gap = now - std::exchange(guard.last_look, now);
  // The size of the weights and the speed of the disk are no fault of a model.
  const ReadingMeter& meter = *guard.progress->reading;
  const std::uint64_t read = std::min(meter.done.load(), meter.allowance.load());
  if (std::exchange(guard.bytes_read, read) < read) return;
  guard.milliseconds_left -= std::min(gap, longest_gap_milliseconds);
  if (guard.milliseconds_left <= 0) die(CauseOfDeath::time_limit);
}

void* admit(void* block, std::size_t size) {
  if (!guard.progress) return block ? block : throw std::bad_alloc();
  const std::uint64_t end = std::uint64_t{reinterpret_cast<std::uintptr_t>(block)} + size;
  if (!block || end > guard.highest_address) die(CauseOfDeath::memory_limit);
  if (++guard.allocations % allocations_per_look == 0) look_at_clock();
  return block;
}

}  // namespace

void enforce(const Limits& limits, std::uintptr_t heap_end, const Progress& progress, LastWords& words) {
  const std::uint64_t mebibytes = limits.mebibytes == 0 ? addressable_mebibytes : limits.mebibytes;
  guard = {.progress = &progress,
           .words = &words,
           .highest_address = heap_end + (std::min(mebibytes, addressable_mebibytes) << 20U),
           .milliseconds_left = limits.seconds > 0 ? limits.seconds * 1000 : std::numeric_limits<double>::infinity(),
           .last_look = emscripten_get_now()};
}

// The linker's `--wrap` sends every `pread` here.
extern "C" ssize_t __real_pread(int file, void* into, std::size_t size, off_t offset);
extern "C" ssize_t __wrap_pread(int file, void* into, std::size_t size, off_t offset) {
  if (guard.progress) look_at_clock();
  return __real_pread(file, into, size, offset);
}

}  // namespace onnxlint::wasm

// The other forms of `new` call these two, and `delete` calls `free` already.

void* operator new(std::size_t size) { return onnxlint::wasm::admit(std::malloc(size), size); }

void* operator new(std::size_t size, std::align_val_t alignment) {
  void* block = nullptr;
  posix_memalign(&block, std::max(static_cast<std::size_t>(alignment), sizeof(void*)), size);
  return onnxlint::wasm::admit(block, size);
}
