#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "linter/platform/whole_file.h"
#include "linter/workers/run_setup.h"
#include "plugins/plugin.h"

namespace onnxlint::plugins {

/// The rules and formats that there are: the built-in ones, and then the plugins'.
struct Registry {
  std::vector<std::unique_ptr<Plugin>> plugins;
  std::vector<const Rule*> rules;
  std::vector<reporters::Reporter> reporters;
  std::vector<std::string> failures;  ///< Plugins that were not loaded. The run goes on, and ends in exit code 2.
};

/// A plugin as the user names it. Its spelling alone decides its kind, so no stray file can stand in for a package.
struct Reference {
  enum class Kind : std::uint8_t { toml, native, python_file, program, python_package };

  /// A relative path starts from `folder`.
  Reference(const std::string& given, const std::string& folder);

  [[nodiscard]] bool is_code() const { return kind != Kind::toml; }

  std::string name;
  Kind kind;
  std::string location;  ///< An absolute path, or the name of an entry point.
};

/// What a plugin said when it was asked what it offers.
struct Introduction {
  std::string location;
  std::string offer;                   ///< Packed, in the form of its kind.
  std::optional<std::string> failure;  ///< Why it has none.
};

/// All that loading has learnt from outside. With it, a worker loads the same plugins and starts none of them.
struct Learnt {
  RememberedFiles files;
  std::vector<Introduction> introductions;
};

class Host {
 public:
  /// `limits` hold for the loading of each plugin. `run` gets the plugins' domains, and must outlive the plugins.
  Host(Registry& registry, RunSetup& run, Learnt& learnt, const Limits& limits)
      : registry_(registry), run_(run), learnt_(learnt), limits_(limits) {}

  /// Adds the plugin, or else a failure. One that has been tried before is skipped.
  void load(const Reference& reference);
  [[nodiscard]] bool has_tried(const Reference& reference) const;
  /// Adds all of the plugin, or nothing. Throws `UserError`.
  void add(std::unique_ptr<Plugin> plugin);

 private:
  const Introduction& introduce(const Reference& reference);
  std::unique_ptr<Plugin> open(const Reference& reference);

  Registry& registry_;
  RunSetup& run_;
  Learnt& learnt_;
  Limits limits_;
  std::vector<std::string> tried_;
};

}  // namespace onnxlint::plugins
