#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "linter/text/printable.h"
#include "reporters/finding_wording.h"
#include "reporters/formats.h"
#include "reporters/positions.h"
#include "reporters/tally.h"

namespace onnxlint::reporters {
namespace {

// GitHub's runner obeys a line that opens with `::`, even after white space, which need not be ASCII.
std::string line_opening(std::string_view path) {
  const std::string opening = printable(path) + ':';
  const auto first_visible = std::ranges::find_if(opening, [](char byte) { return byte > ' ' && byte <= '~'; });
  return std::string_view(first_visible, opening.end()).starts_with("::") ? "./" + opening : opening;
}

}  // namespace

std::string render_concise(const Run& run) {
  std::string out;
  for (const auto& [file, finding, path, line, column] : positioned(run)) {
    fmt::format_to(std::back_inserter(out), "{}{}:{}: {}: {} [{}]\n", line_opening(path), line, column,
                   finding->severity, headline(*finding, file->path), finding->rule);
  }
  // These have no position and no rule, so an editor's pattern passes over them.
  const Tally total = tally(run);
  if (!total.config.empty()) out += fmt::format("onnxlint: {}.\n", total.config_remark());
  if (total.baselined > 0) out += fmt::format("onnxlint: {}.\n", baseline_remark(total.baselined));
  for (const std::string& omission : total.omissions()) out += fmt::format("onnxlint: {}.\n", omission);
  return out;
}

}  // namespace onnxlint::reporters
