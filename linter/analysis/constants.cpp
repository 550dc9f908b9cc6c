#include "linter/analysis/constants.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "linter/load/tensor_data.h"
#include "linter/ops/traits.h"
#include "linter/shapes/inference.h"
#include "linter/weights/moments.h"

namespace onnxlint {
namespace {

// Per-channel parameters, which are read even if the weights are skipped.
constexpr std::size_t most_elements_read_directly = 4096;

template <class T>
TensorStats stats_of_numbers(std::span<const T> numbers, ElementType type) {
  const std::string_view bytes(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes());
  return measure(type, bytes, numbers.size()).stats(numbers.size());
}

bool is_widening_cast(const Node& node, const Inference& inference) {
  if (!has_trait(node, Trait::casts)) return false;
  const ElementType from = inference.of(node.input(0)).element;
  const ElementType to = inference.of(node.output(0)).element;
  return from == to || to == ElementType::float64 || (to == ElementType::float32 && from != ElementType::float64) ||
         (to == ElementType::int64 && is_integer(from));
}

void add_implicit_zeros(TensorStats& stats, const SparseTensor& sparse) {
  const auto count = static_cast<std::uint64_t>(element_count(sparse.dims).value_or(0));
  if (count <= stats.count) return;
  const std::uint64_t zeros = count - stats.count;
  const double share = static_cast<double>(stats.finite) / static_cast<double>(stats.finite + zeros);
  stats.deviation = std::hypot(stats.deviation * std::sqrt(share), stats.mean * std::sqrt(share * (1 - share)));
  stats.mean *= share;
  stats.count = count;
  stats.finite += zeros;
  stats.zeros += zeros;
  stats.min = std::min(stats.min, 0.0);
  stats.max = std::max(stats.max, 0.0);
}

}  // namespace

bool is_stored_constant(const Value& value) {
  if (!value.producer) return value.is_initializer();
  return value.producer->is("Constant") || value.producer->is("ConstantOfShape");
}

TensorStats stats_of(std::span<const float> numbers) { return stats_of_numbers(numbers, ElementType::float32); }

Constants::Constants(Analyses& analyses)
    : analyses_(analyses), same_elements_([&analyses](const Node& node) {
        return has_trait(node, Trait::rearranges) || is_widening_cast(node, analyses.get<Inference>());
      }) {}

const Value* Constants::origin(const Value* value) const {
  const Value* start = same_elements_.of(value);
  if (!start || start->is_redefined) return nullptr;
  if (is_stored_constant(*start)) return start;
  return !start->producer && analyses_.get<Inference>().of(*start).constant ? start : nullptr;
}

const TensorStats* Constants::stats(const Value* origin, bool may_read_weights) const {
  if (!origin) return nullptr;
  const auto [entry, is_new] = known_.try_emplace(origin);
  if (is_new) entry->second = measure(*origin, may_read_weights);
  return entry->second && entry->second->count > 0 ? &*entry->second : nullptr;
}

std::optional<TensorStats> Constants::measure(const Tensor& tensor, bool may_read_weights) const {
  if (const auto numbers = read_reals(analyses_.model(), tensor, most_elements_read_directly)) {
    return stats_of_numbers(std::span(*numbers), ElementType::float64);
  }
  const TensorStats* stats = may_read_weights ? analyses_.get<Weights>().of(tensor) : nullptr;
  return stats && tensor.type != ElementType::string ? std::optional(*stats) : std::nullopt;
}

std::optional<TensorStats> Constants::measure(const Value& origin, bool may_read_weights) const {
  const Node* node = origin.producer;
  const Attribute* attribute = node && !node->attributes.empty() ? node->attributes.data() : nullptr;
  if (node && !attribute) return node->is("ConstantOfShape") ? std::optional(stats_of(std::array{0.0F})) : std::nullopt;

  const Tensor* dense = attribute ? attribute->tensor() : origin.initializer;
  if (!dense) dense = analyses_.get<Inference>().of(origin).constant;
  if (dense) return measure(*dense, may_read_weights);

  const SparseTensor* sparse = origin.sparse_initializer();
  if (attribute) {
    if (!attribute->list<float>().empty()) return stats_of(attribute->list<float>());
    if (!attribute->list<std::int64_t>().empty()) {
      return stats_of_numbers(attribute->list<std::int64_t>(), ElementType::int64);
    }
    if (!attribute->list<SparseTensor>().empty()) sparse = attribute->list<SparseTensor>().data();
  }
  std::optional<TensorStats> stats =
      sparse && sparse->values ? measure(*sparse->values, may_read_weights) : std::nullopt;
  if (stats) add_implicit_zeros(*stats, *sparse);
  return stats;
}

}  // namespace onnxlint
