#include "server/allow_entry.h"

#include <fmt/format.h>

#include "linter/config/config_file.h"
#include "linter/platform/path.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "linter/text/user_error.h"

namespace onnxlint::server {
namespace {

std::string toml_string(std::string_view text) { return '"' + replaced(text, {{"\"", "\\\""}, {"\\", "\\\\"}}) + '"'; }

std::string literal_pattern(std::string_view name) {
  return toml_string(replaced(name, {{"*", "[*]"}, {"?", "[?]"}, {"[", "[[]"}}));
}

}  // namespace

std::optional<std::string> allow_entry(const Finding& finding, const std::string& stable_path, const std::string& path,
                                       const std::string& config) try {
  if (printable(stable_path) != stable_path) return std::nullopt;
  const bool is_shared = fs::path(path).filename() == "pyproject.toml" || contains(config, "[tool.onnxlint");
  std::string entry = config.empty() ? "" : config.ends_with('\n') ? "\n" : "\n\n";
  // Without a slash, a pattern would match the name in any folder.
  entry +=
      fmt::format("[[{}allow]]\nrule = {}\npath = {}\n", is_shared ? "tool.onnxlint." : "", toml_string(finding.rule),
                  literal_pattern(contains(stable_path, "/") ? stable_path : "./" + stable_path));
  if (!finding.subject.empty()) entry += fmt::format("subject = {}\n", literal_pattern(finding.subject));
  entry += fmt::format("reason = {}\n", toml_string(reason_to_fill_in));
  if (contains(config, "\r\n")) entry = replaced(entry, {{"\n", "\r\n"}});
  ConfigFile::parse(config + entry, path, "");
  return entry;
} catch (const UserError&) {
  return std::nullopt;
}

}  // namespace onnxlint::server
