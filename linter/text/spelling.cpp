#include "linter/text/spelling.h"

#include <fmt/format.h>

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include "linter/text/plain_text.h"
#include "linter/text/user_error.h"

namespace onnxlint {

std::string lower_case(std::string_view text) { return absl::AsciiStrToLower(text); }

bool has_extension(std::string_view path, std::string_view extension) {
  return absl::EqualsIgnoreCase(path.substr(std::min(path.rfind('.'), path.size())), extension);
}

std::string slashed(std::string_view path) { return replaced(path, {{"\\", "/"}}); }

std::string parse_path(std::string_view written) {
  // In double quotes, the `\f` of `models\fusion.onnx` has become a form feed.
  if (std::ranges::any_of(written, absl::ascii_iscntrl)) {
    throw UserError("the path has an escape such as `\\t` in it; put a path with backslashes in single quotes");
  }
  std::string path = slashed(written);
  if (path.find(":/") == 1 && absl::ascii_isalpha(path.front())) {
    throw UserError(
        fmt::format("the path starts with the Windows drive `{}`; write a relative one", path.substr(0, 2)));
  }
  return path;
}

}  // namespace onnxlint
