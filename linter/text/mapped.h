#pragma once

#include <functional>
#include <type_traits>
#include <vector>

namespace onnxlint {

/// What `convert` makes of each item.
template <class Items, class Convert>
auto mapped(Items&& items, const Convert& convert) {
  std::vector<std::decay_t<std::invoke_result_t<const Convert&, decltype(*items.begin())>>> results;
  results.reserve(items.size());
  for (auto&& item : items) results.push_back(std::invoke(convert, item));
  return results;
}

}  // namespace onnxlint
