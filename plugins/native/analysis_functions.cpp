// The functions of the table that offer the analyses and the elements of tensors.

#include "linter/analysis/execution.h"
#include "linter/load/tensor_data.h"
#include "linter/load/tensor_stream.h"
#include "linter/shapes/call.h"
#include "linter/structure/data_files.h"
#include "linter/structure/definitions.h"
#include "linter/structure/dependence.h"
#include "linter/weights/unread.h"
#include "linter/weights/weights.h"
#include "plugins/knowledge.h"
#include "plugins/native/callback.h"
#include "plugins/native/sizes.h"

namespace onnxlint::plugins::native {
namespace {

const Model& model_of(const OnnxlintContext* context) {
  return context->call ? context->call->model() : rule_of(context).model();
}

bool has_trait(OnnxlintContext* context, const Node& node, std::int32_t trait) {
  if (trait == ONNXLINT_NODE_IS_LIVE) return rule_of(context).get<Liveness>().is_live(node);
  if (trait == ONNXLINT_NODE_AFFECTS_RESULTS) return rule_of(context).get<Execution>().affects_results(node);
  return trait == ONNXLINT_NODE_CALLS_FUNCTION && rule_of(context).get<Definitions>().callee(node) != nullptr;
}

bool has_trait(OnnxlintContext* context, const Value& value, std::int32_t trait) {
  if (trait == ONNXLINT_VALUE_IS_INPUT) return value.input != nullptr;
  if (trait == ONNXLINT_VALUE_IS_OUTPUT) return value.is_output;
  if (trait == ONNXLINT_VALUE_IS_INITIALIZER) return value.is_initializer();
  if (trait == ONNXLINT_VALUE_IS_LIVE) return rule_of(context).get<Liveness>().is_live(value);
  if (trait == ONNXLINT_VALUE_IS_CONSTANT) return rule_of(context).get<Dependence>().is_constant(value);
  if (trait == ONNXLINT_VALUE_VARIES_WITH_INPUTS) return rule_of(context).get<Dependence>().on_input(value);
  return trait == ONNXLINT_VALUE_VARIES_WITH_DATA && rule_of(context).get<Dependence>().on_input_data(value);
}

const Facts* facts_of(OnnxlintContext* context, const Value* value) {
  if (!value) return nullptr;
  if (!context->call) return &rule_of(context).get<Inference>().of(*value);
  const std::span<const Value* const> inputs = context->call->node().inputs;
  const auto index = static_cast<std::size_t>(std::ranges::find(inputs, value) - inputs.begin());
  return context->call->has(index) ? &context->call->in(index) : nullptr;
}

Expr element_of(const Model& model, const Facts& facts, std::size_t index) {
  if (is_float(facts.element)) return {};
  if (facts.values) return item_at(*facts.values, index);
  const auto numbers = Call::is_small(facts.count()) ? known_integers(model, facts) : std::nullopt;
  return numbers && index < numbers->size() ? Expr((*numbers)[index]) : Expr();
}

// The float values that nodes write, by their facts.
struct FloatResults {
  explicit FloatResults(Analyses& analyses) {
    for (const Graph* graph : analyses.model().graphs) {
      for (const Value* value : graph->values) {
        const Facts& facts = analyses.get<Inference>().of(*value);
        if (value->producer && is_float(facts.element)) by_facts.emplace(&facts, value);
      }
    }
  }

