#pragma once

// Tokens, keys and passwords in a model's text. Whatever prints such text masks them first.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace onnxlint {

struct Secret {
  std::string_view kind;  ///< "a Hugging Face token".
  std::size_t offset = 0;
  std::size_t length = 0;
  std::size_t public_length = 0;  ///< Of its start, which names the issuer and may be shown.
};

/// The first one. `label` is the metadata key or attribute name that the text is stored under, if any.
std::optional<Secret> find_secret(std::string_view text, std::string_view label = {});

/// The text with `[hidden]` in place of each secret.
std::string without_secrets(std::string_view text, std::string_view label = {});

}  // namespace onnxlint
