#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace onnxlint::dvc {

/// The nearest folder, from the absolute `path` upwards, that holds `.dvc`.
std::optional<std::string> project_of(const std::string& path);

/// The file in the project's cache that has this content, if DVC has fetched it. Throws `IoError`.
std::optional<std::string> cached_file(const std::string& project, std::string_view md5);

/// The name that DVC gives to a file's content. Throws `IoError`.
std::string md5_of_file(const std::string& path);

}  // namespace onnxlint::dvc
