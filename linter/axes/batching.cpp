#include "linter/axes/batching.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/axes/names.h"
#include "linter/axes/operands.h"
#include "linter/model/wording.h"
#include "linter/ops/traits.h"
#include "linter/shapes/input_sizes.h"
#include "linter/structure/liveness.h"

namespace onnxlint::axes {
namespace {

// Each is a pass over the model.
constexpr std::size_t most_batches = 4;

std::span<const Dim> declared_axes(const ValueInfo& entry) {
  return entry.type && entry.type->is_tensor() && entry.type->shape ? *entry.type->shape : std::span<const Dim>();
}

std::vector<Expr> named_batches(const Graph& graph, const Inference& inference) {
  std::vector<Expr> found;
  for (const ValueInfo& input : graph.inputs) {
    const std::span<const Dim> declared = declared_axes(input);
    const Dims dims = Operands::dims_of(inference.of(input.value));
    for (std::size_t axis = 0; dims.size() == declared.size() && axis < dims.size(); ++axis) {
      if (!dims[axis].is_symbolic() || found.size() > most_batches) continue;
      if (std::ranges::any_of(found, [&](const Expr& each) { return each.is(dims[axis]); })) continue;
      if (axis == 0 ? may_say_batch(declared[axis].name) : says_batch(declared[axis].name)) found.push_back(dims[axis]);
    }
  }
  // Beside an axis that is called the batch, `N` counts something else.
  const auto is_plain = [](const Expr& symbol) { return says_batch(in_words(symbol)); };
  if (std::ranges::any_of(found, is_plain)) std::erase_if(found, std::not_fn(is_plain));
  return found;
}

std::vector<InputAxis> first_axes(const Graph& graph, const Inference& inference, const auto& qualifies) {
  std::vector<InputAxis> found;
  for (const ValueInfo& input : graph.inputs) {
    const Dims dims = Operands::dims_of(inference.of(input.value));
    if (input.value->is_required_input() && !dims.empty() && !declared_axes(input).empty() && qualifies(input, dims))
      found.emplace_back(&input, 0);
  }
  return found;
}

bool has_layers(const Model& model) {
  return std::ranges::any_of(model.operators,
                             [](const Operator* op) { return has_trait(*op, Trait::layer | Trait::predicts); });
}

bool has_errors(Analyses& analyses) {
  const auto redefines = [](const Graph* graph) { return std::ranges::any_of(graph->values, &Value::is_redefined); };
  return std::ranges::any_of(analyses.get<Inference>().faults(), &Fault::is_certain) ||
         std::ranges::any_of(analyses.model().graphs, redefines);
}

Verdict verdict_on(const Batching::Batch& batch, Analyses& analyses) {
  const AxisFlow& flow = batch.flow;
  if (batch.evidence == Batching::Evidence::fixed) return {.reason = "the batch size is fixed"};
  Verdict verdict{.kind = Verdict::Kind::independent};
  for (const ValueInfo& output : analyses.model().graph->outputs) {
    const Placement& placement = flow.of(output.value);
    const bool is_mixed = placement.is(Placement::Kind::mixed) && placement.meeting != Meeting::placed;
    if (is_mixed && batch.forbids(placement.meeting))
      return {Verdict::Kind::mixed, fmt::format("samples meet in {}", *placement.origin)};
    if (flow.is_apart(output.value) || verdict.kind != Verdict::Kind::independent) continue;
    verdict = {.reason = placement.origin ? fmt::format("samples cannot be followed through {}", *placement.origin)
                                          : fmt::format("samples cannot be followed to {}", output)};
  }
  for (const Node* node : flow.shared_scales()) {
    if (!analyses.get<Liveness>().is_live(*node)) continue;
    return {batch.forbids(Meeting::reduced) ? Verdict::Kind::mixed : Verdict::Kind::unknown,
            fmt::format("samples share one scale in {}", *node)};
  }
  return verdict;
}

}  // namespace

std::vector<InputAxis> axes_of_size(const Graph& graph, const Inference& inference, const Expr& size) {
  std::vector<InputAxis> found;
  for (const ValueInfo& input : graph.inputs) {
    const Dims dims = Operands::dims_of(inference.of(input.value));
    const auto at = std::ranges::find_if(dims, [&](const Expr& each) { return each.is(size); });
    if (at != dims.end()) found.emplace_back(&input, at - dims.begin());
  }
  return found;
}

Batching::Batch::Batch(Analyses& analyses, std::vector<InputAxis> axes, Evidence why)
    : flow(analyses, analyses.get<Inference>(), std::move(axes)), evidence(why) {}

std::string Batching::Batch::in_words() const {
  const auto& [input, axis] = flow.inputs().front();
  const std::span<const Dim> declared = declared_axes(*input);
  return axis < declared.size() && has_name(declared[axis]) ? "dimension " + quote(declared[axis].name)
                                                            : fmt::format("axis {} of {}", axis, *input);
}

bool Batching::Batch::forbids(Meeting meeting) const {
  if (evidence == Evidence::name) return true;
  if (!flow.is_batch_of_a_layer()) return false;
  // The frames of a video also go through convolutions as a batch, and then meet in time.
  const bool is_statistic = meeting == Meeting::reduced || meeting == Meeting::spanned || meeting == Meeting::training;
  return meeting == Meeting::regrouped || (evidence == Evidence::place && is_statistic);
}

std::size_t Batching::Batch::axes_in(const ValueInfo& output, const Inference& inference) const {
  const auto inferred = std::ranges::count_if(Operands::dims_of(inference.of(output.value)),
                                              [&](const Expr& size) { return flow.samples().is_in(size); });
  if (inferred > 0) return inferred;
  const std::string name = onnxlint::in_words(flow.samples().counts().front());
  return std::ranges::count(declared_axes(output), name, &Dim::name);
}

Batching::Batching(Analyses& analyses, std::vector<InputAxis> stated) {
  const Graph& graph = *analyses.model().graph;
  const auto& inference = analyses.get<Inference>();
  std::erase_if(stated, [&](const InputAxis& at) {
    const Dims dims = Operands::dims_of(inference.of(at.first->value));
    return at.second >= dims.size() || !dims[at.second].is_symbolic();
  });
  const std::vector<Expr> named = named_batches(graph, inference);
  const auto is_open = [](const ValueInfo& input, Dims dims) {
    return dims.front().is_symbolic() && is_made_up(declared_axes(input).front().name);
  };
  const auto is_image = [](const ValueInfo& /*input*/, Dims dims) {
    return dims.size() > 2 && dims.front().number() > 1;
  };
  if (!stated.empty()) {
    batches_.emplace_back(analyses, std::move(stated), Evidence::name);
  } else if (!named.empty()) {
    for (const Expr& symbol : Dims(named).first(named.size() > most_batches ? 0 : named.size()))
      batches_.emplace_back(
          analyses, axes_of_size(graph, inference, symbol),
          says_batch(in_words(symbol)) || has_layers(analyses.model()) ? Evidence::name : Evidence::letter);
  } else if (auto open = first_axes(graph, inference, is_open); !open.empty()) {
    batches_.emplace_back(analyses, std::move(open), Evidence::place);
  } else if (auto fixed = first_axes(graph, inference, is_image); fixed.size() == 1) {
    batches_.emplace_back(analyses, std::move(fixed), Evidence::fixed);
  }

  verdict_ = {.kind = Verdict::Kind::independent};
  if (batches_.empty()) verdict_ = {.reason = "no free axis is known to be the batch"};
  for (const Batch& batch : batches_) {
    if (Verdict own = verdict_on(batch, analyses); own.kind > verdict_.kind) verdict_ = std::move(own);
  }
  if (verdict_.kind == Verdict::Kind::independent && has_errors(analyses))
    verdict_ = {.reason = "the model has errors"};
}

const Verdict& batching_of(Analyses& analyses) { return analyses.get<Batching>().verdict(); }

}  // namespace onnxlint::axes
