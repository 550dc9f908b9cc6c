#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint {

struct RememberedFiles;
struct Target;

/// `name` is `NAME[:VERSION]`, or the path of a profile, relative to `folder`. Profiles are read through `files`,
/// if that is set. Throws `UserError`.
std::shared_ptr<const Target> find_target(std::string_view name, const std::string& folder,
                                          RememberedFiles* files = nullptr);

/// Sorted.
std::vector<std::string_view> built_in_target_names();

}  // namespace onnxlint
