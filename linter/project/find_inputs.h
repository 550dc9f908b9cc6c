#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/config/config.h"
#include "linter/dvc/outputs.h"
#include "linter/project/input.h"

namespace onnxlint {

/// Where the user said that the models are.
struct Sources {
  std::vector<std::string> paths;  ///< Files, folders, pipes, and `-` for standard input.
  std::optional<std::string> stdin_filename;
  std::optional<std::string> data_folder;  ///< Stands in for each model's own folder.
  bool force_exclude = false;     ///< Leave out even a named path if a search would, and accept that nothing is left.
  bool may_be_empty = false;      ///< Finding no model is no failure.
  bool searches_tooling = false;  ///< Search virtual environments and `.git` too.
  bool confines_links = false;    ///< A link that a search meets is a failure if it leaves the named folders.
};

struct FoundInputs {
  std::vector<Input> inputs;          ///< Sorted by path, and each only once.
  std::vector<std::string> failures;  ///< Not empty if `inputs` is, unless the sources accept that.
  dvc::Outputs::Paths files_read;     ///< What DVC keeps, as far as the search read it.
};

/// Searches the folders and reads the streams. What DVC tracks there but has not fetched is an input too, with its
/// `absence`. Throws `UserError`.
FoundInputs find_inputs(const Sources& sources, const Config& config);

/// The file at `path`, or else `content` under that name. Nothing is searched or opened.
Input input_at(const std::string& path, const Config& config, Descriptor content = {});

/// Whether it ends in `.onnx` or `.onnxtxt`, in any letter case.
bool has_model_extension(std::string_view path);

/// Whether a search of the folders around it yields a file of this name.
bool is_searched_for(std::string_view absolute_path, const Config& config);

/// Whether `path` is `folder` or lies in it. Both are absolute and normalised.
bool is_within(std::string_view path, std::string_view folder);

/// The folders among the sources, absolute, as the configuration's patterns see them.
std::vector<std::string> named_folders(const Sources& sources, const Config& config);

/// Every file in the folder or below it, model or not, excluded or not. Absent if there are more than `most`, or if a
/// folder cannot be read.
std::optional<std::vector<std::string>> present_files(const std::string& folder, std::size_t most);

/// Those of the configuration's folder, and the models that DVC has yet to fetch. Absent too if it cannot list those.
std::optional<std::vector<std::string>> project_files(const Config& config, std::size_t most);

}  // namespace onnxlint
