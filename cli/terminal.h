#pragma once

#include <cstdint>
#include <string_view>

#include "linter/platform/descriptor.h"

namespace onnxlint::cli {

enum class ColourChoice : std::uint8_t { automatic, always, never };

/// Whether `stream` is a terminal that understands escape sequences.
bool is_capable_terminal(Handle stream);
/// `on_terminal` says where the text is going.
bool wants_colour(ColourChoice choice, bool on_terminal);

/// Writes to standard output. Throws `UserError`.
void print(std::string_view text);
/// Writes one line to standard error, made printable.
void print_error(std::string_view message);

}  // namespace onnxlint::cli
