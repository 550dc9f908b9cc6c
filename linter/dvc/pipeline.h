#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "linter/dvc/record.h"
#include "linter/dvc/yaml_values.h"
#include "linter/platform/path.h"

namespace onnxlint::dvc {

/// What `dvc.lock` does not say of a stage.
struct Stage {
  fs::path folder;              ///< Where the paths of its outputs start.
  std::set<fs::path> left_out;  ///< Its metrics and plots, and the outputs that DVC does not store.
};

/// The `dvc.yaml` of a folder. Everything throws `IoError`.
class Pipeline {
 public:
  Pipeline(fs::path folder, const ReadFile& read);

  /// By its name in the lock, such as `export@small`. Absent if the pipeline has it no longer.
  [[nodiscard]] std::optional<Stage> stage(const std::string& name) const;

 private:
  [[nodiscard]] YAML::Node load(const std::string& name) const;
  [[nodiscard]] std::vector<YAML::Node> variables_of(const YAML::Node& owner) const;

  fs::path folder_;
  const ReadFile& read_;
  YAML::Node root_;
  std::vector<YAML::Node> variables_;
};

}  // namespace onnxlint::dvc
