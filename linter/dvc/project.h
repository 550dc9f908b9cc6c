#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace onnxlint::dvc {

/// The nearest folder, from the absolute `path` upwards, that holds `.dvc`.
std::optional<std::string> project_of(const std::string& path);

/// Where the place of the cache may be set: the project's files, the user's and the system's. The first one wins.
std::array<std::string, 4> config_files(const std::string& project);

/// The file in the project's cache that has this content, if DVC has fetched it. Throws `IoError`.
std::optional<std::string> cached_file(const std::string& project, std::string_view md5);

/// The name that DVC gives to a file's content. Throws `IoError`.
std::string md5_of_file(const std::string& path);

}  // namespace onnxlint::dvc
