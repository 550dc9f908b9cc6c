#include "linter/diff/size_fit.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/shapes/input_sizes.h"
#include "linter/text/secrets.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

std::vector<SizeFit::SizedAxis> sized_axes(const Graph& graph, const GivenSizes& sizes) {
  std::vector<SizeFit::SizedAxis> axes;
  for (const ValueInfo& input : graph.inputs) {
    const std::size_t rank = input.type && input.type->shape ? input.type->shape->size() : 0;
    for (std::size_t axis = 0; axis < rank; ++axis) {
      if (const auto size = given_size(graph, sizes, input, axis))
        axes.push_back({std::string(input.name), axis, *size});
    }
  }
  return axes;
}

// `one` holds a single size. `input` is the first that it concerns.
void try_size(const Graph& graph, const GivenSizes& one, std::string input, SizeFit& fit) {
  GivenSizes more = fit.taken;
  std::ranges::copy(one.inputs, std::back_inserter(more.inputs));
  std::ranges::copy(one.dimensions, std::back_inserter(more.dimensions));
  try {
    check_given_sizes(graph, more);
    fit.taken = std::move(more);
  } catch (const UserError& error) {
    const std::string flag = flags_of(one).front();
    std::string_view reason = error.what();
    if (reason.starts_with(flag + ": ")) reason.remove_prefix(flag.size() + 2);
    fit.misfits.push_back({flag, without_secrets(reason), std::move(input)});
  }
}

SizeFit fit_subject(const Subject& subject, const GivenSizes& wanted) {
  return fit_sizes(*subject.model.graph, wanted);
}

}  // namespace

const SizeFit::Misfit* SizeFit::refusal() const {
  const auto found = std::ranges::find_if(misfits, [](const Misfit& misfit) { return !misfit.input.empty(); });
  return found == misfits.end() ? nullptr : &*found;
}

SizeFit fit_sizes(const Graph& graph, const GivenSizes& wanted) {
  SizeFit fit;
  if (wanted.empty()) return fit;
  for (const GivenSizes::Input& input : wanted.inputs) {
    const bool is_known = std::ranges::count(graph.inputs, input.name, &ValueInfo::name) > 0;
    try_size(graph, {.inputs = {input}}, is_known ? input.name : "", fit);
  }
  for (const GivenSizes::Dimension& dimension : wanted.dimensions) {
    const GivenSizes one{.dimensions = {dimension}};
    const std::vector<SizeFit::SizedAxis> axes = sized_axes(graph, one);
    try_size(graph, one, axes.empty() ? "" : axes.front().input, fit);
  }
  fit.axes = sized_axes(graph, fit.taken);
  return fit;
}

std::vector<std::string> flags_of(const GivenSizes& sizes) {
  std::vector<std::string> flags;
  flags.reserve(sizes.inputs.size() + sizes.dimensions.size());
  for (const auto& [name, shape] : sizes.inputs)
    flags.push_back(fmt::format("--shape {}={}", name, separated(shape, ",")));
  for (const auto& [name, size] : sizes.dimensions) flags.push_back(fmt::format("--dim {}={}", name, size));
  return flags;
}

const ModelJob<GivenSizes, SizeFit> size_fit_job("size fit", fit_subject);

}  // namespace onnxlint
