// The functions of the table through which a reporter reads the run and writes its report.

#include <algorithm>
#include <array>

#include "linter/text/printable.h"
#include "plugins/native/callback.h"
#include "reporters/formats.h"

namespace onnxlint::plugins::native {
namespace {

const reporters::Run& run_of(const OnnxlintContext* context) { return only_in(context->run, "reporters"); }

std::string_view finding_text(const Finding& finding, std::int32_t field) {
  const Location& at = finding.location;
  const std::array in_order{&finding.rule,    &finding.category, &finding.message,    &finding.help,
                            &at.graph,        &at.node,          &at.op_type,         &at.value,
                            &finding.subject, &finding.excerpt,  &finding.fingerprint};
  static_assert(in_order.size() == ONNXLINT_FINDING_FINGERPRINT);
  const std::string* text = item_at(in_order, static_cast<std::size_t>(field) - ONNXLINT_FINDING_RULE);
  return text ? std::string_view(*text) : "";
}

}  // namespace

void add_reporter_functions(OnnxlintApi& table) {
  table.run_file = guarded(
      [](OnnxlintContext* context, std::size_t index) { return handle_of(address_at(run_of(context).files, index)); });
  table.run_failure = guarded([](OnnxlintContext* context, std::size_t index) {
    return keep(context, printable(item_at(run_of(context).failures, index)));
  });
  table.run_json =
      guarded([](OnnxlintContext* context) { return keep(context, reporters::render_json(run_of(context))); });
  table.file_path = guarded(
      [](OnnxlintContext* context, const OnnxlintFile* file) { return keep(context, printable(or_blank(file).path)); });
  table.file_is_complete = [](const OnnxlintFile* file) {
    return file && from(file)->complete && std::ranges::all_of(from(file)->skipped, &Omission::is_chosen);
  };
  table.file_finding = [](const OnnxlintFile* file, std::size_t index) {
    return handle_of(address_at(or_blank(file).findings, index));
  };
  table.finding_severity = [](const OnnxlintFinding* finding) {
    return finding ? ONNXLINT_NOTE + static_cast<int>(from(finding)->severity) : 0;
  };
  table.finding_text = [](const OnnxlintFinding* finding, std::int32_t field) {
    return lend(finding_text(or_blank(finding), field));
  };
  table.finding_note_count = [](const OnnxlintFinding* finding) { return or_blank(finding).notes.size(); };
  table.finding_note = [](const OnnxlintFinding* finding, std::size_t index) {
    const std::string* note = address_at(or_blank(finding).notes, index);
    return note ? lend(*note) : lend("");
  };
  table.write = guarded([](OnnxlintContext* context, OnnxlintText bytes) {
    run_of(context);
    context->written += view(bytes);
  });
}

}  // namespace onnxlint::plugins::native
