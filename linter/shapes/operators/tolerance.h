#pragma once

#include "linter/shapes/call.h"

namespace onnxlint {

/// Runs checks that the specification asks for and ONNX Runtime's kernel may skip. Their fault is reported as
/// tolerated, and inference goes on. Returns whether they passed.
template <class Checks>
bool check_leniently(const Call& call, const Checks& checks) {
  try {
    checks();
    return true;
  } catch (Fault& fault) {
    call.report(std::move(fault).tolerated());
    return false;
  }
}

/// Whether the file itself states the shapes of the first inputs, so that ONNX Runtime knows them while it loads.
inline bool has_stated_shapes(const Call& call, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const Value* value = call.node().input(i);
    if (!value || value->producer || value->graph->role != GraphRole::main || !call.shape(i)) return false;
  }
  return true;
}

/// Runs checks whose fault is certain only if `is_enforced`.
template <class Checks>
void check_strictly_if(bool is_enforced, const Call& call, const Checks& checks) {
  if (is_enforced) {
    checks();
  } else {
    check_leniently(call, checks);
  }
}

/// Runs checks without which the rule cannot go on, and returns their result. Their fault is thrown, as tolerated
/// if `is_tolerated`.
template <class Checks>
auto tolerating_if(bool is_tolerated, const Checks& checks) {
  try {
    return checks();
  } catch (Fault& fault) {
    throw std::move(fault).tolerated(is_tolerated);
  }
}

/// Likewise for `Fault::settled`.
template <class Checks>
auto settling_if(bool is_settled, const Checks& checks) {
  try {
    return checks();
  } catch (Fault& fault) {
    throw std::move(fault).settled(is_settled);
  }
}

}  // namespace onnxlint
