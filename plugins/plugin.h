#pragma once

#include <string>
#include <vector>

#include "linter/engine/rule.h"
#include "plugins/declared/domain.h"
#include "reporters/reporter.h"

namespace onnxlint::plugins {

/// What a loaded plugin of any kind adds. A host derives from it, to own what the rules point to.
struct Plugin {
  std::string name;  ///< As the user gave it.
  std::vector<const Rule*> rules;
  std::vector<reporters::Reporter> reporters;
  std::vector<CustomDomain> domains;
  DomainBuilder declared{domains, name};  ///< Adds to `domains`.

  Plugin() = default;
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;
  virtual ~Plugin() = default;
};

}  // namespace onnxlint::plugins
