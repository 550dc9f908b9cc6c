#include "linter/platform/whole_file.h"

#include <fmt/format.h>

namespace onnxlint {

std::string read_whole_file(const std::string& path, std::size_t most_mebibytes) {
  const Descriptor stream(path, Access::read);
  std::string bytes;
  std::vector<char> buffer(std::size_t{64} << 10U);
  while (const std::size_t size = read_some(stream.get(), buffer.data(), buffer.size())) {
    bytes.append(buffer.data(), size);
    if (bytes.size() > most_mebibytes << 20U) throw IoError(fmt::format("It is larger than {} MiB", most_mebibytes));
  }
  return bytes;
}

std::string RememberedFiles::read(const std::string& path, std::size_t most_mebibytes) {
  for (const auto& [known, text] : texts) {
    if (known == path) return text;
  }
  return texts.emplace_back(path, read_whole_file(path, most_mebibytes)).second;
}

}  // namespace onnxlint
