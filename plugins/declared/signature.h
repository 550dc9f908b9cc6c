#pragma once

// An operator as TOML and Python declare it: in lines such as `X: T[N, C, H, W]`, which give both its schema and its
// shape rule. docs/custom-rules.md describes them.

#include <utility>

#include "plugins/declared/domain.h"

namespace onnxlint::plugins {

struct Signature {
  std::string name;  ///< With its domain.
  std::int64_t since = 1;
  std::int64_t version = 1;  ///< The newest of its domain that is known, if that is later.
  std::vector<std::pair<std::string, std::string>> types;  ///< Each variable, and what it may be, between spaces.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<std::string> attributes;
};

/// `then` runs after the signature's own shape rule, and may be empty. Throws `UserError`.
void declare_operator(DomainBuilder& builder, const Signature& signature, std::function<void(Call&)> then = {});

}  // namespace onnxlint::plugins
