#pragma once

// How findings, `inspect` and `diff` speak of accepted sizes.

#include <string>

#include "linter/sizes/accepted_sizes.h"

namespace onnxlint {

/// "`height` is 33 and `width` is 32".
std::string point_text(const AcceptedSizes& sizes, const Point& point, std::span<const std::size_t> axes);
/// What the node meets at sizes that it refuses: "`Concat` node `up` needs the sizes 32 and 33 to be equal".
std::string refusal_text(const Demand& demand, const Point& point);
/// Both, at a size that only this limit refuses and that is near those which run.
std::string example_text(const AcceptedSizes& sizes, const Scenario& scenario, std::size_t axis, const Limit& limit);
/// "`total` must equal `past+seq`", "`past+seq` must be at most 1024".
std::string link_text(const AcceptedSizes& sizes, const Link& link);

struct StatedLink {
  const Link* link = nullptr;
  std::string text;  ///< With the flag's setting, if that makes a difference.
};
/// Those of all scenarios, each once.
std::vector<StatedLink> links_of(const AcceptedSizes& sizes);

/// Of the sizes that the user gives, those that the model refuses: "`height` must be even: use 32 or 34". May be empty.
std::string unmet_laws(Analyses& analyses);
/// Why the model does not run at the sizes that the user gives. Empty if there are none, or if nothing says so.
std::string failure_at_given_sizes(const Model& model);

}  // namespace onnxlint
