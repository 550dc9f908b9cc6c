#pragma once

// Checks that many operators make, and ways to run one that ONNX Runtime does not enforce.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "linter/shapes/call.h"

namespace onnxlint {

/// What ONNX Runtime does with a node that breaks the specification.
enum class Runtime : std::uint8_t {
  refuses,
  tolerates,
  refuses_fewer,  ///< Of a list: it ignores entries that are left over.
};

/// The number of entries of a list, or of elements of a tensor; 0 if the node lacks the attribute.
std::int64_t length_of(const Call& call, std::string_view name);

/// The first of the input's known elements that is below 0, or certain to be `count` or more.
std::optional<std::int64_t> first_outside(const Call& call, std::size_t input, const Expr& count);

// These throw the faults that ONNX Runtime refuses, and report the others.

void raise(const Call& call, Fault fault, Runtime runtime);
/// `why` explains the expected length: "one for each class".
void check_length(const Call& call, std::string_view name, const Expr& expected, std::string_view why,
                  Runtime runtime = Runtime::refuses);
/// For an attribute whose unknown values ONNX Runtime ignores.
void check_choice(const Call& call, std::string_view name, std::initializer_list<std::string_view> allowed);
void check_range(const Call& call, std::string_view name, std::int64_t least, std::int64_t most,
                 Runtime runtime = Runtime::refuses);
void check_not_empty(const Call& call, std::string_view name, Runtime runtime = Runtime::refuses);

/// Of attributes that are alternatives, the first that is not empty. Throws if all are.
std::string_view choose_attribute(const Call& call, std::initializer_list<std::string_view> names,
                                  Runtime with_several = Runtime::refuses);

/// Runs checks that the specification asks for, and returns whether they passed. Unless ONNX Runtime's kernel enforces
/// them, their fault is reported as tolerated, and inference goes on.
template <class Checks>
bool check_strictly_if(bool is_enforced, const Call& call, const Checks& checks) {
  try {
    checks();
    return true;
  } catch (Fault& fault) {
    if (is_enforced) throw;
    call.report(std::move(fault).tolerated());
    return false;
  }
}

template <class Checks>
bool check_leniently(const Call& call, const Checks& checks) {
  return check_strictly_if(false, call, checks);
}

/// Whether the file itself states the shapes of the first inputs, so that ONNX Runtime knows them while it loads.
inline bool has_stated_shapes(const Call& call, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const Value* value = call.node().input(i);
    if (!value || value->producer || value->graph->role != GraphRole::main || !call.shape(i)) return false;
  }
  return true;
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
