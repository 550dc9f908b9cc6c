#pragma once

#include <yaml-cpp/yaml.h>

#include <string>

namespace onnxlint::dvc {

/// Null if `map` is no map or lacks the key, where the library's own subscript would throw.
inline YAML::Node member(const YAML::Node& map, const std::string& key) {
  return map.IsMap() && map[key] ? map[key] : YAML::Node();
}

/// Empty unless the member is a scalar.
inline std::string text_of(const YAML::Node& map, const std::string& key) { return member(map, key).Scalar(); }

/// Whether the description of an output says `cache: false`, which leaves the file to Git.
inline bool is_uncached(const YAML::Node& output) { return !member(output, "cache").as<bool>(true); }

}  // namespace onnxlint::dvc
