#include "linter/load/text/text_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "linter/load/read_model.h"
#include "linter/load/text/protobuf_forms.h"
#include "linter/load/text/scanner.h"
#include "linter/load/wire.h"
#include "linter/model/wording.h"
#include "linter/text/encoding.h"

namespace onnxlint {
namespace {

// A text model is held in memory whole, weights included.
constexpr std::uint64_t largest_text_model = std::uint64_t{256} << 20U;
// Room for a licence in comments before the first token.
constexpr std::size_t head_size = 64 << 10;

struct TextForm {
  std::string_view name;
  bool (*starts)(std::string_view head);
  EncodedModel (*parse)(std::string_view text);
};

constexpr auto forms = std::to_array<TextForm>({
    {"ONNX text", starts_onnx_syntax, parse_onnx_syntax},
    {"protobuf text", starts_protobuf_text, parse_protobuf_text},
    {"JSON", starts_protobuf_json, parse_protobuf_json},
});

const TextForm* form_of(std::string_view head) {
  const auto* const form = std::ranges::find_if(forms, [&](const TextForm& each) { return each.starts(head); });
  return form == forms.end() ? nullptr : form;
}

// Absent unless a model starts once the zero bytes are gone and each CR ends a line.
std::optional<Loaded> describe_missaved(std::string head) {
  const std::optional<std::string_view> fault = encoding_fault(head);
  if (!fault) return std::nullopt;
  std::erase(head, '\0');
  std::ranges::replace(head, '\r', '\n');
  const TextForm* const form = is_plain_text(head) ? form_of(head) : nullptr;
  if (!form) return std::nullopt;
  return Unreadable{.message = fmt::format("the {} model cannot be read as it was saved", form->name),
                    .help = std::string(*fault)};
}

Loaded read_encoded(EncodedModel encoded, const TextForm& form) {
  std::unique_ptr<Model> model = read_model(std::make_shared<ByteSource>(std::move(encoded.bytes)));
  if (!model->graph) {
    return Unreadable{.message = fmt::format("the {} model has no graph", form.name),
                      .help = "add the `graph` field, or save the model again with `onnx.save_model`"};
  }
  model->is_text = true;
  model->text_places = std::move(encoded.places);
  return model;
}

}  // namespace

std::optional<Loaded> load_text_model(ByteSource& bytes) {
  const std::string head = decode_text(bytes.read(0, head_size));
  const TextForm* const form = form_of(head);
  if (!form) return describe_missaved(head);
  if (bytes.size() > largest_text_model) {
    return Unreadable{.message = fmt::format("the {} model takes {}, and the size limit for text models is {}",
                                             form->name, byte_size(bytes.size()), byte_size(largest_text_model)),
                      .help = "lint the binary form: `onnx.save_model(model, \"model.onnx\")`"};
  }
  try {
    return read_encoded(form->parse(decode_text(bytes.read(0, bytes.size()))), *form);
  } catch (const SyntaxError& error) {
    return Unreadable{.message = fmt::format("syntax error in the {} model: {}", form->name, error.what()),
                      .notes = {fmt::format("at line {}, column {}", error.place.line, error.place.column)},
                      .help = std::string(encoding_fault(head).value_or(
                          "correct the text, or save the model again with `onnx.save_model`")),
                      .text_place = error.place};
  } catch (const WireError&) {
    // The encoding is our own, so only its depth can be at fault.
    return Unreadable{.message = fmt::format("the {} model is nested deeper than protobuf's limit of {} messages",
                                             form->name, deepest_message),
                      .help = "nest subgraphs and types less deeply"};
  }
}

}  // namespace onnxlint
