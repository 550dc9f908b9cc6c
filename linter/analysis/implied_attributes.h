#pragma once

#include <map>
#include <string_view>

#include "linter/model/arena.h"
#include "linter/ops/definition.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// That of the standard or a plugin, or else ONNX Runtime's newest. Null if there is none.
const Schema* best_schema(const Definition& definition);
inline const Schema* best_schema(const Operator& op) { return best_schema(definition_of(op)); }

/// The attributes of nodes as if each were written out. The specification gives some defaults only in words, because
/// they follow from the inputs: `kernel_shape` from the weights, `strides` and `perm` from the rank.
class ImpliedAttributes {
 public:
  explicit ImpliedAttributes(Analyses& analyses) : analyses_(analyses) {}

  /// The node's own, or else the schema's default. Null if there is neither.
  [[nodiscard]] const Attribute* stated(const Node& node, std::string_view name) const;
  /// That, or else what follows from the node's inputs, if enough is known of them.
  [[nodiscard]] const Attribute* find(const Node& node, std::string_view name) const;

 private:
  Analyses& analyses_;
  mutable Arena arena_;
  mutable std::map<std::pair<const Node*, const AttributeSpec*>, const Attribute*> known_;
};

}  // namespace onnxlint
