#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "linter/edit/edits.h"

namespace onnxlint {

using ByteSink = std::function<void(std::string_view)>;

/// Streams the edited model to `write`. An edit inside a field that another replaces is lost. Throws `IoError`.
void rewrite(const Edits& edits, const ByteSink& write);

/// Streams a range of `source` through a small buffer. Throws `IoError`.
void copy_bytes(ByteSource& source, std::uint64_t offset, std::uint64_t length, const ByteSink& write);

/// The edited model in memory, without the elements of its large tensors: enough to see what shapes it would have.
std::unique_ptr<Model> try_out(Edits edits);

}  // namespace onnxlint
