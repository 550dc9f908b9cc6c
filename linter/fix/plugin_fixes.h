#pragma once

#include <map>

#include "linter/engine/settings.h"
#include "linter/fix/draft.h"

namespace onnxlint {

/// Judges the fixes of plugins a pass at a time, so that one which does harm is named.
class PluginFixes {
 public:
  /// Applies the fixes that a plugin's rule has for so many `findings`. Throws `FixRefused` if the built-in rules among
  /// `settings` then find a new error or a new doubt that the model is valid, or if the findings do not get fewer.
  void apply(const Rule& rule, std::size_t findings, const Edits& edits, Draft& draft, Settings settings);

 private:
  struct Course {
    std::size_t fewest = SIZE_MAX;
    int stalls = 0;
  };

  std::map<const Rule*, Course> courses_;
};

}  // namespace onnxlint
