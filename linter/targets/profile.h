#pragma once

// What a target takes, as plain data. docs/target-profiles.md describes the file that it is read from.

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "linter/ops/runtime_operators.h"
#include "linter/targets/condition.h"
#include "linter/targets/type_mask.h"

namespace onnxlint {

struct Target;

namespace targets {

/// One bit for each of a profile's releases.
using Releases = std::uint64_t;
constexpr Releases all_releases = ~Releases{0};
constexpr std::size_t most_releases = 64;

constexpr bool includes(Releases releases, std::size_t release) { return (releases >> release & 1U) != 0; }

struct Range {
  static constexpr std::int64_t open = std::numeric_limits<std::int64_t>::max();

  std::int64_t first = 0;
  std::int64_t last = open;

  /// A version that is not stated may be any.
  [[nodiscard]] bool has(std::optional<std::int64_t> version) const {
    return !version || (first <= *version && *version <= last);
  }
};

/// From best to worst.
enum class Status : std::uint8_t { supported, fallback, unknown, unsupported };

struct Remarks {
  std::string note;
  std::string help;
  std::string doubt;  ///< If not empty, a refusal is only a warning.
};

struct VersionLimit {
  Releases releases = all_releases;
  std::optional<std::string> domain;  ///< Absent for the IR version.
  Range range;
  Status status = Status::unsupported;
  Remarks remarks;
};

/// One way in which the target takes an operator.
struct Kernel {
  Releases releases = all_releases;
  Range opsets;
  TypeMask first_type = any_type;
  std::vector<TypeMask> inputs;
  std::vector<TypeMask> outputs;
  std::optional<Condition> when;
  Status status = Status::supported;
  Remarks remarks;
};

enum class Effect : std::uint8_t { refused, fails, misread, unknown, fallback };

/// A rewrite that keeps every result. docs/target-profiles.md describes each.
enum class Mend : std::uint8_t { none, drop_outputs, explicit_pads, lowercase_equation, slice_axes, zero_point, cast };

struct Restriction {
  static constexpr std::string_view every_node = "*";
  static constexpr std::string_view whole_model = "graph";

  std::vector<std::string> operators;
  Releases releases = all_releases;
  Range opsets;
  std::optional<Condition> when;
  Effect effect = Effect::refused;
  std::string message;
  Remarks remarks;
  Mend mend = Mend::none;
};

enum class Folding : std::uint8_t { nothing, constants, shapes, dynamic_shapes };

struct Profile {
  std::string name;
  std::string title;
  std::string source;
  bool is_measured = false;           ///< Whether the real target was asked, and not just its documents.
  std::vector<std::string> releases;  ///< Oldest first. If there are none, release 0 stands for the profile.
  /// For each release, that of ONNX Runtime whose schemas it holds nodes against. Empty for other runtimes.
  std::vector<RuntimeRelease> schemas;
  std::vector<std::shared_ptr<const Target>> fallbacks;  ///< One for each release, or none.
  Status unlisted = Status::unsupported;
  std::optional<Status> custom;
  Remarks remarks;
  Releases doubted = all_releases;  ///< Those that `remarks.doubt` is about.
  /// Set for a target that does not validate models: the rules whose errors it is known to get past at times.
  std::optional<std::vector<std::string>> tolerates;
  Folding folds = Folding::nothing;
  bool drops_unused = false;
  Releases inlines_functions = all_releases;
  std::map<ElementType, ElementType> casts;
  TypeSets type_sets;
  std::vector<VersionLimit> limits;
  std::map<std::string, std::vector<Kernel>, std::less<>> operators;  ///< By qualified name.
  std::vector<Restriction> restrictions;                              ///< The gravest first.
};

}  // namespace targets

/// One release of a profile.
struct Target {
  std::shared_ptr<const targets::Profile> profile;
  std::size_t release = 0;

  /// `1.20`; empty if the profile has no releases.
  [[nodiscard]] std::string release_name() const {
    return profile->releases.empty() ? std::string() : profile->releases[release];
  }
  /// `onnxruntime:1.20`.
  [[nodiscard]] std::string id() const { return joined(profile->name, ':'); }
  /// `ONNX Runtime 1.20`.
  [[nodiscard]] std::string title() const { return joined(profile->title, ' '); }
  /// The target that is handed the nodes which this one does not take; null if there is none.
  [[nodiscard]] const Target* fallback() const {
    return profile->fallbacks.empty() ? nullptr : profile->fallbacks[release].get();
  }
  /// Why nothing is certain of this release; empty if it is.
  [[nodiscard]] std::string doubt() const {
    return targets::includes(profile->doubted, release) ? profile->remarks.doubt : std::string();
  }

 private:
  [[nodiscard]] std::string joined(const std::string& start, char separator) const {
    return profile->releases.empty() ? start : start + separator + release_name();
  }
};

}  // namespace onnxlint
