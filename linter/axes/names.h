#pragma once

// What the names of inputs, outputs and dimensions say that they are for.

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint::axes {

/// In lower case. Words end at punctuation, before a capital, and between letters and digits.
std::vector<std::string> words_in(std::string_view name);
bool has_word(std::string_view name, std::initializer_list<std::string_view> any);

/// `batch`, `image_batch_size`; not `batch*heads`.
bool says_batch(std::string_view dimension);
/// Also `N`, `B` and `bs`, which mean the batch on an input's first axis.
bool may_say_batch(std::string_view dimension);
/// No name, or one that an exporter made up: `unk__12`, `s77`.
bool is_made_up(std::string_view dimension);

/// Whether an input is meant to hide padding.
bool says_padding_mask(std::string_view input);
/// Whether it belongs to what a decoder reads from its encoder.
bool says_encoder(std::string_view name);

}  // namespace onnxlint::axes
