#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

#include "linter/structure/site.h"

namespace onnxlint {

/// Which rule reports a fault.
enum class FaultKind : std::uint8_t {
  opset,
  arity,
  attribute,
  type,
  shape,
  index,
  subgraph,
  function,
  quantization,
};

/// Something wrong that inference ran into. An operator's rule throws one to give up on its node.
class Fault : public std::exception {
 public:
  /// Faults are rare, so the code that words one stays out of the way of inference.
  [[gnu::cold]] Fault(FaultKind what_kind, const Site& where, std::string text)
      : kind(what_kind), site(where), message(std::move(text)) {}

  template <class... Args>
  [[gnu::cold]] Fault note(fmt::format_string<const Args&...> text, const Args&... args) && {
    notes.push_back(fmt::vformat(text.get(), fmt::make_format_args(args...)));
    return std::move(*this);
  }

  template <class... Args>
  [[gnu::cold]] Fault help(fmt::format_string<const Args&...> text, const Args&... args) && {
    advice = fmt::vformat(text.get(), fmt::make_format_args(args...));
    return std::move(*this);
  }

  /// Marks it as against the specification, but not as something that ONNX Runtime is sure to refuse.
  Fault tolerated(bool is_tolerated = true) && {
    is_certain = is_certain && !is_tolerated;
    return std::move(*this);
  }

  /// Keeps libonnx from being asked whether the node would load, because it would crash on it, or would object where
  /// the older libonnx inside ONNX Runtime does not.
  Fault settled(bool applies = true) && {
    is_settled = is_settled || applies;
    return std::move(*this);
  }

  [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

  FaultKind kind;
  Site site;
  bool is_certain = true;
  bool is_settled = false;
  std::string message;
  std::vector<std::string> notes;
  std::string advice;
};

}  // namespace onnxlint
