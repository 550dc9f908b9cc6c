#include "rules/waste/merge_weights.h"

#include <map>

#include "linter/edit/fields.h"
#include "linter/edit/removal.h"
#include "linter/load/tensor_stream.h"
#include "linter/structure/data_files.h"
#include "linter/structure/scopes.h"

namespace onnxlint {
namespace {

// Elements that must be decoded are compared in memory.
constexpr std::uint64_t largest_decoded = 32 << 20;

std::optional<Extent> extent_of(const Tensor& tensor, Context& context) {
  return find_extent(context.model(), tensor, tensor.is_external ? context.get<DataFiles>().file_of(tensor) : nullptr);
}

bool can_merge(const StoredTensor& stored, Context& context) {
  const Value* const value = stored.value;
  if (!value || value->is_redefined || value->redefines() || is_part_of_interface(*value, context.model()))
    return false;
  if (context.get<Annotations>().names(*value)) return false;
  const std::optional<Extent> extent = extent_of(*stored.dense, context);
  return extent && (!extent->encoded || extent->size <= largest_decoded);
}

// Whether the name of `kept` means that value, already defined, wherever `copy` is read.
bool can_stand_for(const Value& kept, const Value& copy) {
  return std::ranges::all_of(copy.uses, [&](const Use& use) {
    for (const Graph* graph = use.node->graph; graph != kept.graph; graph = graph->parent()) {
      if (std::ranges::count(graph->values, kept.name, &Value::name) > 0) return false;
    }
    return is_visible_at(kept, *use.node);
  });
}

bool have_same_bytes(const Tensor& one, const Tensor& other, Context& context) {
  const Extent first = *extent_of(one, context);
  const Extent second = *extent_of(other, context);
  const std::uint64_t step = first.encoded || second.encoded ? first.size : 8 * chunk_size;
  TensorStream stream(context.model().bytes);
  for (std::uint64_t begin = 0; begin < first.size; begin += step) {
    const auto read = [&](const Extent& extent, std::string& bytes) {
      return stream.read(extent, begin, std::min(begin + step, extent.size),
                         [&](const Chunk& chunk) { bytes += chunk.bytes; });
    };
    std::string a;
    std::string b;
    if (!read(first, a) || !read(second, b) || a != b) return false;
  }
  return true;
}

void merge(Edits& edits, const StoredTensor& kept, const StoredTensor& copy, Context& context) {
  if (!have_same_bytes(*kept.dense, *copy.dense, context)) {
    throw FixRefused(fmt::format("{} and {} have the same hash, but not the same bytes", kept, copy));
  }
  for (const Use& use : copy.value->uses) {
    edits.replace(edits.find(use.node->place, field::node::input)[use.input],
                  bytes_field(field::node::input, kept.value->name));
  }
  if (copy.holder) edits.remove(copy.holder->place);
  remove_value(edits, *copy.value);
}

}  // namespace

void offer_merge(Report& report, std::span<const StoredTensor* const> twins, Context& context) {
  if (!may_remove_values(context.model())) return;
  std::map<std::pair<std::uint32_t, std::vector<std::int64_t>>, const StoredTensor*> kept;
  std::vector<std::pair<const StoredTensor*, const StoredTensor*>> merges;
  for (const StoredTensor* stored : twins) {
    if (!can_merge(*stored, context)) continue;
    const std::vector<std::int64_t> dims(stored->dense->dims.begin(), stored->dense->dims.end());
    const auto [first, is_new] = kept.try_emplace({stored->graph->id, dims}, stored);
    if (!is_new && can_stand_for(*first->second->value, *stored->value)) merges.emplace_back(first->second, stored);
  }
  if (merges.empty()) return;
  const auto& [original, copy] = merges.front();
  report.fix(fmt::format("read {} in the place of {}{}", *original->value, *copy->value,
                         merges.size() > 1 ? fmt::format(", and merge {} more", merges.size() - 1) : ""),
             [&](Edits& edits) {
               for (const auto& [one, other] : merges) merge(edits, *one, *other, context);
             });
}

}  // namespace onnxlint
