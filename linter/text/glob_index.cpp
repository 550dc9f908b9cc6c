#include "linter/text/glob_index.h"

#include <algorithm>
#include <string>

#include "linter/text/spelling.h"

namespace onnxlint {

GlobIndex::GlobIndex(std::vector<Entry> entries) : entries_(std::move(entries)) {
  std::vector<std::vector<std::string>> texts;
  std::unordered_map<std::string, std::size_t> uses;
  for (const Entry& entry : entries_) {
    for (const std::string& text : texts.emplace_back(entry.glob.in_lower_case().fixed_texts())) ++uses[text];
  }
  const auto is_better = [&](const std::string& one, const std::string& other) {
    return std::pair(uses[one], other.size()) < std::pair(uses[other], one.size());
  };
  for (std::size_t place = 0; place < entries_.size(); ++place) {
    const std::string text = texts[place].empty() ? "" : std::ranges::min(texts[place], is_better);
    by_hash_of_text_[std::hash<std::string_view>()(text)].push_back(place);
    text_lengths_.insert(text.size());
  }
}

std::vector<std::size_t> GlobIndex::matching(std::string_view absolute_path) const {
  const std::string lower = lower_case(absolute_path);
  std::vector<std::size_t> places;
  for (const std::size_t length : text_lengths_) {
    const std::size_t last_start = length == 0 ? 0 : lower.size();
    for (std::size_t start = 0; start <= last_start && start + length <= lower.size(); ++start) {
      const std::string_view text = std::string_view(lower).substr(start, length);
      const auto found = by_hash_of_text_.find(std::hash<std::string_view>()(text));
      if (found != by_hash_of_text_.end()) places.insert(places.end(), found->second.begin(), found->second.end());
    }
  }
  std::set<std::size_t> numbers;
  for (const std::size_t place : places) {
    if (entries_[place].glob.matches(absolute_path)) numbers.insert(entries_[place].number);
  }
  return {numbers.begin(), numbers.end()};
}

}  // namespace onnxlint
