#include "rules/export/batch_faults.h"

#include <unordered_map>

#include "linter/axes/names.h"
#include "linter/axes/operands.h"
#include "linter/model/name_map.h"
#include "rules/listing.h"

namespace onnxlint::rules {
namespace {

std::vector<axes::InputAxis> batch_in_contract(Context& context) {
  std::vector<axes::InputAxis> stated;
  if (!context.contract().inputs) return stated;
  NameMap<const ValueInfo*> inputs;
  for (const ValueInfo& input : context.model().graph->inputs) inputs[input.name] = &input;
  std::string_view name;
  for (const ExpectedValue& expected : *context.contract().inputs) {
    const ValueInfo* input = inputs.get(expected.name);
    if (!input || !expected.type || !expected.type->shape) continue;
    const std::vector<ExpectedDim>& dims = *expected.type->shape;
    const auto batch = std::ranges::find_if(dims, axes::says_batch, &ExpectedDim::name);
    if (batch == dims.end()) continue;
    if (!name.empty() && name != batch->name) return {};
    name = batch->name;
    stated.emplace_back(input, batch - dims.begin());
  }
  return stated;
}

// An output with no such axis sums the batch up, and one with two is a table of pairs. Both are meant.
bool is_meant_by_sample(const ValueInfo& output, const axes::Batching::Batch& batch, Context& context) {
  if (batch.evidence == axes::Batching::Evidence::fixed) return true;
  const auto& inference = context.get<Inference>();
  const axes::Placement& placement = batch.flow.of(output.value);
  const std::size_t count = batch.axes_in(output, inference);
  if (count != 0) return count == 1 || placement.meeting == axes::Meeting::shared_out;
  // The batch was reduced in place of another free axis, which now stands first.
  const Dims dims = axes::Operands::dims_of(inference.of(output.value));
  return placement.meeting == axes::Meeting::reduced && batch.flow.inputs().front().second == 0 && dims.size() == 2 &&
         dims.front().is_symbolic() && dims.front().is_explicit() &&
         axes::says_batch(in_words(batch.flow.samples().counts().front())) &&
         !axes::may_say_batch(in_words(dims.front()));
}

}  // namespace

void for_each_batch(Context& context, const std::function<void(const axes::Batching::Batch&)>& visit) {
  std::vector<axes::InputAxis> stated = batch_in_contract(context);
  if (stated.empty()) {
    std::ranges::for_each(context.get<axes::Batching>().batches(), visit);
  } else {
    const axes::Batching own(context.analyses(), std::move(stated));
    std::ranges::for_each(own.batches(), visit);
  }
}

std::vector<BatchFault> faults_of(const axes::Batching::Batch& batch, Context& context) {
  using Kind = axes::Placement::Kind;
  std::vector<BatchFault> faults;
  std::unordered_map<const Node*, std::size_t> numbers;
  for (const ValueInfo& output : context.model().graph->outputs) {
    const axes::Placement& placement = batch.flow.of(output.value);
    const bool is_interleaved = placement.holds_samples() && placement.laps != 0;
    if (!placement.origin || !(is_interleaved || placement.is(Kind::mixed) || placement.is(Kind::picked))) continue;
    if (!batch.forbids(placement.meeting) || !is_meant_by_sample(output, batch, context)) continue;
    const auto [at, is_new] = numbers.emplace(placement.origin, faults.size());
    if (is_new) faults.push_back({batch, placement, {}});
    faults[at->second].outputs.push_back(&output);
  }
  return faults;
}

void note_outputs(Report& report, std::span<const ValueInfo* const> outputs) {
  report.note("it reaches {} {}", outputs.size() == 1 ? "output" : "outputs", listed_as(outputs, pointee_in_words));
}

}  // namespace onnxlint::rules
