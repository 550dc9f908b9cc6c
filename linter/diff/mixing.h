#pragma once

#include <cstdint>

#include "linter/model/digest.h"

namespace onnxlint {

/// A hash of `number` that carries on from the hash `seed`.
inline std::uint64_t mixed(std::uint64_t seed, std::uint64_t number) {
  return hash_bytes({reinterpret_cast<const char*>(&number), sizeof number}, seed);
}

}  // namespace onnxlint
