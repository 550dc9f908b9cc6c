#pragma once

// Whether a model still runs at the sizes of `--shape` and `--dim`.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "linter/diff/snapshot.h"

namespace onnxlint {

/// How a model fares at the given sizes.
enum class SizeOutcome : std::uint8_t {
  unconcerned,  ///< It has none of the names.
  accepted,     ///< No fault is certain.
  refused,      ///< By the declaration of an input.
  fails,        ///< At a node.
};

std::string_view in_words(SizeOutcome outcome);
SizeOutcome size_outcome(const Snapshot& model);

/// `image=1,3,8,8 and batch=4`: those of `wanted` that either model knows. `before` may be null.
std::string sizes_text(const GivenSizes& wanted, const Snapshot* before, const Snapshot& after);

/// Sizes that `model` lacks the names for, because an input or a dimension was renamed or fixed, in terms that it has.
std::vector<GivenSizes::Dimension> borrowed_sizes(const Snapshot& model, const Snapshot& other);

/// Adds to `breaking`, unsealed, what stops `after` from running at sizes at which nothing stopped `before`.
void add_size_breaks(const Snapshot& before, const Snapshot& after, const std::string& sizes, const RuleSettings& rule,
                     std::vector<Finding>& breaking);

}  // namespace onnxlint
