#include "server/problems.h"

#include <algorithm>
#include <map>

#include "linter/load/text/outline.h"
#include "linter/load/text/scanner.h"
#include "linter/platform/byte_source.h"
#include "linter/text/encoding.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"

namespace onnxlint::server {
namespace {

constexpr std::size_t largest_text = std::size_t{256} << 20U;

// The outermost part that starts at `offset` and that a finding can be about.
const TextPart* part_at(const TextPart& outer, std::size_t offset) {
  const auto first = std::ranges::lower_bound(outer.parts, offset + 1, {}, &TextPart::end);
  if (first == outer.parts.end() || first->begin > offset) return nullptr;
  if (first->begin < offset || first->is_list()) return part_at(*first, offset);
  return first->role == TextPart::Role::graph ? first->part(TextPart::Role::name) : &*first;
}

TextPart outline_if_any(std::string_view text) try { return outline_onnx_syntax(text); } catch (const SyntaxError&) {
  return {};
}

// The line of the innermost part that holds the byte. Names would not do: they can be empty, or repeat.
std::size_t line_at(const std::vector<views::Anchor>& sorted, std::uint64_t offset) {
  auto after =
      std::ranges::upper_bound(sorted, offset, {}, [](const views::Anchor& each) { return each.place.offset; });
  while (after != sorted.begin()) {
    const Place place = (--after)->place;
    if (place.offset == offset || place.end() > offset) return after->line;
  }
  return 0;
}

}  // namespace

std::string saved_text(const std::string& path) try {
  return decode_text(ByteSource::open(path)->read(0, largest_text));
} catch (const IoError&) {
  return {};
}

std::vector<Problem> place_in_text(std::vector<Finding> findings, const std::string& path, std::string_view text) {
  std::vector<Problem> problems;
  if (findings.empty()) return problems;
  const Lines lines(text);
  const TextPart outline = outline_if_any(text);
  for (Finding& finding : findings) {
    const std::size_t begin = lines.offset_of(TextPlace{finding.location.line, finding.location.column});
    Range range = lines.rest_of_line(begin);
    if (const TextPart* part = part_at(outline, begin)) range.end = std::min(range.end, lines.position_of(part->end));
    problems.push_back({std::move(finding), {{path}, range}});
  }
  return problems;
}

std::vector<Problem> place_in_dump(std::vector<Finding> findings, const std::string& path, views::Listing listing) {
  std::ranges::stable_sort(listing.anchors, {}, [](const views::Anchor& each) { return each.place.offset; });
  const Lines lines(listing.text);
  std::vector<Problem> problems;
  for (Finding& finding : findings) {
    const std::optional<std::uint64_t> offset = finding.location.byte_offset;
    const Range range = lines.rest_of_line(lines.line_start(offset ? line_at(listing.anchors, *offset) : 0));
    problems.push_back({std::move(finding), {{path, true}, range}});
  }
  return problems;
}

void place_in_sources(std::vector<Problem>& problems, const Root& root) {
  std::map<std::string, std::vector<Problem*>> by_file;
  for (Problem& problem : problems) {
    const std::optional<Source>& source = problem.finding.source;
    if (source && source->in_workspace) by_file[source->path].push_back(&problem);
  }
  for (const auto& [file, sharing] : by_file) {
    const std::string text = saved_text(file);
    const Lines lines(text);
    for (Problem* problem : sharing) {
      const TextPlace place{problem->finding.source->line, problem->finding.source->column};
      problem->source = {{root.absolute(file)}, lines.rest_of_line(lines.offset_of(place))};
    }
  }
}

std::optional<Problem> place_failure(const std::string& message, const Root& root,
                                     const std::optional<std::string>& text) {
  for (std::size_t end = message.find(": "); end != std::string::npos; end = message.find(": ", end + 1)) {
    const std::string_view head = std::string_view(message).substr(0, end);
    const std::vector<std::string_view> parts = parts_of(head, ":");
    if (parts.size() < 3) continue;
    const auto line = number_in<std::uint32_t>(parts[parts.size() - 2]);
    const auto column = number_in<std::uint32_t>(parts.back());
    if (!line || !column) continue;
    const std::string file(head.substr(0, head.rfind(':', head.rfind(':') - 1)));
    const std::string content = text ? *text : saved_text(file);
    const Lines lines(content);
    return Problem{{.severity = Severity::error, .message = printable(message.substr(end + 2))},
                   {{root.absolute(file)}, lines.rest_of_line(lines.offset_of(TextPlace{*line, *column}))}};
  }
  return std::nullopt;
}

}  // namespace onnxlint::server
