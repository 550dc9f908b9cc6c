#include "linter/ops/custom_operators.h"

#include <algorithm>
#include <tuple>

#include "linter/model/model.h"
#include "linter/model/wording.h"

namespace onnxlint {

CustomDomains::CustomDomains(const CustomDomains& others, std::span<const std::string> muted_plugins) {
  for (CustomDomain domain : others.domains_) {
    for (CustomOperator& op : domain.operators) {
      if (std::ranges::count(muted_plugins, domain.plugin) > 0) op.infer = nullptr;
    }
    add(std::move(domain));
  }
}

void CustomDomains::add(CustomDomain domain) {
  CustomDomain& kept = domains_.emplace_back(std::move(domain));
  std::vector<CustomOperator>& operators = kept.operators;
  std::ranges::sort(operators, {}, [](const CustomOperator& op) { return std::tie(op.name, op.since); });
  for (std::size_t index = 0; index < operators.size(); ++index) {
    CustomOperator& op = operators[index];
    const bool is_superseded = index + 1 < operators.size() && operators[index + 1].name == op.name;
    op.domain = kept.name;
    op.custom = &kept;
    op.until = is_superseded ? operators[index + 1].since - 1 : kept.version;
    op.plugin = kept.plugin;
    op.activity = fmt::format("inferring {}", Operator{.domain = op.domain, .type = op.name});
  }
}

const CustomDomain* CustomDomains::find(std::string_view name) const {
  const auto found = std::ranges::find(domains_, name, &CustomDomain::name);
  return found == domains_.end() ? nullptr : &*found;
}

void attach(Model& model, const CustomDomains* domains, Progress* progress) {
  model.custom_domains = domains;
  if (progress) model.progress = progress;
  // The model owns its operators.
  for (const Operator* op : model.operators)
    const_cast<Operator*>(op)->custom = domains ? domains->find(op->domain) : nullptr;
}

void attach_like(Model& model, const Model& original) {
  model.data_folder = original.data_folder;
  model.file_path = original.file_path;
  attach(model, original.custom_domains, original.progress);
}

}  // namespace onnxlint
