#pragma once

// The operators that a plugin of any kind declares, as plain data that can leave a worker.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "linter/model/arena.h"
#include "linter/ops/custom_operators.h"

namespace onnxlint::plugins {

struct DeclaredParameter {
  std::string name;
  std::string types;  ///< Between spaces. Any tensor if empty.
  std::string type_variable;
  std::int32_t presence = 0;  ///< A `Presence`, not yet checked.
};

struct DeclaredAttribute {
  std::string name;
  std::int32_t type = 0;  ///< An `AttributeType`, not yet checked.
  bool required = false;
  bool has_default = false;
  std::vector<std::int64_t> integers;
  std::vector<float> reals;
  std::vector<std::string> strings;
};

struct DeclaredOperator {
  std::string name;  ///< Without its domain.
  std::int64_t since = 1;
  std::vector<DeclaredParameter> inputs;
  std::vector<DeclaredParameter> outputs;
  std::vector<DeclaredAttribute> attributes;
};

/// Owns the text of the schemas that it makes. All of it throws `UserError`.
class DomainBuilder {
 public:
  /// `domains` is the plugin's own list. Both arguments must outlive this.
  DomainBuilder(std::vector<CustomDomain>& domains, const std::string& plugin) : domains_(domains), plugin_(plugin) {}

  /// The domain must be new to the plugin, and not be one of ONNX or ONNX Runtime.
  CustomDomain& add_domain(std::string_view name, std::int64_t version, bool is_complete);
  /// The domain of that name, which is added if need be, and made to reach at least that version.
  CustomDomain& reach_domain(std::string_view name, std::int64_t version);
  void add_operator(CustomDomain& domain, const DeclaredOperator& declared, std::function<void(Call&)> infer);

 private:
  AttributeSpec attribute_from(const DeclaredAttribute& declared);

  std::vector<CustomDomain>& domains_;
  const std::string& plugin_;
  Arena storage_;
};

}  // namespace onnxlint::plugins
