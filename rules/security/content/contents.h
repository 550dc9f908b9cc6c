#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "linter/structure/analyses.h"
#include "linter/weights/foreign_content.h"
#include "rules/security/content/field_place.h"

namespace onnxlint::rules {

/// What one walk over every field of the file finds, tensors' numbers aside. It reads the encoding and not the model,
/// which leaves out whatever no runtime reads: just the places where things can be hidden.
struct Contents {
  /// Each list ends here, so that a hostile file cannot flood the report.
  static constexpr std::size_t most_listed = 20;

  struct Text {
    Field field;
    std::string_view kind;
    std::string text;  ///< The name, the home folder, or the public start of the secret.
  };

  struct Payload {
    Field field;
    ForeignContent content;
    bool is_base64 = false;
  };

  /// Bytes that every loader skips.
  struct Skipped {
    enum class Why : std::uint8_t { unknown_field, group, overwritten };

    Field field;
    Why why = Why::unknown_field;
  };

  explicit Contents(ByteSource& bytes);
  explicit Contents(Analyses& analyses);
  /// Lets a large model's walk run on a thread of its own, since it needs nothing but the file.
  static void start(Analyses& analyses);

  std::vector<Text> deceptive_names;
  std::vector<Text> secrets;
  std::optional<Text> home_folder;
  std::vector<Payload> payloads;
  std::optional<Skipped> largest_skipped;
  std::uint64_t skipped_count = 0;
  std::uint64_t skipped_bytes = 0;
};

}  // namespace onnxlint::rules
