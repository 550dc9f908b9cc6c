#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "linter/config/config_file.h"
#include "linter/library/linter_options.h"
#include "linter/project/input.h"
#include "linter/workers/job.h"
#include "plugins/host.h"

namespace onnxlint {

/// A file that tells a run what to do.
struct OwnFile {
  std::string_view role;  ///< "the configuration"; empty for a file that is merely read.
  std::string path;
};

inline constexpr std::string_view baseline_role = "the baseline";

/// A configuration with its plugins, ready to lint models. It does not change once it is made, so any number of threads
/// may use it at once. docs/library.md has an example.
class Linter {
 public:
  /// Reads the configuration and loads the plugins. `paths` are those that will be searched for models, if that is
  /// known. Throws `UserError`.
  explicit Linter(LinterOptions options, const std::vector<std::string>& paths = {});
  Linter(const Linter&) = delete;
  Linter& operator=(const Linter&) = delete;

  /// The findings that `[[allow]]` does not accept. Throws `UserError` if the file cannot be read, and `Cancelled`.
  [[nodiscard]] FileReport lint(const std::string& path, const Watch& watch = {}) const;
  /// Likewise for a model in memory, which the configuration knows by `path`. External data is looked for only in
  /// `data_folder`.
  [[nodiscard]] FileReport lint_bytes(std::string_view bytes, const std::string& path,
                                      std::optional<std::string> data_folder = {}, const Watch& watch = {}) const;

  /// For the functions that work on many models, such as `check_files`, `fix_files` and `diff_files`.
  [[nodiscard]] const RunSetup& setup() const { return run_; }
  /// The built-in formats, and then the plugins'.
  [[nodiscard]] std::span<const reporters::Reporter> reporters() const { return registry_.reporters; }
  /// Why plugins were not loaded. The other rules run all the same.
  [[nodiscard]] const std::vector<std::string>& failures() const { return registry_.failures; }
  /// Even those that were left unread.
  [[nodiscard]] const std::vector<OwnFile>& own_files() const { return own_files_; }

  /// Throws `UserError` if no rule would check any model, since such a run passes everything.
  void require_rules() const;

  /// Returns at once, unless these arguments of `main` say that the program was spawned as a worker. Then it does the
  /// library's jobs and `own_jobs` until its parent has no more, and ends the process.
  static void serve_if_worker(std::span<const std::string> arguments, std::vector<const JobKind*> own_jobs = {});

 private:
  struct Recipe;

  /// Makes a spawned worker's copy.
  explicit Linter(Recipe& recipe);

  void assemble(Recipe& recipe, const std::optional<ConfigFile>& file);
  void load_plugins(Recipe& recipe, const std::optional<ConfigFile>& file);
  [[nodiscard]] FileReport lint_input(const Input& input, const Watch& watch) const;

  plugins::Registry registry_;
  RunSetup run_;
  std::vector<OwnFile> own_files_;
};

}  // namespace onnxlint
