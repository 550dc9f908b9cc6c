#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "linter/cost/summary.h"
#include "linter/diff/outline.h"
#include "linter/diff/size_fit.h"
#include "linter/diff/weight_digest.h"
#include "linter/interface/interface.h"
#include "linter/run/check_files.h"

namespace onnxlint {

/// All of a model that a comparison needs. A worker takes it, and its size follows the graph and not the weights.
struct Snapshot {
  /// Names and their values, sorted by name.
  using Table = std::vector<std::pair<std::string, std::string>>;

  struct Totals {
    std::uint64_t nodes = 0;
    std::uint64_t parameters = 0;
    std::uint64_t bytes = 0;  ///< Of the file and its external tensors.
  };

  Interface interface;
  Table properties;  ///< The IR version, the producer and the like.
  Table opsets;
  Table metadata;
  std::vector<std::pair<std::string, std::uint64_t>> operators;  ///< Sorted by name.
  Totals totals;
  CostSummary cost;  ///< At the sizes that it takes.
  std::vector<WeightDigest> weights;
  Outline outline;
  SizeFit sizes;
  /// What certainly fails at those sizes. Each has no rule yet, and its message only names the node.
  std::vector<Finding> size_faults;
  std::vector<std::string> unfetched_data;  ///< The external data files that are Git LFS pointers.
  std::string lacking_data;  ///< What is wrong with the first other one that cannot be read in full; else empty.
};

/// The model is linted at those of its `Input::wanted_sizes` that it takes.
extern const CheckJob snapshot_job;

/// From the description that the job gives.
Snapshot unpack_snapshot(std::string_view description);

}  // namespace onnxlint
