#include "linter/finding/pairing.h"

#include <algorithm>
#include <unordered_map>

namespace onnxlint {

void Pairing::by(const Key& old_key, const Key& new_key, const Fit& fits) {
  std::unordered_map<std::string, std::vector<std::size_t>> waiting;  // The first comes last.
  for (std::size_t index = new_of_.size(); index-- > 0;) {
    if (!new_of_[index]) waiting[old_key(index)].push_back(index);
  }
  waiting.erase("");
  for (std::size_t index = 0; index < old_of_.size() && !waiting.empty(); ++index) {
    if (old_of_[index]) continue;
    const auto found = waiting.find(new_key(index));
    if (found == waiting.end()) continue;
    std::vector<std::size_t>& olds = found->second;
    const auto old =
        std::find_if(olds.rbegin(), olds.rend(), [&](std::size_t each) { return !fits || fits(each, index); });
    if (old == olds.rend()) continue;
    join(*old, index);
    olds.erase(std::next(old).base());
    if (olds.empty()) waiting.erase(found);
  }
}

void Pairing::join(std::size_t old_index, std::size_t new_index) {
  new_of_[old_index] = new_index;
  old_of_[new_index] = old_index;
}

}  // namespace onnxlint
