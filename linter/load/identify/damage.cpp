#include <fmt/format.h>

#include <algorithm>

#include "linter/load/identify/kinds.h"
#include "linter/load/identify/survey.h"
#include "linter/model/wording.h"
#include "linter/text/encoding.h"

namespace onnxlint {
namespace {

using enum Survey::End;

constexpr std::uint32_t graph_field = 7;
constexpr std::uint32_t opset_field = 8;
constexpr int convincing_fields = 5;

constexpr std::string_view keep_binary =
    "restore the original and move it as binary: `*.onnx binary` in `.gitattributes`, binary mode in FTP, and `\"rb\"` "
    "and `\"wb\"` in Python";

// An IR version, and then the tag of the producer, the graph or a field between them.
bool has_model_header(std::string_view head) {
  constexpr char newest_plausible_ir = 32;
  return head.size() >= 3 && head[0] == '\x08' && head[1] > 0 && head[1] <= newest_plausible_ir &&
         contains("\x12\x1a\x22\x28\x32\x3a\x42", head.substr(2, 1));
}

bool starts_as_model(std::string head) {
  ByteSource bytes(std::move(head));
  return survey(bytes, Content::model).distinct_fields >= convincing_fields;
}

// The import of the default domain, but for its version, with which most models end.
bool ends_with_opset(std::string_view tail) {
  using namespace std::string_view_literals;
  tail.remove_suffix(1);
  return tail.ends_with("\x42\x02\x10") || tail.ends_with("\x42\x04\x0a\x00\x10"sv);
}

Verdict identify_recoding(const Sample& sample, const Survey& found) {
  const auto recoded = [](std::string_view encoding, std::string evidence) {
    return Unreadable{.message = fmt::format("the model was damaged by being saved as {} text", encoding),
                      .notes = {std::move(evidence)},
                      .help = fmt::format("{}; in PowerShell, use `-OutFile` and not `>`", keep_binary)};
  };
  const std::string_view head = sample.head;
  if (!has_model_header(head) && has_model_header(decode_text(head.substr(0, 16)))) {
    return recoded(has_utf16_mark(head) ? "UTF-16" : "UTF-8", "a byte order mark stands before the start of a model");
  }
  if (!has_model_header(head)) {
    const bool is_wide = has_model_header(decode_text("\xFF\xFE" + std::string(head.substr(0, 16))));
    return is_wide ? Verdict(recoded("UTF-16", "a zero byte follows each byte of a model")) : std::nullopt;
  }
  // Lengths and weights are hardly ever valid UTF-8.
  const std::size_t sequences = count_utf8_sequences(head).value_or(0);
  const bool may_be_cut = found.agrees() && !ends_with_opset(sample.tail);
  if (sequences == 0 || (may_be_cut && found.distinct_fields >= convincing_fields)) return std::nullopt;
  if (contains(head, "\xEF\xBF\xBD"))
    return recoded("UTF-8", "bytes above 127 became the replacement character U+FFFD");
  return may_be_cut ? std::nullopt : Verdict(recoded("UTF-8", "bytes above 127 became several bytes each"));
}

// The byte 0a is the commonest tag in a model, so a conversion leaves a plain trace.
Verdict identify_new_line_endings(const Sample& sample) {
  const std::string_view head = sample.head;
  std::string restored;
  std::size_t line_feeds = 0;
  for (const char byte : head) {
    if (byte == '\n') {
      if (!restored.ends_with('\r')) return std::nullopt;
      restored.pop_back();
      ++line_feeds;
    }
    restored += byte;
  }
  if (line_feeds == 0) std::ranges::replace(restored, '\r', '\n');
  if (std::ranges::count(restored, '\n') < 3 || !starts_as_model(std::move(restored))) return std::nullopt;
  return Unreadable{.message = fmt::format("the model was damaged by converting line endings from LF to {}",
                                           line_feeds > 0 ? "CRLF" : "CR"),
                    .notes = {line_feeds > 0 ? "a byte `0d` stands before every `0a`, as if the file were text"
                                             : "every byte `0a` has become `0d`, as if the file were text"},
                    .help = std::string(keep_binary)};
}

// The opset imports follow the graph. If they are whole but come early, bytes were lost from the middle.
Verdict identify_lost_bytes(const Sample& sample, std::uint64_t graph_end) {
  const std::uint64_t reach = std::min<std::uint64_t>({Sample::part_size, (graph_end / 8) + 16, graph_end});
  const std::uint64_t start = graph_end - reach;
  const std::string before(sample.bytes.read(start, reach));
  int tries = 1024;
  for (std::size_t at = before.size(); at > 0 && tries > 0;) {
    --at;
    if (before[at] != static_cast<char>(bytes_tag(opset_field))) continue;
    --tries;
    const Survey rest = survey(sample.bytes, Content::model, start + at);
    if (rest.end != complete || rest.distinct_fields < 2 || rest.field_ends[graph_field] != 0) continue;
    // With several imports, the first is where the graph really ends.
    std::size_t first = at;
    for (std::size_t earlier = at; earlier > 0 && first - earlier < 64;) {
      --earlier;
      const auto length = static_cast<unsigned char>(before[earlier + 1]);
      if (before[earlier] == before[at] && earlier + 2 + length == first) first = earlier;
    }
    const std::string loss = fmt::format("its graph is {} shorter than it says", count_of(reach - first, "byte"));
    if (contains(sample.head, "\r\n") || contains(sample.tail, "\r\n")) {
      return Unreadable{.message = "the model is corrupt: " + loss, .help = std::string(fetch_again)};
    }
    return Unreadable{.message = "the model is corrupt, probably from converting line endings from CRLF to LF",
                      .notes = {loss + ", and no byte `0d` is left before a `0a`"},
                      .help = std::string(keep_binary)};
  }
  return std::nullopt;
}

Unreadable describe_truncation(std::uint64_t size, const WireError& error, bool in_graph) {
  Unreadable truncated{.message = fmt::format("the model is truncated: the file ends at byte {}{}", size,
                                              in_graph ? ", inside the graph" : ""),
                       .help = "the download, copy or export was cut short: repeat it, and check for a full disk",
                       .byte_offset = size};
  if (error.needed_size == 0) {
    truncated.notes.emplace_back("it ends inside the header of a field, so how much is missing is not known");
    return truncated;
  }
  const std::uint64_t missing = error.needed_size - size;
  truncated.notes.push_back(fmt::format("at least {}{} of {} {} missing", count_of(missing, "byte"),
                                        missing >= 1024 ? " (" + byte_size(missing) + ")" : "", error.needed_size,
                                        missing == 1 ? "is" : "are"));
  return truncated;
}

Verdict identify_bad_end(const Sample& sample, const Survey& outline, const WireError& error) {
  const std::uint64_t end = *std::ranges::max_element(outline.field_ends);
  if (outline.agrees() || error.offset < end || end >= sample.bytes.size()) return std::nullopt;
  if (outline.field_ends[graph_field] != 0 && outline.field_ends[opset_field] != 0) {
    return Unreadable{.message = fmt::format("the model is corrupt at byte {}: it has {} after its end", end,
                                             count_of(sample.bytes.size() - end, "stray byte")),
                      .notes = {"an editor's final newline, padding, or writing over a longer file can leave them"},
                      .help = fmt::format("save the model again, or keep only the first {} bytes", end),
                      .byte_offset = end};
  }
  if (!sample.tail.ends_with(std::string(16, '\0'))) return std::nullopt;
  return Unreadable{.message = "the model is truncated: the file ends in zeros",
                    .notes = {"room was set aside for a download or copy that never finished"},
                    .help = std::string(fetch_again),
                    .byte_offset = error.offset};
}

Unreadable describe_nesting(const WireError& error) {
  return {
      .message = fmt::format("the model is nested deeper than protobuf's limit of {} messages", deepest_message),
      .notes = {fmt::format("the limit is passed at byte {}; each level of subgraphs takes 3 messages", error.offset)},
      .help =
          "no runtime can load it: flatten the nested `If`, `Loop` and `Scan` nodes, or move inner ones into "
          "functions",
      .byte_offset = error.offset};
}

}  // namespace

Verdict identify_damage(const Sample& sample, const WireError& error) {
  if (error.kind == WireError::Kind::too_deep) return describe_nesting(error);
  const Survey found = survey(sample.bytes, Content::model);
  if (Verdict verdict = identify_new_line_endings(sample)) return verdict;
  if (Verdict verdict = identify_recoding(sample, found)) return verdict;
  const bool has_header = has_model_header(sample.head);
  if (found.distinct_fields < convincing_fields && !has_header) return std::nullopt;

  const Survey outline = survey_outline(sample.bytes);
  const std::uint64_t graph_end = outline.field_ends[graph_field];
  if (outline.field_ends[opset_field] == 0) {
    if (Verdict verdict = identify_lost_bytes(sample, graph_end)) return verdict;
  }
  const bool is_sound_so_far =
      found.agrees() || (found.end == unknown_field && found.distinct_fields >= convincing_fields);
  if (error.kind == WireError::Kind::truncated && outline.agrees() && is_sound_so_far) {
    return describe_truncation(sample.bytes.size(), error, graph_end > sample.bytes.size());
  }
  if (Verdict verdict = identify_bad_end(sample, outline, error)) return verdict;
  const WireError& first =
      found.error && (outline.end == cut_off || found.error->offset < error.offset) ? *found.error : error;
  return Unreadable{.message = fmt::format("the model is corrupt at byte {}: {}", first.offset, first.what()),
                    .notes = {"it starts as an ONNX model does; the damage may lie before the byte where it shows"},
                    .help = std::string(fetch_again),
                    .byte_offset = first.offset};
}

}  // namespace onnxlint
