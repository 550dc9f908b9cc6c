#include "linter/text/spelling.h"

#include <fmt/format.h>

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include "linter/text/plain_text.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

#ifdef _WIN32
constexpr bool has_drives = true;
#else
constexpr bool has_drives = false;
#endif

bool starts_with_drive(std::string_view path) { return path.find(":/") == 1 && absl::ascii_isalpha(path.front()); }

}  // namespace

std::string lower_case(std::string_view text) { return absl::AsciiStrToLower(text); }

bool has_extension(std::string_view path, std::string_view extension) {
  return absl::EqualsIgnoreCase(path.substr(std::min(path.rfind('.'), path.size())), extension);
}

std::string slashed(std::string_view path) { return replaced(path, {{"\\", "/"}}); }

bool is_absolute_path(std::string_view path) {
  return path.starts_with('/') || (has_drives && starts_with_drive(path));
}

std::string parse_path(std::string_view written) {
  // In double quotes, the `\f` of `models\fusion.onnx` has become a form feed.
  if (std::ranges::any_of(written, absl::ascii_iscntrl)) {
    throw UserError("the path has an escape such as `\\t` in it; put a path with backslashes in single quotes");
  }
  std::string path = slashed(written);
  if (starts_with_drive(path) && !has_drives) {
    throw UserError(
        fmt::format("the path starts with the Windows drive `{}`; write a relative one", path.substr(0, 2)));
  }
  if (starts_with_drive(path)) path.front() = absl::ascii_toupper(path.front());
  return path;
}

}  // namespace onnxlint
