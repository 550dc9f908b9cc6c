#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <unordered_map>

#include "linter/model/graph.h"

namespace onnxlint {

class Call;

enum class Method : std::uint8_t {
  /// libonnx's inference runs after the rule, to fill in what it left unknown and to add its own checks.
  with_libonnx,
  /// The rule makes every check that libonnx makes. For operators that are too common to pay for both.
  alone,
  /// Likewise, and it applies even where the other rules are held back: constants and control flow.
  structural,
};

/// Works out a node's outputs, and throws a `Fault` if the node cannot run.
struct OperatorRule {
  void (*infer)(Call&) = nullptr;
  Method method = Method::with_libonnx;
};

class OperatorTable {
 public:
  /// Names are qualified, as in `Relu` and `com.microsoft.Gelu`.
  void add(std::initializer_list<std::string_view> names, void (*infer)(Call&), Method method = Method::with_libonnx) {
    for (const std::string_view name : names) rules_.emplace(name, OperatorRule{infer, method});
  }

  [[nodiscard]] const OperatorRule* find(std::string_view name) const {
    const auto found = rules_.find(name);
    return found == rules_.end() ? nullptr : &found->second;
  }

 private:
  std::unordered_map<std::string_view, OperatorRule> rules_;
};

const OperatorRule* find_operator_rule(const Operator& op);

// Each file in operators/ defines one of these.
#define ONNXLINT_OPERATORS(family) void add_##family##_operators(OperatorTable& table);
#include "linter/shapes/operators/families.inc"
#undef ONNXLINT_OPERATORS

}  // namespace onnxlint
