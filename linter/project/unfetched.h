#pragma once

#include <string>
#include <vector>

#include "linter/config/config.h"
#include "linter/dvc/outputs.h"
#include "linter/project/input.h"

namespace onnxlint {

/// Something that DVC tracks and the working tree lacks.
struct Unfetched {
  std::string path;        ///< Absolute.
  bool is_folder = false;  ///< Only if DVC has not even fetched the list of its files.

  /// For `Input::absence`, with the path as the user would type it.
  [[nodiscard]] std::string explain(const std::string& typed) const;
};

/// Whether the input stands for a whole folder of which nothing is known.
inline bool is_unfetched_folder(const Input& input) {
  return !input.absence.empty() && input.data_folder == input.path;
}

/// What a search of `place` would yield once DVC had fetched it, and the folders of which that is not known.
/// `place` is absolute, has no links, and need not exist.
std::vector<Unfetched> unfetched_within(const std::string& place, const dvc::Outputs& outputs, const Config& config);

}  // namespace onnxlint
