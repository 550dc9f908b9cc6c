#include "linter/project/input.h"

#include <fmt/format.h>

#include <vector>

#include "linter/load/wire.h"
#include "linter/platform/files.h"

namespace onnxlint {

std::string cannot_read(std::string_view path, std::string_view cause) {
  return fmt::format("cannot read `{}`: {}", path, cause);
}

Descriptor spool(Handle stream) {
  if (is_unread_file(stream)) return Descriptor::duplicate(stream);
  if (is_terminal(stream)) throw IoError("It is a terminal; pipe a model into it");

  const auto in_folder = [&](const auto& action) {
    try {
      return action();
    } catch (const IoError& error) {
      throw IoError(fmt::format("{} for a temporary copy in `{}`; set TMPDIR to another folder", error.what(),
                                temporary_folder()));
    }
  };
  Descriptor copy = in_folder(make_temporary_file);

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
