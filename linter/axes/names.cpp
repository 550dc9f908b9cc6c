#include "linter/axes/names.h"

#include <algorithm>
#include <cctype>

namespace onnxlint::axes {

std::vector<std::string> words_in(std::string_view name) {
  constexpr std::size_t longest_read = 256;
  std::vector<std::string> words;
  unsigned char before = ' ';
  for (const unsigned char letter : name.substr(0, longest_read)) {
    const bool starts = std::isalnum(before) == 0 || (std::isdigit(before) == 0) != (std::isdigit(letter) == 0) ||
                        (std::islower(before) != 0 && std::isupper(letter) != 0);
    before = letter;
    if (std::isalnum(letter) == 0) continue;
    if (starts) words.emplace_back();
    words.back() += static_cast<char>(std::tolower(letter));
  }
  return words;
}

bool has_word(std::string_view name, std::initializer_list<std::string_view> any) {
  const std::vector<std::string> words = words_in(name);
  return std::ranges::find_first_of(words, any) != words.end();
}

bool says_batch(std::string_view dimension) {
  return has_word(dimension, {"batch", "batchsize", "nbatch", "bsz"}) &&
         dimension.find_first_of("*+/") == std::string_view::npos && !has_word(dimension, {"x", "times", "per"});
}

bool may_say_batch(std::string_view dimension) {
  return says_batch(dimension) || dimension == "N" || dimension == "B" || dimension == "b" || dimension == "bs";
}

bool is_made_up(std::string_view dimension) {
  const std::vector<std::string> words = words_in(dimension);
  return words.empty() || std::isdigit(static_cast<unsigned char>(words.front().front())) != 0 ||
         (words.size() == 2 && words.front() == "s") || has_word(dimension, {"unk", "none", "dynamic", "dim"});
}

bool says_padding_mask(std::string_view input) {
  if (!has_word(input, {"mask", "masks"}) || has_word(input, {"global", "causal", "head", "cross"})) return false;
  return words_in(input).size() == 1 || has_word(input, {"attention", "attn", "padding", "pad", "input", "src"});
}

bool says_encoder(std::string_view name) { return has_word(name, {"encoder", "enc", "cross", "memory"}); }

}  // namespace onnxlint::axes
