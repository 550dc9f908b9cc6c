#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "linter/finding/finding.h"
#include "linter/model/name_map.h"
#include "linter/origin/workspace.h"
#include "linter/structure/analyses.h"
#include "linter/structure/site.h"

namespace onnxlint {

/// The PyTorch module that a node belongs to, as `head.score`. Empty for the root module and for other exporters.
std::string module_path(const Node& node);

/// Leads from the parts of a model to the user's lines of Python. No file is touched until one is asked for.
class SourceMap {
 public:
  explicit SourceMap(Analyses& analyses);

  /// For a node, the line that made it; for a weight, the line that reads it; for an input, its parameter of `forward`.
  /// The folders must be the same at every call.
  [[nodiscard]] std::optional<Source> find(const Site& site, const std::string& workspace,
                                           std::span<const std::string> source_roots) const;
  /// All lines in those folders that were running when the node was made, innermost first.
  [[nodiscard]] std::vector<Source> stack_of(const Node& node, const std::string& workspace,
                                             std::span<const std::string> source_roots) const;

 private:
  struct Signature {
    const Workspace::Match* file = nullptr;  ///< Null if `forward` was not found.
    std::string_view function;
    std::uint32_t line = 0;
  };

  [[nodiscard]] const Value* value_at(const Site& site) const;
  [[nodiscard]] Signature find_forward() const;
  [[nodiscard]] std::optional<Source> of_input(const ValueInfo& input) const;
  [[nodiscard]] std::optional<Source> of_readers(const Value& value) const;
  [[nodiscard]] const std::optional<Source>& of_node(const Node& node) const;

  const Model& model_;
  const Node* first_traced_ = nullptr;
  mutable std::optional<Workspace> workspace_;
  mutable std::optional<NameMap<const Value*>> initializers_;
  // Many findings may lead to one long trace.
  mutable std::optional<Signature> forward_;
  mutable std::unordered_map<const Node*, std::optional<Source>> by_node_;
};

}  // namespace onnxlint
