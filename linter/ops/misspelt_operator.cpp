#include "linter/ops/misspelt_operator.h"

#include <array>

#include "linter/model/wording.h"
#include "linter/ops/definition.h"

namespace onnxlint {
namespace {

constexpr auto main_domain = std::to_array<std::string_view>({"com.microsoft"});

// `FastGeluGrad`, from a build for training, is another operator than `FastGelu`.
bool extends(std::string_view name, std::string_view base) {
  return name.size() > base.size() + 2 && name.find(base) != std::string_view::npos;
}

}  // namespace

std::optional<std::string> runtime_slip_advice(const Operator& op) {
  const Definition definition = definition_of(op);
  if (definition.standing != Standing::custom || definition.is_tolerated()) return std::nullopt;
  const std::vector<std::string_view> names = runtime_operator_names(op.domain);
  if (names.empty()) {
    if (!nearest_name(op.domain, main_domain) || !find_runtime_operator(main_domain[0], op.type)) return std::nullopt;
    return fmt::format("did you mean the domain {}?", quote(main_domain[0]));
  }
  if (find_runtime_operator(op.domain, op.type)) return std::nullopt;
  const RuntimeOperator* added = find_runtime_operator("", op.type);
  const bool is_default = standard_domain_of(op.type) == "" || (added && added->until == 0);
  if (op.domain == main_domain[0] && is_default) {
    return fmt::format("did you mean {} of the default domain? Leave the node's domain empty", quote(op.type));
  }
  const std::optional<std::string_view> nearest = nearest_name(op.type, names);
  if (!nearest || extends(op.type, *nearest)) return std::nullopt;
  return fmt::format("did you mean {}?", quote(*nearest));
}

}  // namespace onnxlint
