#pragma once

#include <memory>
#include <string>

#include "linter/workers/job.h"
#include "plugins/plugin.h"

namespace onnxlint::plugins {

// For a shared library that is written against <onnxlint/plugin.h>. `path` is absolute. `limits` bound its loading and
// its reporters. Both throw `UserError`, with the cause.

/// Has a worker open it, and returns what it offers, packed.
std::string ask_native_plugin(const std::string& path, const Limits& limits, const RunSetup& run);
/// `name` is for messages. `run` must outlive the plugin.
std::unique_ptr<Plugin> load_native_plugin(const std::string& name, const std::string& path, std::string_view offer,
                                           const Limits& limits, const RunSetup& run);

extern const JobKind& native_offer_job;
extern const JobKind& native_report_job;

}  // namespace onnxlint::plugins
