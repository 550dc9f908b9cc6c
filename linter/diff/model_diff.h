#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/config/config.h"
#include "linter/diff/magnitude.h"
#include "linter/diff/node_change.h"
#include "linter/diff/size_trial.h"
#include "linter/diff/snapshot.h"
#include "linter/finding/finding_record.h"

namespace onnxlint {

/// One side of a comparison.
struct Version {
  std::string path;  ///< For the report.
  std::string stable_path;
  std::string absolute_path;
  std::optional<Snapshot> snapshot;  ///< Absent if the file is no model.
  std::vector<Finding> findings;     ///< Without those that `[[allow]]` accepts.
  FilePlan plan;
};

/// Something that is not as it was. Its text is the model's, and so not yet printable.
struct Change {
  enum class Kind : std::uint8_t { added, removed, changed, renamed };

  std::string name;
  std::optional<std::string> before;    ///< Absent if it was added.
  std::optional<std::string> after;     ///< Absent if it was removed.
  std::optional<std::string> old_name;  ///< If it had another.
  bool has_other_values = false;        ///< In a way that `before` and `after` do not show.
  std::optional<Magnitude> magnitude;   ///< Of a weight whose values can be compared.
  bool is_scale = false;                ///< Or a zero point, of a quantized weight.

  [[nodiscard]] Kind kind() const;
};

std::string_view in_words(Change::Kind kind);

struct ModelDiff {
  enum class Status : std::uint8_t { unchanged, modified, added, removed, renamed };

  Status status = Status::unchanged;
  std::string path;
  std::string old_path;  ///< Empty if it is the same.

  std::vector<Change> inputs;
  std::vector<Change> outputs;
  std::vector<Change> properties;
  std::vector<Change> opsets;
  std::vector<Change> metadata;
  std::vector<Change> operators;
  std::vector<RepeatedChange> nodes;
  std::vector<Change> weights;
  std::optional<Snapshot::Totals> before;
  std::optional<Snapshot::Totals> after;
  std::optional<CostSummary> cost_before;  ///< Absent too if that version does not run at the given sizes.
  std::optional<CostSummary> cost_after;
  std::uint64_t same_weights = 0;
  std::uint64_t uncompared_weights = 0;  ///< Both sides have them, but not both were read.

  std::string sizes;  ///< Those of `--shape` and `--dim` that concern this model; empty if none does.
  SizeOutcome before_at_sizes = SizeOutcome::unconcerned;
  SizeOutcome after_at_sizes = SizeOutcome::unconcerned;

  std::vector<Finding> breaking;
  std::vector<Finding> new_findings;
  std::vector<Finding> gone_findings;
  std::uint32_t allowed = 0;    ///< Breaking changes that `[[allow]]` accepts.
  std::uint32_t baselined = 0;  ///< New findings that the baseline accepts.
  std::optional<Severity> fail_on;
  bool fails = false;  ///< A breaking change, or a new finding if those count, is at or above `fail_on`.
};

std::string_view in_words(ModelDiff::Status status);

/// What the new version of one model is held to.
struct Demands {
  const RuleSettings* breaking = nullptr;  ///< Null if that rule is off.
  GivenSizes sizes;
  bool new_findings_fail = false;
  std::vector<FindingRecord> baseline;
};

/// `before` is null for a model that was added.
ModelDiff compare(const Version* before, const Version& after, const Demands& demands);

}  // namespace onnxlint
