#include "linter/run/input.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "linter/load/wire.h"
#include "linter/platform/byte_source.h"

namespace onnxlint {

std::string cannot_read(std::string_view path, std::string_view cause) {
  return fmt::format("cannot read `{}`: {}", path, cause);
}

Descriptor spool(int stream) {
  struct stat status{};
  if (fstat(stream, &status) != 0) throw IoError(last_system_error());
  if (S_ISREG(status.st_mode) && lseek(stream, 0, SEEK_CUR) == 0) return Descriptor(dup(stream));
  if (isatty(stream) != 0) throw IoError("It is a terminal; pipe a model into it");

  const char* const chosen = std::getenv("TMPDIR");
  const std::string folder = chosen && *chosen != '\0' ? chosen : "/tmp";
  const auto in_folder = [&](const auto& action) {
    try {
      return action();
    } catch (const IoError& error) {
      throw IoError(fmt::format("{} for a temporary copy in `{}`; set TMPDIR to another folder", error.what(), folder));
    }
  };
  std::string name = folder + "/onnxlint-XXXXXX";
  Descriptor copy = in_folder([&] { return Descriptor(mkstemp(name.data())); });
  unlink(name.c_str());

  // The loader refuses what is larger than any model, so an endless stream need not fill the disk.
  std::vector<char> buffer(std::size_t{256} << 10U);
  for (std::uint64_t copied = 0; copied <= largest_message;) {
    const std::size_t got = read_some(stream, buffer.data(), buffer.size());
    if (got == 0) break;
    in_folder([&] { write_all(copy.get(), {buffer.data(), got}); });
    copied += got;
  }
  return copy;
}

}  // namespace onnxlint
