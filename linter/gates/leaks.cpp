#include "linter/gates/leaks.h"

#include "linter/axes/batching.h"

namespace onnxlint::gates {
namespace {

const Node* crossing_of(const Signal& signal, const axes::AxisFlow& flow) {
  using Kind = axes::Placement::Kind;
  const axes::Placement& placement = flow.of(signal.value);
  return placement.is(Kind::mixed) || placement.is(Kind::picked) ? placement.origin : nullptr;
}

}  // namespace

const Node* leak_of(const SidePath& path, const Trace& trace, Analyses& analyses) {
  for (const axes::Batching::Batch& batch : analyses.get<axes::Batching>().batches()) {
    const Node* crossing = nullptr;
    bool has_own = false;
    for (const Join& join : path.joins) {
      for (const Signal* operand : trace.operands_of(*join.result)) {
        // A verdict on the whole batch moves no data, so only what it lets through counts.
        const Node* origin = crossing_of(*operand, batch.flow);
        if (operand == join.side && (operand->is_flat() || !operand->is_learned())) continue;
        has_own = has_own || !origin;
        if (!crossing && origin != crossing_of(*path.end, batch.flow)) crossing = origin;
      }
    }
    if (crossing && has_own) return crossing;
  }
  return nullptr;
}

}  // namespace onnxlint::gates
