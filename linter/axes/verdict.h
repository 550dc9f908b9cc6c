#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "linter/structure/analyses.h"

namespace onnxlint::axes {

/// Whether a sample gets the same result in a batch as alone. It is plain data.
struct Verdict {
  enum class Kind : std::uint8_t { independent, unknown, mixed };

  Kind kind = Kind::unknown;
  std::string reason;  ///< Empty for `independent`.

  [[nodiscard]] std::string_view word() const {
    if (kind == Kind::unknown) return "unknown";
    return kind == Kind::mixed ? "mixed" : "independent";
  }
};

/// On the batch that the model shows.
const Verdict& batching_of(Analyses& analyses);

}  // namespace onnxlint::axes
