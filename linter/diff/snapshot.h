#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "linter/interface/interface.h"
#include "linter/run/check_files.h"

namespace onnxlint {

/// An initializer, or a tensor in an attribute.
struct WeightDigest {
  std::string name;
  std::string type;
  std::string hash;  ///< Of its elements; empty if they were not read.
};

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
  std::vector<WeightDigest> weights;
  /// Of the operators, attributes and wiring; names and the order of nodes are not in it. Not to be stored.
  std::uint64_t structure = 0;
  std::uint64_t structure_with_weight_names = 0;
  std::vector<std::string> unfetched_data;  ///< The external data files that are Git LFS pointers.
  std::string lacking_data;  ///< What is wrong with the first other one that cannot be read in full; else empty.
};

/// Its description is a packed `Snapshot`.
extern const CheckJob snapshot_job;

}  // namespace onnxlint
