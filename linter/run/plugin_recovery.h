#pragma once

// A plugin can take its worker down with it. The file is then checked again without that plugin.

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "linter/engine/settings.h"
#include "linter/run/check_files.h"

namespace onnxlint {

/// Checks the file in a fresh worker, without the given plugins.
using Attempt = std::function<CheckJob::Outcome(const PluginNames&)>;

/// The finding that names the plugin, if the worker died in one of these rules or in a shape function.
std::optional<Finding> blame_running_plugin(const Stopped& stopped, std::span<const Rule* const> rules,
                                            const CustomDomains& domains);

/// Replaces a death that a plugin caused with the outcome that the other rules give, and returns a finding for each
/// plugin that failed.
std::vector<Finding> recover_from_plugins(CheckJob::Outcome& outcome, const Settings& settings,
                                          const CustomDomains& domains, const Attempt& attempt);

}  // namespace onnxlint
