// Lints ONNX models from a C++17 program. Link `onnxlint::linter`.
#pragma once

#include <onnxlint/linter.h>

#include <cstdint>
#include <locale>
#include <memory>
#include <new>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): C++17 cannot nest an inline namespace in one line.
namespace onnxlint {
inline namespace v1 {

/// Most are named after flags of the command line, and override the configuration as those do.
struct Options {
  std::string config;  ///< The path of a configuration. If it is empty, none is read.
  std::vector<std::string> select;
  std::vector<std::string> ignore;
  std::vector<std::string> targets;
  std::vector<std::string> plugins;
  std::string fail_on;  ///< `error`, `warning`, `note` or `never`.
  bool skip_weights = false;
  std::optional<double> time_limit;           ///< Seconds for one model; 0 for no limit.
  std::optional<std::uint64_t> memory_limit;  ///< MiB for one model; 0 for no limit.
  std::string format = "json";                ///< Of `Report::text`.
  /// Analyse in the calling thread rather than in a worker. No limit holds there, and a crash is your process's.
  bool in_process = false;
};

enum class Severity { note, warning, error };

/// Text that does not apply is empty. Names from the model are escaped for a terminal, but not for markup.
struct Finding {
  std::string rule;
  std::string category;
  Severity severity = Severity::note;
  bool fails = false;  ///< Whether it is at or above `fail_on`.
  std::string message;
  std::vector<std::string> notes;
  std::string help;
  std::string graph;
  std::string node;
  std::string value;
  std::string fingerprint;
};

struct Report {
  bool passed = false;    ///< The analysis finished, and no finding fails.
  bool complete = false;  ///< The analysis finished.
  std::vector<Finding> findings;
  std::vector<std::string> not_checked;
  std::string text;  ///< All of it in `Options::format`.
};

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Cancelled : public Error {
 public:
  using Error::Error;
};

/// Lets another thread cancel the calls that are given it.
class Stop {
 public:
  Stop() {
    if (!handle_) throw std::bad_alloc();
  }
  void request() const { onnxlint_linter_request_stop(handle_.get()); }

 private:
  friend class Linter;
  std::shared_ptr<onnxlint_linter_stop> handle_{onnxlint_linter_make_stop(), onnxlint_linter_free_stop};
};

/// Must be the first call in `main`, because a worker is a new run of your program. In a worker it does not return.
inline void serve_if_worker(int argc, char** argv) { onnxlint_linter_serve_if_worker(argc, argv); }

/// A configuration with its plugins. It never changes, so any number of threads may use it at once.
class Linter {
 public:
  /// Throws `Error` if an option or the configuration is invalid, or if a plugin does not load.
  explicit Linter(const Options& options = {}) {
    std::vector<onnxlint_linter_option> given;
    const auto add = [&](const char* name, const std::string& value) { given.push_back({name, value.c_str()}); };
    const std::string seconds = in_plain_digits(options.time_limit.value_or(0));
    const std::string mebibytes = std::to_string(options.memory_limit.value_or(0));
    if (!options.config.empty()) add("config", options.config);
    for (const std::string& each : options.select) add("select", each);
    for (const std::string& each : options.ignore) add("ignore", each);
    for (const std::string& each : options.targets) add("target", each);
    for (const std::string& each : options.plugins) add("plugin", each);
    if (!options.fail_on.empty()) add("fail-on", options.fail_on);
    if (options.skip_weights) given.push_back({"skip-weights", nullptr});
    if (options.time_limit) add("time-limit", seconds);
    if (options.memory_limit) add("memory-limit", mebibytes);
    add("format", options.format);
    if (options.in_process) given.push_back({"in-process", nullptr});

    onnxlint_linter* linter = nullptr;
    checked(onnxlint_linter_open(given.data(), given.size(), &linter));
    handle_.reset(linter, onnxlint_linter_close);
  }

  /// Throws `Error` if the file cannot be read, and `Cancelled`. A file that is no model gets a finding.
  [[nodiscard]] Report lint(const std::string& path, const Stop& stop = {}) const {
    return report_of(*checked(onnxlint_linter_lint(handle_.get(), c_path(path), stop.handle_.get())));
  }

  /// Likewise for a model in memory, which the configuration knows by `name`. External data is read only from a
  /// `data_folder` that is not empty.
  [[nodiscard]] Report lint_bytes(std::string_view bytes, const std::string& name, const std::string& data_folder = {},
                                  const Stop& stop = {}) const {
    const char* const folder = data_folder.empty() ? nullptr : c_path(data_folder);
    return report_of(*checked(onnxlint_linter_lint_bytes(handle_.get(), bytes.data(), bytes.size(), c_path(name),
                                                         folder, stop.handle_.get())));
  }

 private:
  using Result = std::unique_ptr<const onnxlint_linter_result, void (*)(const onnxlint_linter_result*)>;

  // `std::to_string` would follow the program's locale.
  static std::string in_plain_digits(double number) {
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    stream << number;
    return stream.str();
  }

  static const char* c_path(const std::string& path) {
    if (path.find('\0') != std::string::npos) throw Error("a path cannot hold a zero byte");
    return path.c_str();
  }

  static Result checked(const onnxlint_linter_result* returned) {
    Result result(returned, onnxlint_linter_free_result);
    if (!result) throw std::bad_alloc();
    if (result->cancelled != 0) throw Cancelled(result->error);
    if (result->error) throw Error(result->error);
    return result;
  }

  static std::vector<std::string> texts_of(const onnxlint_linter_texts& texts) {
    return {texts.items, texts.items + texts.count};
  }

  static Report report_of(const onnxlint_linter_result& result) {
    Report report{result.passed != 0, result.complete != 0, {}, texts_of(result.not_checked), result.text};
    for (std::size_t index = 0; index < result.finding_count; ++index) {
      const onnxlint_linter_finding& each = *result.findings[index];
      report.findings.push_back({each.rule, each.category, static_cast<Severity>(each.severity), each.fails != 0,
                                 each.message, texts_of(each.notes), each.help, each.graph, each.node, each.value,
                                 each.fingerprint});
    }
    return report;
  }

  std::shared_ptr<onnxlint_linter> handle_;
};

}  // namespace v1
}  // namespace onnxlint
