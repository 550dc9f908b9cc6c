#pragma once

// Conditions that many of ONNX Runtime's own kernels share, worded once. Each throws a `Fault` if it is not met.

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "linter/shapes/call.h"

namespace onnxlint {

/// `when` completes "which it needs": "when `do_rotary` is set".
void require_input(const Call& call, std::size_t input, std::string_view when);
void require_output(const Call& call, std::size_t output, std::string_view when);
/// `when` completes "which it does not take".
void require_no_input(const Call& call, std::size_t input, std::string_view when);
void require_both_or_neither(const Call& call, std::size_t a, std::size_t b);

void require_rank_among(const Call& call, std::size_t input, std::initializer_list<std::size_t> ranks);
void require_same_shape(Call& call, std::size_t input, std::size_t other);

/// `why` names the axes of each: "[batch] or [batch, keys]". Unlike `Call::require_shape`, this pins no dimension.
void require_shape_among(const Call& call, std::size_t input, const std::vector<std::vector<Expr>>& shapes,
                         std::string_view why);
/// Of an input whose shape does not matter. `why` explains the number: "one for each column".
void require_count(const Call& call, std::size_t input, const Expr& count, std::string_view why);
/// `what` names the size: "head size".
void require_multiple(const Call& call, const Expr& size, const Expr& factor, std::string_view what);
/// Of the elements that the file itself gives. `what` names one: "position".
void require_values_within(Call& call, std::size_t input, const Expr& least, const Expr& most, std::string_view what);

std::int64_t require_among(const Call& call, std::string_view attribute, std::initializer_list<std::int64_t> allowed,
                           std::int64_t fallback = 0);
/// Like `Call::require_one_of`, for a kernel that ignores the case of the letters. Returns the one of `allowed`.
std::string_view require_word(const Call& call, std::string_view attribute,
                              std::initializer_list<std::string_view> allowed);
void require_epsilon(const Call& call);
/// A power of two, and at least 16.
std::int64_t require_block_size(const Call& call);
/// `strides`, `dilations` and `pads` fit the input's rank. ONNX Runtime checks this while it loads the model.
void require_window_lists(const Call& call);
/// The size of one of so many heads, which `attribute` counts.
Expr head_size(const Call& call, const Expr& hidden, const Expr& heads, std::string_view attribute = "num_heads");

/// The input's shape with another last size. Absent if its rank is unknown or 0.
std::optional<std::vector<Expr>> with_last_size(const Call& call, std::size_t input, const Expr& size);

}  // namespace onnxlint
