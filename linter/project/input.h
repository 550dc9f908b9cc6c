#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "linter/model/given_sizes.h"
#include "linter/platform/descriptor.h"

namespace onnxlint {

/// A file to be read as a model.
struct Input {
  std::string path;           ///< As the user gave it.
  std::string absolute_path;  ///< Normalised; what the configuration's patterns are matched against.
  std::string stable_path;    ///< Relative to the configuration's folder; part of every fingerprint.
  std::optional<std::string> data_folder;
  Descriptor spool;     ///< The content, if it came from a stream. Otherwise `path` is opened.
  std::string absence;  ///< If not empty, why the model is not at hand, and what brings it. It is then never opened.
  GivenSizes wanted_sizes;  ///< Of `diff`. Unlike the sizes of a run, they need not fit this model.
  bool was_fixed = false;   ///< In this run, so that it is no longer what `--measured` describes.
};

/// "cannot read `path`: cause".
std::string cannot_read(std::string_view path, std::string_view cause);

/// A file that holds what is left of `stream`, and has no name. Throws `IoError`.
Descriptor spool(Handle stream);

}  // namespace onnxlint
