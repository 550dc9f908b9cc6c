#include "linter/ops/runtime_operators.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <span>
#include <utility>

#include "linter/model/graph.h"
#include "linter/ops/schema.h"

namespace onnxlint {
namespace {

constexpr auto table = std::to_array<RuntimeOperator>({
#include "linter/ops/runtime_operators.inc"
});

constexpr auto key_of(const RuntimeOperator& op) { return std::pair(op.domain, op.name); }
static_assert(std::ranges::is_sorted(table, {}, key_of));

std::span<const RuntimeOperator> forms_named(std::string_view domain, std::string_view name) {
  return std::ranges::equal_range(table, std::pair(domain, name), {}, key_of);
}

}  // namespace

std::string in_words(RuntimeRelease release) { return fmt::format("{}.{}", release.major, release.minor); }

std::vector<RuntimeRelease> runtime_releases() {
  std::set<RuntimeRelease> releases;
  for (const RuntimeOperator& form : table) {
    for (RuntimeRelease release = form.first; release.minor <= form.last.minor; ++release.minor) {
      releases.insert(release);
    }
  }
  return {releases.begin(), releases.end()};
}

const RuntimeOperator* find_runtime_operator(std::string_view domain, std::string_view name) {
  const std::span<const RuntimeOperator> forms = forms_named(domain, name);
  return forms.empty() ? nullptr : &forms.back();
}

std::vector<const RuntimeOperator*> runtime_forms(const Operator& op) {
  std::vector<const RuntimeOperator*> forms;
  for (const RuntimeOperator& form : forms_named(op.domain, op.type) | std::views::reverse) {
    // An import that is missing or has no version is another rule's finding.
    const bool applies = op.opset < 1 || (op.opset >= form.since && (form.until == 0 || op.opset <= form.until));
    if (applies) forms.push_back(&form);
  }
  return forms;
}

std::vector<std::string_view> runtime_operator_names(std::string_view domain) {
  std::vector<std::string_view> names;
  for (const RuntimeOperator& form : std::ranges::equal_range(table, domain, {}, &RuntimeOperator::domain)) {
    if (names.empty() || names.back() != form.name) names.push_back(form.name);
  }
  return names;
}

bool is_runtime_domain(std::string_view domain) {
  return newest_opset(domain) || domain.starts_with("com.microsoft") ||
         std::ranges::binary_search(table, domain, {}, &RuntimeOperator::domain);
}

}  // namespace onnxlint
