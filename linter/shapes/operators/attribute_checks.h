#pragma once

// Checks for operators that keep their parameters in attributes.

#include <cstdint>
#include <initializer_list>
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

}  // namespace onnxlint
