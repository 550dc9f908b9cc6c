#include "plugins/process/request.h"

#include <algorithm>

#include "linter/text/characters.h"
#include "linter/text/printable.h"

namespace onnxlint::plugins::protocol {

std::string valid_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const std::string_view run(text.begin(), std::ranges::find(text, !is_ascii(text.front()), is_ascii));
    valid += is_utf8(run) ? run : printable(run);
    text.remove_prefix(run.size());
  }
  return valid;
}

}  // namespace onnxlint::plugins::protocol
