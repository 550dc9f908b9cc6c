#pragma once

#include <memory>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "linter/shapes/fault.h"
#include "linter/structure/analyses.h"
#include "linter/targets/profile.h"

namespace onnxlint {
class Inference;
}

namespace onnxlint::targets {

/// Why a node is not simply supported.
enum class Cause : std::uint8_t {
  none,
  unlisted,  ///< The release does not have the operator.
  opset,     ///< It has it at other opsets.
  type,      ///< It has it for other types.
  form,      ///< It has it under other conditions.
  listed,    ///< The profile gives the status outright.
  cast,      ///< The target casts to a type that it has.
  restriction,
  schema,  ///< The node does not fit the form that ONNX Runtime's own operator has in the release.
};

/// A target's answer for one node. It is cheap: the words come later, once for all nodes with the same answer.
struct Answer {
  Status status = Status::supported;
  Cause cause = Cause::none;
  const Target* target = nullptr;  ///< Whose answer it is: the one that was asked, or its fallback.
  const Kernel* kernel = nullptr;  ///< The one that matched, or else one that comes near.
  const Restriction* restriction = nullptr;
  const Value* value = nullptr;  ///< The one whose type is at fault.
  bool is_handed_over = false;   ///< The fallback takes the node.

  [[nodiscard]] bool runs() const { return status <= Status::fallback; }
};

/// Equal for the nodes that one change would mend.
using CauseKey = std::tuple<std::string_view, std::string_view, Cause, const Kernel*, const Restriction*, TypeMask>;

/// Stands in one type for another, throughout a node.
struct Retyping {
  TypeMask from = 0;
  TypeMask to = 0;
};

/// Looks the nodes of one model up in one target, which must outlive it.
class Support {
 public:
  Support(const Target& target, Analyses& analyses);

  [[nodiscard]] Answer of(const Node& node);
  /// The same by the operator table alone, and without the fallback.
  [[nodiscard]] Answer in_table(const Node& node, Retyping retyping = {});
  /// The target's own kernels for the node's operator, at any opset.
  [[nodiscard]] const std::vector<const Kernel*>& kernels(const Node& node) { return listing(*node.op).kernels; }
  /// The types that the kernels at the node's opset take in the place of `value`.
  [[nodiscard]] TypeMask types_for(const Node& node, const Value& value);
  [[nodiscard]] TypeMask type_of(const Value* value) const;
  [[nodiscard]] CauseKey cause_key(const Node& node, const Answer& answer) const;
  /// Why the release's own schema does not let the node load, if it does not.
  [[nodiscard]] std::optional<Fault> schema_refusal(const Node& node) const;

 private:
  struct Listing {
    std::vector<const Kernel*> kernels;
    std::vector<const Restriction*> restrictions;
  };

  const Listing& listing(const Operator& op);
  [[nodiscard]] Answer own_answer(const Node& node);
  [[nodiscard]] Answer kernel_answer(const Node& node);
  [[nodiscard]] const Value* misfit(const Node& node, const Kernel& kernel, Retyping retyping) const;

  const Target& target_;
  Analyses& analyses_;
  const Inference& inference_;
  std::unordered_map<const Operator*, Listing> listings_;  ///< Sparse, since each finding makes its own `Support`.
  std::unique_ptr<Support> fallback_;
};

/// The limit of the target or of its fallback that a version lies outside, if any. No domain means the IR version.
const VersionLimit* broken_limit(const Target& target, std::optional<std::string_view> domain,
                                 std::optional<std::int64_t> version);

Status status_of(Effect effect);

}  // namespace onnxlint::targets
