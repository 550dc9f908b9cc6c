#pragma once

// What a plugin has registered, copied into plain data that can leave a worker. The
// callbacks may be called only in the process that made the copy.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plugins/declared/domain.h"
#include "plugins/hosted_rule.h"
#include "plugins/sdk/include/onnxlint/plugin.h"

namespace onnxlint::plugins::native {

struct OfferedOption {
  std::string name;
  std::string help;
  std::int32_t type = 0;
  std::int64_t integer = 0;
  double real = 0;
  std::vector<std::string> texts;
};

struct OfferedRule {
  OnnxlintRule raw{};  ///< For its numbers and callbacks.
  std::string category;
  std::vector<OfferedOption> options;
  RuleDescription description;  ///< Only its texts and its operators, which are not yet checked.
};

struct OfferedOperator {
  OnnxlintOperator raw{};  ///< For its callback.
  DeclaredOperator declared;
};

struct OfferedDomain {
  std::string name;
  std::int64_t version = 0;
  bool is_complete = false;
  std::vector<OfferedOperator> operators;
};

struct OfferedReporter {
  OnnxlintReporter raw{};  ///< For its callback.
  std::string name;
  std::string summary;
};

struct Offer {
  std::optional<std::uint32_t> abi_version;  ///< The one that it asked for.
  std::vector<OfferedRule> rules;
  std::vector<OfferedDomain> domains;
  std::vector<OfferedReporter> reporters;
};

/// Throws `std::runtime_error` if its items do not suit its type.
DeclaredAttribute copy_attribute(const OnnxlintAttributeSpec& spec);

}  // namespace onnxlint::plugins::native
