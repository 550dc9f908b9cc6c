#include "linter/text/user_error.h"

#include <fmt/format.h>

#include "linter/text/mapped.h"
#include "linter/text/phrases.h"

namespace onnxlint {

UserError unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known,
                       std::string_view hint) {
  std::string advice(hint);
  if (const auto nearest = nearest_name(name, known)) {
    advice = fmt::format("did you mean {}?", quote(*nearest));
  } else if (hint.empty()) {
    advice = "expected " + listed(mapped(known, quote), "or", known.size());
  }
  return UserError{fmt::format("unknown {} {}; {}", kind, quote(name), advice)};
}

}  // namespace onnxlint
