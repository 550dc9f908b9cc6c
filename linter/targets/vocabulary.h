#pragma once
// The names in a profile's conditions: which fact each stands for, and how it reads as evidence.

#include "linter/conditions/term.h"

namespace onnxlint::targets {

/// Those of `input`, `output` or `body_input`: the value at a position, or else a list of all that are given.
conditions::Fact values_named(std::string_view side, std::optional<std::size_t> position);

struct Property {
  std::string_view name;
  conditions::Fact fact;
  conditions::Term::Note note;
  bool reads_shapes = false;

  [[nodiscard]] conditions::Term term() const;
};

/// Of a value. Throws `UserError`.
const Property& find_property(std::string_view name);
/// What follows `node.`. Throws `UserError`.
conditions::Fact node_property(std::string_view name);

/// `name`, or with `is_given` `given(name)`.
conditions::Term attribute_term(const std::string& name, bool is_given);

}  // namespace onnxlint::targets
