#pragma once

// The commands' own kinds of job. Each is defined beside its command.

#include "linter/workers/job.h"

namespace onnxlint::cli {

extern const JobKind& inventory_kind;
extern const JobKind& hash_kind;
extern const JobKind& preview_kind;
extern const JobKind& interface_kind;
extern const JobKind& held_file_kind;
extern const JobKind& matrix_kind;
extern const JobKind& fixture_kind;
extern const JobKind& view_kind;

inline std::vector<const JobKind*> own_jobs() {
  return {&inventory_kind, &hash_kind,   &preview_kind, &interface_kind,
          &held_file_kind, &matrix_kind, &fixture_kind, &view_kind};
}

}  // namespace onnxlint::cli
