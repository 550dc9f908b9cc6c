#include "linter/diff/setting_changes.h"

#include <algorithm>
#include <array>
#include <map>

#include "linter/text/secrets.h"

namespace onnxlint {

std::vector<NodeChange::Detail> setting_changes(const Outline& olds, const Outline::Item& before, const Outline& news,
                                                const Outline::Item& after) {
  struct Stated {
    const Outline::Setting* setting = nullptr;
    bool is_implied = false;

    [[nodiscard]] bool is_usual() const { return !setting || is_implied || setting->is_default; }
  };
  std::map<std::string_view, std::array<Stated, 2>> by_name;
  const auto add = [&](std::size_t side, const Outline& outline, const Outline::Item& item) {
    for (const Outline::Setting& usual : outline.kinds[item.kind].defaults) by_name[usual.name][side] = {&usual, true};
    for (const Outline::Setting& own : item.settings) by_name[own.name][side] = {&own, false};
  };
  add(0, olds, before);
  add(1, news, after);

  const bool has_same_version = olds.kinds[before.kind].since == news.kinds[after.kind].since;
  std::vector<NodeChange::Detail> details;
  for (const auto& [name, sides] : by_name) {
    const Outline::Setting* const was = sides[0].setting;
    const Outline::Setting* const is = sides[1].setting;
    const bool has_other_type = was && is && !was->type.empty() && !is->type.empty() && was->type != is->type;
    const bool has_moved = has_same_version && was && is && was->is_input != is->is_input;
    // An attribute that only one of the opsets has is no change while it keeps its default.
    if (was && is ? was->hash == is->hash && !has_other_type && !has_moved : sides[0].is_usual() && sides[1].is_usual())
      continue;
    const auto text_of = [&](const Stated& stated) -> std::optional<std::string> {
      if (!stated.setting) return std::nullopt;
      std::string text = (has_other_type ? stated.setting->type + ' ' : "") + without_secrets(stated.setting->text);
      if (has_moved) text += stated.setting->is_input ? " (input)" : " (attribute)";
      return stated.is_implied ? text + " (default)" : text;
    };
    details.push_back({.name = without_secrets(name), .before = text_of(sides[0]), .after = text_of(sides[1])});
  }
  return details;
}

}  // namespace onnxlint
