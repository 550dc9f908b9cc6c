#include <fmt/format.h>

#include "linter/edit/fields.h"
#include "linter/edit/rewrite.h"
#include "linter/load/tensor_stream.h"
#include "linter/load/text/print_model.h"
#include "linter/platform/path.h"
#include "reporters/views/views.h"

namespace onnxlint::views {
namespace {

// As text, a model takes several times its size, and must still be small enough to be read back.
constexpr std::uint64_t largest_spelled_model = 16 << 20;
constexpr std::uint64_t largest_spelled_tensor = 1 << 10;
constexpr std::uint32_t data_location_field = 14;

// The model's own file then serves as the text's external data, so no weight is read.
void refer_to_weights(Edits& edits) {
  const Model& model = edits.model();
  const auto entry = [](std::string_view key, const std::string& value) {
    return bytes_field(field::tensor::external_data,
                       bytes_field(field::entry::key, key) + bytes_field(field::entry::value, value));
  };
  const std::string location = entry("location", fs::path(model.file_path).filename().string());
  for_each_tensor(model, [&](const Tensor& tensor, const Graph& /*graph*/, const Node* /*holder*/) {
    const std::optional<Extent> extent = tensor.is_external ? std::nullopt : find_extent(model, tensor, nullptr);
    if (!extent || extent->encoded || extent->size <= largest_spelled_tensor) return;
    for (const Payload& payload : tensor.payloads) edits.set(tensor.place, static_cast<unsigned>(payload.field), {});
    edits.append(tensor.place, location + entry("offset", std::to_string(extent->offset)) +
                                   entry("length", std::to_string(extent->size)) +
                                   integer_field(data_location_field, 1));
  });
}

}  // namespace

std::string dump_onnxtxt(const Model& model, DumpStyle /*style*/) {
  Edits edits(model);
  if (!model.is_text && !model.file_path.empty() && model.bytes->size() > largest_spelled_model)
    refer_to_weights(edits);
  std::string encoded;
  rewrite(edits, [&](std::string_view more) { encoded += more; });
  const PrintedModel printed = print_onnx_syntax(encoded, {.is_for_display = true});

  std::string text;
  if (!edits.all().empty()) text += "# The weights are read from the binary model, so keep this text beside it.\n";
  for (const std::string_view loss : printed.losses) text += fmt::format("# Not kept: {}.\n", loss);
  return text + printed.text;
}

}  // namespace onnxlint::views
