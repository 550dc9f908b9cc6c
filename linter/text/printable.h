#pragma once

#include <string>
#include <string_view>

namespace onnxlint {

/// The one place where untrusted text is disarmed. The result is valid UTF-8 on one line, with `\n`, `\x1b` or
/// `\u202e` in place of control characters, invalid bytes, and invisible or direction-changing characters. The `##[`
/// and `##vso[` that CI runners obey get `\x5b` for their bracket. Applying it twice changes nothing more.
std::string printable(std::string_view text);
/// Whether a glance shows that `printable` would change nothing.
bool is_plainly_printable(std::string_view text);

/// At most `most` bytes, cut between characters and ending in "..." if any were cut.
std::string shortened(std::string_view text, std::size_t most);

}  // namespace onnxlint
