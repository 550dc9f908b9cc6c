#include "linter/engine/plugin_failure.h"

#include "linter/engine/rule.h"
#include "linter/model/wording.h"

namespace onnxlint {
namespace {

constexpr std::string_view incomplete_analysis = "incomplete-analysis";

}  // namespace

Finding plugin_failure(std::string_view plugin, std::string_view what) {
  return {.rule = std::string(incomplete_analysis),
          .category = std::string(in_words(Category::file)),
          .severity = Severity::error,
          .message = fmt::format("plugin {} {}", quote(plugin), what),
          .help = "report this to the plugin's author, with the model if you can share it",
          .subject = std::string(plugin.substr(plugin.rfind('/') + 1))};
}

bool marks_incomplete(const Finding& finding) { return finding.rule == incomplete_analysis; }

}  // namespace onnxlint
