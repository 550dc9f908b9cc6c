#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own.
class App;
}

namespace onnxlint::cli {

using Words = std::vector<std::string>;

/// Thrown for `--help` and `--version`, which end the command.
struct TextRequested {
  std::string text;
};

/// Throws `UserError` if it is empty.
std::string parse_name(const std::string& text);

/// The arguments of one command. It keeps CLI11, which is slow to compile, out of the commands.
class CommandLine {
 public:
  CommandLine(const std::string& name, const std::string& description, const std::string& usage, Words arguments);
  ~CommandLine();

  /// The heading in `--help` of the options that follow.
  void group(const std::string& heading);
  /// An option that takes one value each time it is given. `read` throws `UserError`.
  void value(const std::string& names, const std::string& value_name, const std::string& description,
             const std::function<void(const std::string&)>& read);
  /// One whose value is the name of a file or a revision.
  void name(const std::string& names, const std::string& value_name, const std::string& description,
            std::optional<std::string>& given);
  /// `--format`, for a command with formats of its own. The first is the default; `index` gets the one chosen.
  void format(std::span<const std::string_view> names, std::size_t& index);
  void flag(const std::string& names, const std::string& description, bool& is_set);
  void version_flag();
  void excludes(const std::string& one, const std::string& other);
  void footer(std::string_view text);

  /// Reads the options and returns the operands. Throws `UserError` or `TextRequested`.
  Words parse();
  /// Throws `UserError` if there are any.
  void expect_none(std::span<const std::string> operands) const;
  /// Throws `UserError`, with a pointer to `--help`.
  [[noreturn]] void fail(std::string_view message) const;

 private:
  std::unique_ptr<CLI::App> app_;
  Words arguments_;
};

}  // namespace onnxlint::cli
