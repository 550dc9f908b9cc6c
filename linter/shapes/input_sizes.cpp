#include "linter/shapes/input_sizes.h"

#include <fmt/format.h>

#include "linter/model/wording.h"
#include "linter/text/mapped.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

constexpr std::size_t most_names_listed = 16;

std::span<const Dim> declared_dims(const ValueInfo& input) {
  return input.type && input.type->shape ? *input.type->shape : std::span<const Dim>();
}

// A named axis answers to both names.
bool is_called(const ValueInfo& input, std::size_t axis, std::string_view name) {
  const Dim& dim = declared_dims(input)[axis];
  return (!dim.is_fixed() && has_name(dim) && dim.name == name) ||
         (name.starts_with(input.name) && name == unnamed_axis(input.name, axis));
}

const ValueInfo* input_called(const Graph& graph, std::string_view name) {
  const auto found = std::ranges::find(graph.inputs, name, &ValueInfo::name);
  return found == graph.inputs.end() ? nullptr : &*found;
}

std::string inputs_text(const Graph& graph) {
  std::vector<std::string> inputs;
  for (const ValueInfo& input : graph.inputs) {
    if (input.value->is_required_input())
      inputs.push_back(input.type ? fmt::format("{} {}", input, *input.type) : in_words(input));
  }
  return inputs.empty() ? "it has no inputs" : "it takes " + listed(inputs, "and", most_names_listed);
}

std::string dimensions_text(const Graph& graph) {
  std::vector<std::string> names;
  for (const ValueInfo& input : graph.inputs) {
    for (std::size_t axis = 0; axis < declared_dims(input).size(); ++axis) {
      const Dim& dim = declared_dims(input)[axis];
      if (dim.is_fixed()) continue;
      std::string name = quote(has_name(dim) ? std::string(dim.name) : unnamed_axis(input.name, axis));
      if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
    }
  }
  return names.empty() ? "it has no free dimensions, and " + inputs_text(graph).substr(3)
                       : "it has " + listed(names, "and", most_names_listed);
}

void check_given_shape(const Graph& graph, const GivenSizes::Input& given) {
  const auto refuse = [&](const std::string& why) {
    throw UserError(
        fmt::format("--shape {}={}: {}; {}", given.name, separated(given.sizes, ","), why, inputs_text(graph)));
  };
  const ValueInfo* input = input_called(graph, given.name);
  const auto is_named_result = [&](const Value* value) { return value->producer && value->name == given.name; };
  if (!input && std::ranges::any_of(graph.values, is_named_result)) return;
  if (!input) refuse("the model has no input " + quote(given.name));
  if (!input->type || input->type->kind != TypeKind::tensor) refuse(fmt::format("{} is no tensor", *input));
  if (!input->type->shape) return;
  const std::span<const Dim> dims = declared_dims(*input);
  if (dims.size() != given.sizes.size())
    refuse(fmt::format("{} has {}, not {}", *input, count_of(dims.size(), "axis", "axes"), given.sizes.size()));
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis].is_fixed() && dims[axis].size != given.sizes[axis])
      refuse(fmt::format("axis {} of {} is fixed at {}", axis, *input, *dims[axis].size));
  }
}

void check_given_dimension(const Graph& graph, const GivenSizes& all, const GivenSizes::Dimension& given) {
  const auto refuse = [&](const std::string& why) {
    throw UserError(fmt::format("--dim {}={}: {}", given.name, given.size, why));
  };
  bool exists = false;
  for (const ValueInfo& input : graph.inputs) {
    for (std::size_t axis = 0; axis < declared_dims(input).size(); ++axis) {
      if (!is_called(input, axis, given.name)) continue;
      exists = true;
      const Dim& dim = declared_dims(input)[axis];
      if (dim.is_fixed() && dim.size != given.size)
        refuse(fmt::format("axis {} of {} is fixed at {}; {}", axis, input, *dim.size, inputs_text(graph)));
      if (const auto other = dim.is_fixed() ? dim.size : given_size(graph, all, input, axis); other != given.size)
        refuse(fmt::format("axis {} of {} is also given as {}", axis, input, *other));
    }
  }
  if (!exists) refuse(fmt::format("the model has no dimension {}; {}", quote(given.name), dimensions_text(graph)));
}

}  // namespace

bool has_name(const Dim& dim) {
  const std::string_view name = dim.name;
  return !name.empty() && name != "?" && name != "*" && name != "None" && name != "-1" && name != "unk";
}

std::string unnamed_axis(std::string_view input, std::size_t axis) { return fmt::format("{}_dim{}", input, axis); }

std::optional<std::int64_t> given_size(const Graph& graph, const GivenSizes& given, const ValueInfo& input,
                                       std::size_t axis) {
  const auto own = std::ranges::find(given.inputs, input.name, &GivenSizes::Input::name);
  if (own != given.inputs.end()) return own->sizes.at(axis);
  for (const GivenSizes::Dimension& dimension : given.dimensions) {
    if (is_called(input, axis, dimension.name)) return dimension.size;
  }
  const Dim& dim = declared_dims(input)[axis];
  for (const GivenSizes::Input& other : given.inputs) {
    const ValueInfo* sibling = input_called(graph, other.name);
    const std::span<const Dim> dims = sibling ? declared_dims(*sibling) : std::span<const Dim>();
    const auto namesake = std::ranges::find(dims, dim.name, &Dim::name);
    if (has_name(dim) && namesake != dims.end()) return other.sizes.at(namesake - dims.begin());
  }
  return std::nullopt;
}

void check_given_sizes(const Graph& graph, const GivenSizes& given) {
  for (const GivenSizes::Input& input : given.inputs) check_given_shape(graph, input);
  for (const GivenSizes::Dimension& dimension : given.dimensions) check_given_dimension(graph, given, dimension);
}

}  // namespace onnxlint
