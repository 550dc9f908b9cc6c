#pragma once

// How messages give names, numbers and lists.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "linter/text/formatting.h"

namespace onnxlint {

/// The name in backticks, shortened in the middle if it is very long.
std::string quote(std::string_view name);

/// "1 node", "3 nodes". `plural` defaults to the noun and an "s".
std::string count_of(std::uint64_t count, std::string_view noun, std::string_view plural = {});
/// "[0,2,1]", cut short if it is long.
std::string list_text(std::span<const std::int64_t> numbers);
/// "12 bytes", "3.5 MiB".
std::string byte_size(std::uint64_t bytes);
/// "a", "a and b", "a, b, c and 4 more".
std::string listed(const std::vector<std::string>& items, std::string_view conjunction = "and", std::size_t most = 5);

/// The candidate that `name` is most likely a slip for, if any is close.
std::optional<std::string_view> nearest_name(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace onnxlint
