#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "linter/model/given_sizes.h"
#include "linter/run/model_jobs.h"

namespace onnxlint {

/// What the declared inputs of one model make of `--shape` and `--dim`, which may be meant for another.
struct SizeFit {
  struct Misfit {
    std::string flag;    ///< `--dim batch=4`.
    std::string reason;  ///< With a list of what the model has.
    std::string input;   ///< The one that refuses the size; empty if the model does not know the name.
  };
  struct SizedAxis {
    std::string input;
    std::size_t axis = 0;
    std::int64_t size = 0;
  };

  GivenSizes taken;
  std::vector<SizedAxis> axes;  ///< What those come to.
  std::vector<Misfit> misfits;

  /// Null unless a size contradicts an input that the model has.
  [[nodiscard]] const Misfit* refusal() const;
};

SizeFit fit_sizes(const Graph& graph, const GivenSizes& wanted);

/// Each as the user wrote it: `--dim batch=4`.
std::vector<std::string> flags_of(const GivenSizes& sizes);

/// For a model that is not compared.
extern const ModelJob<GivenSizes, SizeFit> size_fit_job;

}  // namespace onnxlint
