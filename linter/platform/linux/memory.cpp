#include "linter/platform/memory.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <memory>
#include <memory_resource>

#include "linter/platform/path.h"
#include "linter/platform/posix/dialect.h"
#include "linter/platform/sanitizer.h"

namespace onnxlint {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;

// Large blocks of arenas ask for huge pages, which spares a large graph most of its page faults.
class HugePages : public std::pmr::memory_resource {
  void* do_allocate(std::size_t size, std::size_t alignment) override {
    void* const block = std::pmr::new_delete_resource()->allocate(size, alignment);
#ifdef MADV_HUGEPAGE
    // It is only advice, so a refusal does no harm.
    if (void* start = block; std::align(huge_page, huge_page, start, size)) {
      madvise(start, size / huge_page * huge_page, MADV_HUGEPAGE);
    }
#endif
    return block;
  }

  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(block, size, alignment);
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace

void budget_memory(std::uint64_t mebibytes) {
  static HugePages resource;
  std::pmr::set_default_resource(&resource);
#ifdef M_ARENA_MAX
  mallopt(M_ARENA_MAX, 1);  // An arena for each thread would take 64 MiB of the address space.
#endif

  // AddressSanitizer reserves terabytes, and cannot survive a refusal.
  if (address_sanitizer_is_on || mebibytes == 0 || mebibytes >= beyond_any_machine) return;
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t in_use = pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE));
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, in_use + (mebibytes << 20U));
  setrlimit(RLIMIT_AS, &limit);
}

std::uint64_t peak_mebibytes(int process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  constexpr std::string_view key = "VmHWM:";
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(key)) return std::stoull(line.substr(key.size())) >> 10U;
  }
  return 0;
}

std::uint64_t dialect::peak_mebibytes_in_group(pid_t group) {
  std::uint64_t largest = 0;
  std::error_code error;
  for (fs::directory_iterator at("/proc", error), end; !error && at != end; at.increment(error)) {
    const std::string name = at->path().filename();
    pid_t process = 0;
    std::from_chars(name.data(), name.data() + name.size(), process);
    if (process > 0 && getpgid(process) == group) largest = std::max(largest, peak_mebibytes(process));
  }
  return largest;
}

}  // namespace onnxlint
