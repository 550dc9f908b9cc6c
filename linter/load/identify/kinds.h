#pragma once

// The tests behind `identify`. Each answers only on evidence.

#include <optional>
#include <string>

#include "linter/load/load.h"
#include "linter/load/wire.h"
#include "linter/text/plain_text.h"

namespace onnxlint {

struct Sample {
  static constexpr std::size_t part_size = 64 << 10;

  explicit Sample(ByteSource& source)
      : bytes(source), head(source.read(0, part_size)), tail(source.read(source.size() - head.size(), part_size)) {}

  ByteSource& bytes;
  std::string head;
  std::string tail;  ///< Overlaps the head in a small file.
};

using Verdict = std::optional<Unreadable>;

/// Archives, images, programs and the formats of other frameworks, by their first bytes.
Verdict identify_by_signature(const Sample& sample);
/// Pointers, web pages, links and other text.
Verdict identify_text(const Sample& sample);
/// Other protobuf messages: TensorFlow's, and the parts of an ONNX model.
Verdict identify_protobuf(const Sample& sample);
/// A model that was cut short, converted as text or otherwise changed.
Verdict identify_damage(const Sample& sample, const WireError& error);

inline Unreadable is_instead(std::string_view kind, std::string evidence, std::string_view help) {
  return {.message = "the file is " + std::string(kind) + ", not an ONNX model",
          .notes = {std::move(evidence)},
          .help = std::string(help)};
}

/// "it starts with the bytes `1f 8b`".
std::string first_bytes(std::string_view head, std::size_t count);

constexpr std::string_view fetch_again =
    "download, copy or export the model again, and compare its size and checksum with the original's";

}  // namespace onnxlint
