// Fixes edit the binary form. So the fixed model is printed, and the parts of that text which differ from the author's
// take their place. No fix, built in or of a plugin, need know of text.

#include "linter/fix/retype.h"

#include <fmt/format.h>
#include <utf8.h>

#include "linter/edit/edits.h"
#include "linter/fix/text_merge.h"
#include "linter/load/text/print_model.h"
#include "linter/load/text/scanner.h"
#include "linter/text/encoding.h"
#include "linter/text/plain_text.h"

namespace onnxlint {
namespace {

void note_signatures(const TextPart& part, PrintStyle& style) {
  using enum TextPart::Role;
  for (const TextPart& list : part.parts) {
    note_signatures(list, style);
    if (list.role != inputs && list.role != outputs) continue;
    for (const TextPart& item : list.parts) {
      if (item.part(part.role == function ? type : data)) style.in_signature.insert(item.key);
    }
  }
}

// The reverse of `decode_text`.
std::string encode_like(std::string_view saved, std::string text) {
  const bool is_wide = has_utf16_mark(saved);
  const bool is_big_endian = saved.starts_with('\xFE');
  const std::string_view line_end = !is_wide ? "\r\n" : std::string_view("\r\0\n", 3);
  if (const std::size_t at = saved.find(line_end); at != std::string_view::npos && saved.find('\n') > at) {
    text = replaced(text, {{"\n", "\r\n"}});
  }
  if (!is_wide) return saved.starts_with("\xEF\xBB\xBF") ? "\xEF\xBB\xBF" + text : text;
  std::u16string units = u"\uFEFF";
  utf8::unchecked::utf8to16(text.begin(), text.end(), std::back_inserter(units));
  std::string bytes;
  for (const char16_t unit : units) {
    bytes += static_cast<char>(is_big_endian ? unit >> 8U : unit & 0xFFU);
    bytes += static_cast<char>(is_big_endian ? unit & 0xFFU : unit >> 8U);
  }
  return bytes;
}

}  // namespace

std::string retype(std::string_view saved, std::string_view encoded) try {
  const OutlinedText written(decode_text(saved));
  PrintStyle style;
  note_signatures(written.outline, style);
  PrintedModel printed = print_onnx_syntax(encoded, style);
  if (!printed.losses.empty()) {
    throw FixRefused(fmt::format("ONNX's text syntax has no way to write {}", *printed.losses.begin()));
  }
  const OutlinedText wanted(std::move(printed.text));
  const OutlinedText merged(merge_text(written, wanted));
  if (merge_text(merged, wanted) != merged.text) throw FixRefused("the fix does not fit the way its text is laid out");
  return encode_like(saved, merged.text);
} catch (const SyntaxError& error) {
  throw FixRefused(fmt::format("the result would not be a model: {}", error.what()));
}

}  // namespace onnxlint
