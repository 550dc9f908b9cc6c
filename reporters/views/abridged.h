#pragma once

#include <string>
#include <string_view>

#include "linter/text/printable.h"
#include "linter/text/secrets.h"

namespace onnxlint::views {

/// A name or a value as inventories give it: short, printable and without secrets, even one that the cut goes through.
inline std::string abridged(std::string_view text, std::string_view key = {}) {
  constexpr std::size_t longest_text = 200;
  constexpr std::size_t longest_searched = 16 << 10;
  return printable(shortened(without_secrets(text.substr(0, longest_searched), key), longest_text));
}

}  // namespace onnxlint::views