  std::unordered_map<const Facts*, const Value*> by_facts;
};

std::optional<std::vector<double>> reals_of(OnnxlintContext* context, const Facts& facts) {
  auto reals = known_reals(model_of(context), facts);
  if (reals || !context->rule || !is_float(facts.element)) return reals;
  const auto& values = context->rule->get<FloatResults>().by_facts;
  return values.contains(&facts) ? known_floats(*values.at(&facts), context->rule->analyses()) : std::nullopt;
}

template <class T>
const T* lend_elements(std::optional<std::vector<T>> elements, std::vector<T>& store, std::size_t* count) {
  if (!elements) return nullptr;
  store = std::move(*elements);
  store.reserve(1);  // Null would mean "unknown".
  *count = store.size();
  return store.data();
}

void add_facts(OnnxlintApi& table) {
  using Handle = const OnnxlintFacts*;
  static_assert(static_cast<int>(TypeKind::sequence) == ONNXLINT_KIND_SEQUENCE &&
                static_cast<int>(TypeKind::opaque) == ONNXLINT_KIND_OPAQUE);
  table.facts_kind = [](Handle facts) { return static_cast<std::int32_t>(or_blank(facts).kind); };
  table.facts_element_type = [](Handle facts) { return static_cast<std::int32_t>(or_blank(facts).element); };
  table.facts_rank = [](Handle facts) {
    const std::optional<std::size_t> rank = or_blank(facts).rank();
    return rank ? static_cast<std::int64_t>(*rank) : -1;
  };
  table.facts_dim = [](Handle facts, std::size_t axis) {
    return size_of(or_blank(facts).rank() ? item_at(*from(facts)->shape, axis) : Expr());
  };
  table.facts_are_assumed = [](Handle facts) { return or_blank(facts).is_assumed; };
  table.facts_item = [](Handle facts) { return handle_of(or_blank(facts).item); };
  table.facts_tensor = [](Handle facts) { return handle_of(or_blank(facts).constant); };
  table.facts_element = guarded([](OnnxlintContext* context, Handle facts, std::size_t index) {
    return size_of(element_of(model_of(context), or_blank(facts), index));
  });
  table.facts_integers = guarded([](OnnxlintContext* context, Handle facts, std::size_t* count) {
    return lend_elements(known_integers(model_of(context), or_blank(facts)), context->integers, count);
  });
  table.facts_reals = guarded([](OnnxlintContext* context, Handle facts, std::size_t* count) {
    return lend_elements(reals_of(context, or_blank(facts)), context->reals, count);
  });
}

Expr compute(const Expr& left, std::int32_t operation, const Expr& right) {
  if (operation == ONNXLINT_ADD) return left + right;
  if (operation == ONNXLINT_SUBTRACT) return left - right;
  if (operation == ONNXLINT_MULTIPLY) return left * right;
  if (operation == ONNXLINT_FLOOR_DIVIDE) return floor_div(left, right);
  if (operation == ONNXLINT_MIN) return min(left, right);
  return operation == ONNXLINT_MAX ? max(left, right) : Expr();
}

void add_sizes(OnnxlintApi& table) {
  table.size_from_number = [](std::int64_t number) { return size_of(number); };
  table.size_kind = [](OnnxlintSize size) -> std::int32_t {
    if (expr_of(size).number()) return ONNXLINT_SIZE_NUMBER;
    return expr_of(size).is_explicit() ? ONNXLINT_SIZE_DYNAMIC : ONNXLINT_SIZE_UNKNOWN;
  };
  table.size_number = [](OnnxlintSize size) { return expr_of(size).number().value_or(0); };
  table.size_compute = [](OnnxlintSize left, std::int32_t operation, OnnxlintSize right) {
    return size_of(compute(expr_of(left), operation, expr_of(right)));
  };
  table.size_is_certainly = [](OnnxlintSize left, std::int32_t relation, OnnxlintSize right) {
    if (relation == ONNXLINT_EQUAL) return expr_of(left).is(expr_of(right));
    if (relation == ONNXLINT_DIFFERENT) return differ(expr_of(left), expr_of(right));
    return relation == ONNXLINT_AT_MOST && is_at_most(expr_of(left), expr_of(right));
  };
  table.size_phrase =
      guarded([](OnnxlintContext* context, OnnxlintSize size) { return keep(context, in_words(expr_of(size))); });
}

bool stream(Context& context, const Tensor& tensor, OnnxlintSink sink, void* data) {
  struct SinkHasStopped {};
  const auto extent = find_extent(context.model(), tensor, context.get<DataFiles>().file_of(tensor));
  try {
    const bool is_whole = extent && TensorStream(context.model().bytes).read(*extent, [&](const Chunk& chunk) {
      if (!sink(chunk.bytes.data(), chunk.bytes.size(), data)) throw SinkHasStopped();
    });
    if (!is_whole && tensor.type != ElementType::string)
      note_unread(tensor, context.get<DataFiles>(), context.get<Shortfalls>());
    return is_whole;
  } catch (const SinkHasStopped&) {
    return false;
  }
}

const TensorStats* stats_of(OnnxlintContext* context, const OnnxlintTensor* tensor) {
  Context& rule = rule_of(context);
  return tensor && !rule.settings().skip_weights ? rule.get<Weights>().of(*from(tensor)) : nullptr;
}

std::optional<double> statistic(const TensorStats& stats, std::int32_t which) {
  if (which == ONNXLINT_STATISTIC_COUNT) return static_cast<double>(stats.count);
  if (which == ONNXLINT_STATISTIC_NANS) return static_cast<double>(stats.nans);
  if (which == ONNXLINT_STATISTIC_INFINITIES) return static_cast<double>(stats.infinities());
  if (which == ONNXLINT_STATISTIC_ZEROS) return static_cast<double>(stats.zeros);
  if (stats.finite == 0) return std::nullopt;
  if (which == ONNXLINT_STATISTIC_MIN) return stats.min;
  if (which == ONNXLINT_STATISTIC_MAX) return stats.max;
  if (which == ONNXLINT_STATISTIC_MEAN) return stats.mean;
  return which == ONNXLINT_STATISTIC_DEVIATION ? std::optional<double>(stats.deviation) : std::nullopt;
}

void add_tensor_data(OnnxlintApi& table) {
  using Handle = const OnnxlintTensor*;
  table.tensor_integers = guarded([](OnnxlintContext* context, Handle tensor, std::size_t at_most, std::size_t* count) {
    return lend_elements(read_integers(model_of(context), or_blank(tensor), at_most), context->integers, count);
  });
  table.tensor_reals = guarded([](OnnxlintContext* context, Handle tensor, std::size_t at_most, std::size_t* count) {
    return lend_elements(read_reals(model_of(context), or_blank(tensor), at_most), context->reals, count);
  });
  table.tensor_read = guarded([](OnnxlintContext* context, Handle tensor, OnnxlintSink sink, void* data) {
    return tensor && stream(rule_of(context), *from(tensor), sink, data);
  });
  table.tensor_statistic = guarded([](OnnxlintContext* context, Handle tensor, std::int32_t which, double* result) {
    const TensorStats* stats = stats_of(context, tensor);
    const std::optional<double> found = stats ? statistic(*stats, which) : std::nullopt;
    if (found) *result = *found;
    return found.has_value();
  });
  table.tensor_hash = guarded([](OnnxlintContext* context, Handle tensor, std::uint64_t* result) {
    const TensorStats* stats = stats_of(context, tensor);
    if (!stats) return false;
    result[0] = stats->hash.high;
    result[1] = stats->hash.low;
    return true;
  });
}

}  // namespace

void add_analysis_functions(OnnxlintApi& table) {
  const auto has = guarded([](OnnxlintContext* context, const auto* part, std::int32_t trait) {
    return part && has_trait(context, *from(part), trait);
  });
  table.node_has = has;
  table.value_has = has;
  table.node_version = guarded([](OnnxlintContext* context, const OnnxlintNode* node) -> std::int64_t {
    if (context->call && &context->call->node() == from(node)) return context->call->version();
    return node ? rule_of(context).get<Definitions>().version(*from(node)) : 0;
  });
  table.value_facts = guarded(
      [](OnnxlintContext* context, const OnnxlintValue* value) { return handle_of(facts_of(context, from(value))); });
  add_facts(table);
  add_sizes(table);
  add_tensor_data(table);
}

}  // namespace onnxlint::plugins::native
