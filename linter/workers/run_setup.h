#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/config/config.h"
#include "linter/model/given_sizes.h"
#include "linter/ops/custom_operators.h"

namespace onnxlint {

/// Where jobs are done.
struct Workers {
  enum class Start : std::uint8_t {
    none,   ///< In the calling thread, with no limit on time or memory and no guard against a crash.
    fork,   ///< In copies of this process, which must have no other thread.
    spawn,  ///< In new runs of this program, whose `main` must call `serve_if_worker`.
  };

  Start start = Start::none;
  unsigned count = 1;                ///< How many jobs are done at once, and how many threads of each may read weights.
  bool defers_interruption = false;  ///< Whether Ctrl-C becomes `Interrupted`, so that the workers are reaped first.
};

/// What every step of a run needs to know. A `Linter` makes it, and it does not change afterwards.
struct RunSetup {
  Config config;
  Layer flags;
  GivenSizes sizes;
  std::shared_ptr<const Measurements> measured;
  Catalogue catalogue;
  Workers workers;
  std::optional<std::string> workspace;  ///< Stands in for the configuration's folder in `Settings::workspace`.
  CustomDomains domains;
  std::string recipe;  ///< The message from which a spawned worker makes the same set-up.

  /// Files to which the same `[[model]]` tables apply have the same settings, which take longer to work out than a
  /// small model takes to lint.
  mutable std::map<std::vector<const ModelEntry*>, FilePlan> known_plans;
  mutable std::mutex planning;

  [[nodiscard]] FilePlan plan(std::string_view absolute_path) const;
};

}  // namespace onnxlint
