#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "linter/origin/python_text.h"

namespace onnxlint {

/// Finds the files that a stack trace names. The names are untrusted, so it opens only `.py` files that, with all
/// links followed, lie in the workspace or in a source root.
class Workspace {
 public:
  struct Match {
    std::string path;  ///< From the working directory.
    const PythonText* text = nullptr;
    bool by_name_alone = false;  ///< No folder of the recorded path agrees, so it may be an unrelated file.
  };

  /// With an empty `folder` nothing is ever opened.
  Workspace(const std::string& folder, std::span<const std::string> source_roots, const std::string& model_file);

  /// The files whose path ends as `recorded` does; the longest agreement first.
  const std::vector<Match>& matches(std::string_view recorded);

 private:
  std::vector<Match> search(std::string_view recorded);
  const PythonText* read(const std::string& file);

  std::vector<std::string> bounds_;  ///< With links resolved, as are the roots.
  std::vector<std::string> roots_;   ///< Where the end of a path is tried, in order.
  std::map<std::string, std::vector<Match>, std::less<>> matches_;
  std::map<std::string, std::unique_ptr<PythonText>> files_;
};

}  // namespace onnxlint
