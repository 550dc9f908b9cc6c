#pragma once

#include <string>
#include <vector>

#include "linter/git/revision.h"
#include "linter/run/model_jobs.h"

namespace onnxlint::git {

/// A model with the files that it is made of.
struct ModelFiles {
  Input input;
  std::vector<std::string> files;  ///< Absolute: its own, and then its data.
  bool is_loaded = false;          ///< If not, its data is not known.
  Change change = Change::none;    ///< After `find_changes`: the greatest of those files'.
};

/// Leaves out an input that is no model but another's data.
std::vector<ModelFiles> files_of_models(std::vector<Input> inputs, const RunSetup& run);

/// Likewise, with what has changed. One whose files are older than DVC's records gets an `absence`.
/// Throws `UserError` for a stream or a path outside the repository.
std::vector<ModelFiles> find_changes(std::vector<Input> inputs, const Revision& revision, const RunSetup& run);

/// Drops the inputs that are known to be as they were at the revision, and counts them. Throws likewise.
std::size_t keep_changed(std::vector<Input>& inputs, const Revision& revision, const RunSetup& run);

/// The name that Git knows a file by: with links to folders resolved, as far as that stays within the repository.
std::string tracked_path(const std::string& absolute_path, const Revision& revision);

/// Gives a model's external data files, from its folder and never leading out of it.
extern const ModelJob<NoRequest, std::vector<std::string>> data_locations_job;

}  // namespace onnxlint::git
