#pragma once

// What ONNX Runtime adds to the standard. Its operators gain inputs and attributes without a new opset, so one
// operator has several forms, each for a range of releases.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "linter/text/formatting.h"

namespace onnxlint {

struct Operator;
struct Schema;

struct RuntimeRelease {
  int major = 0;
  int minor = 0;

  auto operator<=>(const RuntimeRelease&) const = default;
};

/// `1.20`.
std::string in_words(RuntimeRelease release);
/// Those whose schemas are known, oldest first.
std::vector<RuntimeRelease> runtime_releases();

/// One form of an operator. Each text is a list with spaces between its items.
struct RuntimeOperator {
  std::string_view domain;
  std::string_view name;
  RuntimeRelease first;
  RuntimeRelease last;
  std::int64_t since = 0;
  std::int64_t until = 0;  ///< The last opset that has it; 0 if there is none.
  bool takes_any_attribute = false;
  std::size_t least_inputs = 0;
  std::size_t least_outputs = 0;
  /// `name:T`. After the name, `?` means optional, `*` variadic, and `**` variadic with types that may differ.
  std::string_view inputs;
  std::string_view outputs;
  std::string_view types;       ///< `T=float|float16`.
  std::string_view attributes;  ///< `name:int`, `name?:int` or, with a default, `name?:int=4`.

  [[nodiscard]] bool is_in(RuntimeRelease release) const { return first <= release && release <= last; }
};

/// The newest form at any opset, if there is one.
const RuntimeOperator* find_runtime_operator(std::string_view domain, std::string_view name);
/// The forms at the operator's opset, newest first.
std::vector<const RuntimeOperator*> runtime_forms(const Operator& op);
std::vector<std::string_view> runtime_operator_names(std::string_view domain);

/// Built on demand, and kept as long as the process lives; not thread-safe.
const Schema& schema_of(const RuntimeOperator& form);
/// Whether `schema_of` made it.
bool is_runtime_schema(const Schema& schema);

/// Whether ONNX Runtime knows the domain, and so supplies an import that a model lacks.
bool is_runtime_domain(std::string_view domain);

}  // namespace onnxlint
