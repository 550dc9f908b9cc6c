#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace onnxlint {

/// Something that the user must put right before a run can go on. The message is complete, and not yet printable.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// "unknown key `selct`; did you mean `select`?" If no name is close, `hint` or else all the names follow.
UserError unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known,
                       std::string_view hint = {});

/// The item of that name; throws `unknown_name` if there is none.
template <class Items, class NameOf = std::identity>
const auto& find_named(std::string_view kind, std::string_view name, const Items& items, const NameOf& name_of = {}) {
  std::vector<std::string_view> known;
  for (const auto& item : items) {
    if (known.emplace_back(std::invoke(name_of, item)) == name) return item;
  }
  throw unknown_name(kind, name, known);
}

}  // namespace onnxlint
