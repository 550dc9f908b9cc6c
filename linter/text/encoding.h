#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace onnxlint {

/// Whether the bytes begin with the byte order mark of UTF-16, in either byte order.
bool has_utf16_mark(std::string_view bytes);

/// A text file as UTF-8, with no byte order mark and with LF for CRLF.
std::string decode_text(std::string_view bytes);

/// What to tell someone whose file did not parse, if `decode_text` could not mend the way it was saved.
std::optional<std::string_view> encoding_fault(std::string_view decoded);

/// How many characters take more than a byte. Absent if the text is not UTF-8; it may stop inside a character.
std::optional<std::size_t> count_utf8_sequences(std::string_view text);

/// The bytes that a run of Base64 digits stands for, in either alphabet. It may hold line ends, and stop anywhere.
std::string decode_base64(std::string_view digits);

/// Whether there is no control character but those that lay out text.
bool is_plain_text(std::string_view text);

}  // namespace onnxlint
