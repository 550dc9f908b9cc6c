#pragma once

#include <string_view>

#include "linter/model/model.h"

namespace onnxlint {

/// The part of a model that a finding points at. Each part converts to it.
struct Site {
  // NOLINTBEGIN(google-explicit-constructor,misc-explicit-constructor)
  Site(const Model& /*model*/) {}
  Site(const Graph& at) : graph(&at), place(at.place) {}
  Site(const Function& at) : Site(*at.body) {}
  Site(const Node& at) : graph(at.graph), node(&at), value(at.first_output()), place(at.place) {}
  Site(const Value& at) : graph(at.graph), node(at.producer), value(&at), place(at.place()) {}
  Site(const OpsetImport& at) : name(at.domain), place(at.place) {}
  // NOLINTEND(google-explicit-constructor,misc-explicit-constructor)

  /// An entry of the inputs, outputs or `value_info` of `in`.
  Site(const Graph& in, const ValueInfo& at) : graph(&in), declaration(&at), name(at.name), place(at.place) {}
  /// An initializer of `in` or, if there is a `holder`, a tensor in one of its attributes.
  Site(const Graph& in, const Node* holder, const Tensor& at)
      : Site(holder ? Site(*holder) : Site(in, at.name, at.place)) {}
  /// Anything else in `in`.
  Site(const Graph& in, std::string_view called, Place at) : graph(&in), name(called), place(at) {}

  const Graph* graph = nullptr;
  const Node* node = nullptr;
  const Value* value = nullptr;
  const ValueInfo* declaration = nullptr;
  std::string_view name;  ///< Of a part that is not a value.
  std::optional<Place> place;
};

}  // namespace onnxlint
