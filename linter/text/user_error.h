#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace onnxlint {

/// Something that the user must put right before a run can go on. The message is complete, and not yet printable.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// "unknown key `selct`; did you mean `select`?" If no name is close, `hint` or else all the names follow.
UserError unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known,
                       std::string_view hint = {});

}  // namespace onnxlint
