#include "linter/config/find_config.h"

#include <fmt/format.h>

#include "linter/model/wording.h"
#include "linter/platform/byte_source.h"
#include "linter/platform/path.h"
#include "linter/text/spelling.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

constexpr std::size_t most_mebibytes = 16;
// Linting one file must not cost the listing of a huge folder.
constexpr std::size_t most_neighbours = 2000;

fs::path working_directory() {
  std::error_code error;
  fs::path folder = fs::current_path(error);
  if (error) throw UserError("cannot find the working directory: " + error.message());
  return folder;
}

std::string read_text(const std::string& file, RememberedFiles& files) {
  try {
    return files.read(file, most_mebibytes);
  } catch (const IoError& error) {
    throw UserError(fmt::format("cannot read the configuration `{}`: {}", file, error.what()));
  }
}

// Windows would find it in other letter case, and hides the `.txt` that Notepad adds. To fall back on the defaults
// would drop its contracts unseen.
void refuse_misnamed_config(const fs::path& folder, const fs::path& start) {
  std::error_code error;
  fs::directory_iterator at(folder, error);
  for (std::size_t seen = 0; !error && at != fs::directory_iterator() && seen < most_neighbours; ++seen) {
    std::string name = lower_case(at->path().filename().native());
    if (name.ends_with(".txt")) name.resize(name.rfind('.'));
    if (name == config_file_name) {
      throw UserError(fmt::format("{} is not read under that name; rename it to `{}`",
                                  quote(at->path().lexically_relative(start).native()), config_file_name));
    }
    at.increment(error);
  }
}

}  // namespace

Config default_config() { return {.folder = working_directory()}; }

ConfigFile config_from_file(const std::string& file, RememberedFiles& files) {
  const std::string text = read_text(file, files);
  // A pipe, as from `<(...)`, has no folder that paths could be relative to.
  const fs::path folder =
      fs::is_regular_file(file) ? fs::canonical((working_directory() / file).parent_path()) : working_directory();
  std::optional<ConfigFile> config = ConfigFile::parse(text, file, folder);
  if (!config) throw UserError(fmt::format("`{}` has no `[tool.onnxlint]` table", file));
  return std::move(*config);
}

std::optional<ConfigFile> nearest_config(RememberedFiles& files) {
  const fs::path start = working_directory();
  for (fs::path folder = start;; folder = folder.parent_path()) {
    for (const std::string_view name : {config_file_name, std::string_view("pyproject.toml")}) {
      const fs::path file = (folder / name).lexically_relative(start);
      // A link that leads nowhere counts: falling back on the defaults would hide it.
      if (std::error_code ignored; !fs::exists(fs::symlink_status(file, ignored))) continue;
      if (std::optional<ConfigFile> config = ConfigFile::parse(read_text(file, files), file, folder)) return config;
    }
    refuse_misnamed_config(folder, start);
    if (!folder.has_relative_path()) return std::nullopt;
  }
}

}  // namespace onnxlint
