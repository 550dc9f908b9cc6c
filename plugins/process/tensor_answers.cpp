#include "plugins/process/tensor_answers.h"

#include "linter/load/tensor_stream.h"
#include "linter/load/wire.h"
#include "linter/structure/data_files.h"
#include "linter/weights/unread.h"
#include "linter/weights/weights.h"
#include "plugins/process/protocol.h"
#include "plugins/process/request.h"

namespace onnxlint::plugins::protocol {
namespace {

std::string bare(std::string_view type) {
  return request(type, [](JsonWriter& /*json*/) {});
}

void send_chunk(Child& child, std::string_view bytes) {
  child.write(request("chunk", [&](JsonWriter& json) { json.key("size").number(bytes.size()); }));
  child.write(bytes);
}

// A chunk for each.
bool send_strings(Child& child, const Tensor& tensor, const Model& model) {
  std::int64_t count = 0;
  for (WireMessage message(*model.bytes, tensor.place, 1); message.next();) {
    if (message.tag() != bytes_tag(static_cast<std::uint32_t>(DataField::string_data))) continue;
    send_chunk(child, message.text());
    ++count;
  }
  return count == tensor.element_count();
}

bool send_numbers(Child& child, const Tensor& tensor, Context& context) {
  const Model& model = context.model();
  const std::optional<Extent> extent = find_extent(model, tensor, context.get<DataFiles>().file_of(tensor));
  return extent && TensorStream(model.bytes).read(*extent, [&](const Chunk& chunk) { send_chunk(child, chunk.bytes); });
}

}  // namespace

void send_elements(Child& child, const Tensor& tensor, Context& context) {
  const bool is_whole = tensor.type == ElementType::string ? send_strings(child, tensor, context.model())
                                                           : send_numbers(child, tensor, context);
  if (!is_whole) note_unread(tensor, context.get<DataFiles>(), context.get<Shortfalls>());
  child.write(bare(is_whole ? "end" : "unavailable"));
}

void send_statistics(Child& child, const Tensor& tensor, Context& context) {
  if (context.settings().skip_weights) {
    throw Violation("it asked for weight statistics under `--skip-weights`, so its rule should set `reads_weights`");
  }
  const TensorStats* const stats = context.get<Weights>().of(tensor);
  if (!stats) {
    child.write(bare("unavailable"));
    return;
  }
  child.write(request("statistics", [&](JsonWriter& json) {
    json.key("count").number(stats->count);
    json.key("finite").number(stats->finite);
    json.key("zeros").number(stats->zeros);
    json.key("nans").number(stats->nans);
    json.key("positive_infinities").number(stats->positive_infinities);
    json.key("negative_infinities").number(stats->negative_infinities);
    write_real(json.key("min"), stats->min);
    write_real(json.key("max"), stats->max);
    write_real(json.key("mean"), stats->mean);
    write_real(json.key("deviation"), stats->deviation);
    json.key("hash").string(in_words(stats->hash));
  }));
}

}  // namespace onnxlint::plugins::protocol
