#include "linter/platform/memory.h"

#include <sys/mman.h>

namespace onnxlint {

std::shared_ptr<void> map_shared(const Descriptor& file, std::size_t size) {
  const int flags = MAP_SHARED | (file.is_open() ? 0 : MAP_ANONYMOUS);
  void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, flags, file.get(), 0);
  if (start == MAP_FAILED) throw IoError(last_system_error());
  return {start, [size](void* mapped) { munmap(mapped, size); }};
}

}  // namespace onnxlint
