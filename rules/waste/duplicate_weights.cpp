#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "linter/engine/context.h"
#include "linter/structure/data_files.h"
#include "linter/weights/weights.h"
#include "rules/listing.h"
#include "rules/waste/merge_weights.h"
#include "rules/waste/transposition.h"

namespace onnxlint::rules::duplicate_weights {
namespace {

const Option<std::int64_t> min_bytes{"min-bytes", 4096, "The size of the smallest tensor that is compared."};

// Tensors with the same elements in the same order.
struct Twins {
  std::vector<const StoredTensor*> tensors;
  const TensorStats* stats = nullptr;
  std::vector<std::int64_t> dims;               // Of the first, without the sizes of 1.
  std::vector<const StoredTensor*> transposed;  // The same elements in another order of the axes.
  bool is_transposed_copy = false;
  std::map<Strides, std::optional<std::uint64_t>> hashes;

  [[nodiscard]] const Tensor& tensor() const { return *tensors.front()->dense; }
};

// In the order of the file.
std::vector<Twins> group_equal_tensors(Context& context) {
  const auto least = static_cast<std::uint64_t>(std::max<std::int64_t>(context.option(min_bytes), 1));
  std::vector<Twins> groups;
  std::map<std::tuple<ElementType, std::uint64_t, TensorHash>, std::size_t> numbers;
  std::set<std::pair<std::string_view, std::uint64_t>> external_places;
  for (const StoredTensor& stored : context.get<StoredTensors>().all()) {
    if (!stored.dense || !stored.is_read || stored.dense->stored_size() < least) continue;
    const TensorStats* stats = context.get<Weights>().of(*stored.dense);
    if (!stats) continue;
    const ExternalRange range = external_range(*stored.dense);
    if (stored.dense->is_external && !external_places.emplace(range.location, range.offset).second) continue;
    const auto [entry, is_new] = numbers.try_emplace({stored.dense->type, stats->count, stats->hash}, groups.size());
    if (is_new) {
      groups.push_back({.stats = stats, .dims = {stored.dense->dims.begin(), stored.dense->dims.end()}});
      std::erase(groups.back().dims, 1);
    }
    groups[entry->second].tensors.push_back(&stored);
  }
  return groups;
}

std::optional<std::uint64_t> hash_of(Twins& twins, const Strides& strides, Context& context) {
  const auto [entry, is_new] = twins.hashes.try_emplace(strides);
  if (!is_new) return entry->second;
  const Tensor& tensor = twins.tensor();
  if (const auto extent = find_extent(context.model(), tensor, context.get<DataFiles>().file_of(tensor))) {
    entry->second = hash_as_arranged(context.model(), *extent, tensor.type, twins.dims, strides);
  }
  return entry->second;
}

bool is_transpose_of(Twins& copy, Twins& original, Context& context) {
  // Sums in another order round differently.
  const double tolerance = 1e-5 * (original.stats->deviation + std::abs(original.stats->mean));
  if (std::abs(copy.stats->mean - original.stats->mean) > tolerance ||
      std::abs(copy.stats->deviation - original.stats->deviation) > tolerance) {
    return false;
  }
  return std::ranges::any_of(transpositions(copy.dims, original.dims), [&](const Strides& strides) {
    const std::optional<std::uint64_t> hash = hash_of(copy, strides, context);
    return hash && hash == hash_of(original, own_strides(original.dims), context);
  });
}

// Only tensors that agree in every statistic are read again.
void join_transposes(std::vector<Twins>& groups, Context& context) {
  constexpr std::size_t most_compared = 64;
  std::map<std::tuple<ElementType, std::uint64_t, std::uint64_t, double, double>, std::vector<Twins*>> alike;
  for (Twins& copy : groups) {
    if (copy.dims.size() < 2) continue;
    const TensorStats& stats = *copy.stats;
    std::vector<Twins*>& earlier = alike[{copy.tensor().type, stats.count, stats.zeros, stats.min, stats.max}];
    const auto original =
        std::ranges::find_if(earlier, [&](Twins* each) { return is_transpose_of(copy, *each, context); });
    copy.is_transposed_copy = original != earlier.end();
    if (copy.is_transposed_copy) {
      (*original)->transposed.insert((*original)->transposed.end(), copy.tensors.begin(), copy.tensors.end());
    } else if (earlier.size() < most_compared) {
      earlier.push_back(&copy);
    }
  }
}

void report(const Twins& twins, Context& context) {
  std::vector<const StoredTensor*> copies(twins.tensors.begin() + 1, twins.tensors.end());
  const bool are_all_transposed = copies.empty();
  copies.insert(copies.end(), twins.transposed.begin(), twins.transposed.end());
  if (copies.empty()) return;
  Report report = context.report(copies.front()->site(), "{} {} {}, which wastes {}", *copies.front(),
                                 are_all_transposed ? "is the transpose of" : "has the same elements as",
                                 *twins.tensors.front(), byte_size(copies.size() * twins.tensor().stored_size()));
  if (const std::span others = std::span(copies).subspan(1); !others.empty()) {
    report.note("that includes {}: {}", count_of(others.size(), "more copy", "more copies"),
                listed_as(others, pointee_in_words));
  }
  if (twins.stats->finite == twins.stats->count && twins.stats->min == twins.stats->max) {
    report.note("every element is {:g}", twins.stats->min);
  }
  if (twins.transposed.empty()) {
    report.help("keep one copy, and let every node read that");
  } else {
    report.help(
        "constant folding unties tied weights: {}, or read one copy through `Transpose`",
        context.choose({.pytorch = "export with `do_constant_folding=False`", .otherwise = "export without it"}));
  }
  offer_merge(report, twins.tensors, context);
}

void check(const Model& /*model*/, Context& context) {
  std::vector<Twins> groups = group_equal_tensors(context);
  join_transposes(groups, context);
  for (const Twins& twins : groups) {
    if (!twins.is_transposed_copy) report(twins, context);
  }
}

}  // namespace

extern const Rule rule{
    .id = "duplicate-weights",
    .category = Category::waste,
    .severity = Severity::note,
    .reads_weights = true,
    .manual =
        {
            .summary = "The same large tensor is stored twice, as it is or transposed.",
            .why = "Each copy adds to the download and to memory. An embedding that is tied to the output layer is "
                   "often stored a second time, transposed, and can be a quarter of a small language model.",
            .remedy = "Export with `do_constant_folding=False`, or merge the copies with an optimizer.",
            .fix = "Safe: keeps one of the copies that have the same graph and shape, after comparing their bytes. A "
                   "transposed copy stays.",
            .quiet = "Tensors that share their external data. Unused ones, which `orphan-initializer` reports.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
# option: min-bytes = 16
g (int64[N] ids) => (float[N,3] y) <float[3,2] embedding = {1, 2, 3, 4, 5, 6}, float[2,3] head = {1, 3, 5, 2, 4, 6}> {
  hidden = Gather(embedding, ids)
  y = MatMul(hidden, head)
})",
        },
    .options = {&min_bytes},
    .check_model = check,
};

}  // namespace onnxlint::rules::duplicate_weights
