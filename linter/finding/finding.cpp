#include "linter/finding/finding.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "linter/text/mapped.h"
#include "linter/text/printable.h"
#include "linter/text/secrets.h"

namespace onnxlint {
namespace {

constexpr auto severity_names = std::to_array<std::string_view>({"note", "warning", "error"});

// 64-bit FNV-1a. Users store fingerprints, so neither the hash nor what goes into it may change.
std::uint64_t hash_fields(std::initializer_list<std::string_view> fields) {
  constexpr std::uint64_t prime = 0x100000001b3;
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::string_view field : fields) {
    for (const char byte : field) hash = (hash ^ static_cast<unsigned char>(byte)) * prime;
    hash *= prime;  // A zero byte ends each field.
  }
  return hash;
}

// Findings that share a subject are numbered in the order of their messages, which node order does not move.
void assign_fingerprints(std::vector<Finding>& findings, std::string_view stable_path) {
  auto hashed = mapped(findings, [&](Finding& finding) {
    return std::pair(hash_fields({finding.rule, stable_path, finding.location.graph, finding.subject}), &finding);
  });
  std::ranges::stable_sort(hashed, {}, [](const auto& each) { return std::tie(each.first, each.second->message); });

  int earlier = 0;
  for (std::size_t index = 0; index < hashed.size(); ++index) {
    auto [hash, finding] = hashed[index];
    earlier = index > 0 && hashed[index - 1].first == hash ? earlier + 1 : 0;
    if (earlier > 0) hash = hash_fields({std::to_string(hash), std::to_string(earlier)});
    finding->fingerprint = fmt::format("{:016x}", hash);
  }
}

// A finding is large, so each moves only once, along the cycles of the new order.
void sort_by_place(std::vector<Finding>& findings) {
  std::vector<Finding*> order = mapped(findings, [](Finding& finding) { return &finding; });
  std::ranges::stable_sort(order, {}, [](const Finding* finding) {
    const Location& at = finding->location;
    return std::tie(at.line, at.column, at.byte_offset, finding->rule);
  });
  for (std::size_t start = 0; start < findings.size(); ++start) {
    if (order[start] == &findings[start]) continue;
    Finding first = std::move(findings[start]);
    std::size_t at = start;
    for (Finding* source = nullptr; (source = std::exchange(order[at], &findings[at])) != &findings[start];) {
      findings[at] = std::move(*source);
      at = static_cast<std::size_t>(source - findings.data());
    }
    findings[at] = std::move(first);
  }
}

// Secrets go first, since an escape would join the word after it.
void make_printable(std::string& text) {
  if (text.empty()) return;
  if (find_secret(text)) text = without_secrets(text);
  if (!is_plainly_printable(text)) text = printable(text);
}

void make_printable(Finding& finding) {
  Location& at = finding.location;
  for (std::string* text : {&finding.message, &finding.help, &finding.excerpt, &finding.subject, &at.graph, &at.node,
                            &at.op_type, &at.value, &at.module}) {
    make_printable(*text);
  }
  for (std::string& note : finding.notes) make_printable(note);
  for (std::string& line : finding.gist) make_printable(line);
  if (finding.source) {
    make_printable(finding.source->function);
    make_printable(finding.source->code);
    if (!finding.source->in_workspace) finding.source->path = without_secrets(finding.source->path);
  }
  if (finding.fix) make_printable(finding.fix->title);
  for (Picture::Box& box : finding.picture.boxes) {
    make_printable(box.title);
    make_printable(box.detail);
  }
  for (Picture::Arrow& arrow : finding.picture.arrows) make_printable(arrow.label);
}

}  // namespace

std::string_view in_words(Severity severity) { return severity_names.at(static_cast<std::size_t>(severity)); }

std::optional<Severity> parse_severity(std::string_view name) {
  for (const Severity severity : {Severity::note, Severity::warning, Severity::error}) {
    if (in_words(severity) == name) return severity;
  }
  return std::nullopt;
}

void seal(std::vector<Finding>& findings, std::string_view stable_path) {
  sort_by_place(findings);
  assign_fingerprints(findings, stable_path);
  for (Finding& finding : findings) make_printable(finding);
}

}  // namespace onnxlint
