#include "linter/platform/whole_file.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <vector>

#include "linter/platform/byte_source.h"
#include "linter/platform/descriptor.h"

namespace onnxlint {
namespace {

std::vector<std::string>& paths_read() {
  static std::vector<std::string> paths;
  return paths;
}

}  // namespace

std::span<const std::string> files_read_whole() { return paths_read(); }

std::string read_whole_file(const std::string& path, std::size_t most_mebibytes) {
  const Descriptor stream(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  paths_read().push_back(path);
  std::string bytes;
  std::vector<char> buffer(std::size_t{64} << 10U);
  while (const std::size_t size = read_some(stream.get(), buffer.data(), buffer.size())) {
    bytes.append(buffer.data(), size);
    if (bytes.size() > most_mebibytes << 20U) throw IoError(fmt::format("It is larger than {} MiB", most_mebibytes));
  }
  return bytes;
}

}  // namespace onnxlint
