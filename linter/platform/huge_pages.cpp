#include "linter/platform/huge_pages.h"

#include <sys/mman.h>

#include <memory>
#include <memory_resource>

namespace onnxlint {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;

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

void use_huge_pages_for_arenas() {
  static HugePages resource;
  std::pmr::set_default_resource(&resource);
}

}  // namespace onnxlint
