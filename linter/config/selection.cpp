#include "linter/config/selection.h"

#include <fmt/format.h>

#include <vector>

#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

constexpr std::string_view where_to_look = "`onnxlint rules` lists them";

// With its slash; empty for a built-in rule.
std::string_view vendor_of(std::string_view id) { return id.substr(0, id.find('/') + 1); }

const Rule& stand_in(std::string_view kind, std::string_view name, std::span<const std::string_view> known,
                     const Catalogue& catalogue) {
  if (vendor_of(name).empty()) throw unknown_name(kind, name, known, where_to_look);
  if (catalogue.lacks_plugin) return Catalogue::unloaded;
  throw unknown_name(kind, name, known, "no plugin that is loaded has it, and no `[[custom]]` table");
}

}  // namespace

const Rule Catalogue::unloaded{.id = "unloaded", .category = Category::custom, .severity = Severity::error};

const Rule& Catalogue::find(std::string_view id) const {
  std::vector<std::string_view> ids;
  for (const Rule* rule : rules) {
    if (rule->id == id) return *rule;
    ids.push_back(rule->id);
  }
  return stand_in("rule", id, ids, *this);
}

bool Selector::matches(const Rule& candidate) const {
  if (scope == Scope::defaults) return candidate.is_default();
  if (scope == Scope::category) return candidate.category == category;
  if (scope == Scope::vendor) return vendor_of(candidate.id) == vendor_of(rule->id);
  return scope == Scope::all || &candidate == rule;
}

Selector parse_selected(std::string_view name, const Catalogue& catalogue) {
  if (name == "all") return {.scope = Selector::Scope::all};
  if (name == "default") return {.scope = Selector::Scope::defaults};
  std::vector<std::string_view> known{"all", "default"};
  for (int index = 0; index < category_count; ++index) {
    const auto category = static_cast<Category>(index);
    if (in_words(category) == name) return {.scope = Selector::Scope::category, .category = category};
    known.push_back(in_words(category));
  }
  for (const Rule* rule : catalogue.rules) {
    if (rule->id == name) return {.scope = Selector::Scope::rule, .rule = rule};
    if (name.ends_with("/*") && vendor_of(rule->id) == name.substr(0, name.size() - 1)) {
      return {.scope = Selector::Scope::vendor, .rule = rule};
    }
    known.push_back(rule->id);
  }
  return {.scope = Selector::Scope::rule, .rule = &stand_in("rule or category", name, known, catalogue)};
}

Selector parse_ignored(std::string_view name, const Catalogue& catalogue) {
  const Selector selector = parse_selected(name, catalogue);
  if (selector.rule && catalogue.is_always_on(*selector.rule)) {
    throw UserError(fmt::format("`{}` cannot be ignored, because a file that was not checked must not pass; {}", name,
                                selector.rule == catalogue.unreadable_model
                                    ? "`exclude` the file, or accept it with `[[allow]]`"
                                    : "`exclude` the file, or raise `time-limit` or `memory-limit`"));
  }
  return selector;
}

}  // namespace onnxlint
