#include "linter/text/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "linter/text/user_error.h"

namespace onnxlint {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

bool has_extension(std::string_view path, std::string_view extension) {
  return lower_case(path.substr(std::min(path.rfind('.'), path.size()))) == lower_case(extension);
}

std::string slashed(std::string_view path) {
  std::string result(path);
  std::ranges::replace(result, '\\', '/');
  return result;
}

std::string parse_path(std::string_view written) {
  // In double quotes, the `\f` of `models\fusion.onnx` has become a form feed.
  if (std::ranges::any_of(written, [](unsigned char byte) { return std::iscntrl(byte) != 0; })) {
    throw UserError("the path has an escape such as `\\t` in it; put a path with backslashes in single quotes");
  }
  std::string path = slashed(written);
  if (path.find(":/") == 1 && std::isalpha(static_cast<unsigned char>(path.front())) != 0) {
    throw UserError(
        fmt::format("the path starts with the Windows drive `{}`; write a relative one", path.substr(0, 2)));
  }
  return path;
}

}  // namespace onnxlint
