#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace onnxlint {

/// 32 hexadecimal digits that stand for text too long to keep. Baselines store them, so they may not change.
std::string digest(std::string_view bytes);

/// A hash of `bytes` that carries on from the hash `seed`.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace onnxlint
