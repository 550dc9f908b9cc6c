#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint::views {

/// In a folded report, a list that is longer than the first is cut to the second.
constexpr std::size_t longest_unfolded_list = 12;
constexpr std::size_t shown_before_fold = 10;

/// One change, or the stand-in for those that are left out, which has only a `part` and a `remark`. The model's text in
/// it is not yet printable.
struct DiffRow {
  /// Where a node is: `after` and a name.
  struct Place {
    std::string_view relation;
    std::string names;
  };

  std::string_view mark;  ///< `+`, `-` or `~`.
  std::string_view part;  ///< `input`, `opset`, `weight`.
  std::string name;
  std::string before;
  std::string after;
  std::string remark;  ///< Words of our own.
  std::vector<Place> places;
};

}  // namespace onnxlint::views
