#include "linter/project/find_inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "linter/dvc/tooling.h"
#include "linter/load/hub_cache.h"
#include "linter/platform/files.h"
#include "linter/platform/path.h"
#include "linter/project/unfetched.h"
#include "linter/text/formatting.h"
#include "linter/text/spelling.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

fs::path folder_of(const fs::path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

bool leads_back_up(const fs::path& link) {
  std::error_code error;
  const fs::path target = fs::canonical(link, error);
  return !error && is_inside(fs::canonical(folder_of(link), error), target);
}

fs::path without_links(const fs::path& path) {
  std::error_code error;
  fs::path resolved = fs::canonical(path, error);
  if (error) throw IoError(error.message());
  return resolved;
}

// As far as it exists, without links; and without a closing slash.
fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  return real.has_filename() ? real : real.parent_path();
}

// One place under two names: the user's, and the one that patterns see.
struct Spelling {
  fs::path given;
  fs::path absolute;
};

class Finder {
 public:
  Finder(const Sources& sources, const Config& config) : sources_(sources), config_(config) {}

  FoundInputs find() {
    for (const std::string& path : sources_.paths) attempt(path, [&] { add_named(path); });
    // Real folders go first, so that a model is known by its own path and not by one through a link.
    while (!folders_.empty() || !links_.empty()) {
      std::deque<Spelling>& queue = folders_.empty() ? links_ : folders_;
      const Spelling folder = std::move(queue.front());
      queue.pop_front();
      attempt(folder.given, [&] { search(folder); });
    }
    for (const Spelling& place : places_) add_unfetched(place);
    for (const auto& [record, cause] : dvc_.failures()) {
      if (!any_matches(config_.exclude, record)) fail(fs::path(record).lexically_proximate(working_directory_), cause);
    }
    found_.files_read = dvc_.files_read();
    std::ranges::stable_sort(found_.inputs, {}, &Input::path);
    const bool needs_model = !sources_.force_exclude && !sources_.may_be_empty;
    if (needs_model && found_.inputs.empty() && found_.failures.empty()) found_.failures.push_back(nothing_found());
    return std::move(found_);
  }

  // The configuration's folder has no links in it, while a path that starts with `$PWD` may.
  [[nodiscard]] Spelling spell(const fs::path& given, bool is_folder = false) const {
    const fs::path plain = (working_directory_ / given).lexically_normal();
    if (is_inside(plain, config_.folder)) return {given, plain};
    std::error_code error;
    const fs::path resolved = is_folder ? fs::weakly_canonical(plain, error)
                                        : fs::weakly_canonical(plain.parent_path(), error) / plain.filename();
    return {given, !error && is_inside(resolved, config_.folder) ? resolved : plain};
  }

  [[nodiscard]] Input input_for(const Spelling& file, Descriptor content) const {
    std::optional<std::string> data_folder = sources_.data_folder;
    if (!data_folder && !content.is_open()) data_folder = folder_of(file.given);
    return {.path = file.given,
            .absolute_path = file.absolute,
            .stable_path = file.absolute.lexically_relative(config_.folder),
            .data_folder = std::move(data_folder),
            .spool = std::move(content)};
  }

 private:
  template <class Action>
  void attempt(const fs::path& path, const Action& action) {
    try {
      action();
    } catch (const IoError& error) {
      fail(path, error.what());
    }
  }

  void fail(const fs::path& path, std::string_view cause) {
    std::string failure = cannot_read(path.native(), cause);
    if (std::ranges::count(found_.failures, failure) == 0) found_.failures.push_back(std::move(failure));
  }

  void add_named(const std::string& path) {
    if (path == "-") {
      if (!std::exchange(has_read_stdin_, true))
        add(spell(sources_.stdin_filename.value_or(path)), spool(standard_input));
      return;
    }
    if (add_named_output(path)) return;
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw IoError(error.message());
    if (sources_.force_exclude && is_out_of_reach(spell(path, fs::is_directory(status)))) return;
    if (fs::is_directory(status)) {
      if (sources_.confines_links) roots_.push_back(without_links(path));
      folders_.push_back(spell(path, true));
      places_.push_back(folders_.back());
    } else if (!files_seen_.emplace(file_id(folder_of(path)), fs::path(path).filename()).second) {
      return;
    } else if (fs::is_fifo(status) || names_descriptor(path)) {
      add(spell(path), spool(Descriptor(path, Access::read).get()));
    } else {
      add(spell(path));
    }
  }

  // Whether the path is the DVC pointer of a model, or something that DVC has yet to fetch.
  bool add_named_output(const fs::path& path) {
    const fs::path real = real_path(path);
    if (path.extension() == ".dvc") {
      dvc_.add_record(real);
      const fs::path model = fs::path(path).replace_extension();
      const fs::path real_model = fs::path(real).replace_extension();
      if (!dvc_.tracks_file(real_model.native()) || !is_wanted(spell(model))) return false;
      add_named(model);
      return true;
    }
    if (!is_absent(path)) return false;
    dvc_.add_record(real.native() + ".dvc");
    if (unfetched_at(real).empty()) return false;
    if (!sources_.force_exclude || !is_out_of_reach(spell(path))) places_.push_back(spell(path));
    return true;
  }

  std::vector<Unfetched> unfetched_at(const fs::path& real) {
    if (!sources_.confines_links) dvc_.add_project_around(real);
    return unfetched_within(real, dvc_, config_);
  }

  void add_unfetched(const Spelling& place) {
    const fs::path real = real_path(place.given);
    for (const Unfetched& unfetched : unfetched_at(real)) {
      if (!unfetched_seen_.insert(unfetched.path).second) continue;
      const fs::path rest = fs::path(unfetched.path).lexically_relative(real);
      add(rest == "." ? place : Spelling{place.given / rest, place.absolute / rest});
      Input& input = found_.inputs.back();
      input.absence = unfetched.explain(input.path);
      if (unfetched.is_folder) input.data_folder = input.path;
    }
  }

  void search(const Spelling& folder) {
    const FileId id = file_id(folder.given);
    if (!folders_seen_.insert(id).second) return;
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator at(folder.given, error), end; !error && at != end; at.increment(error)) {
      entries.push_back(*at);
    }
    if (error) throw IoError(error.message());
    std::sort(entries.begin(), entries.end());

    for (const fs::directory_entry& entry : entries) {
      const fs::path name = entry.path().filename();
      Spelling child{entry.path(), folder.absolute / name};
      if (entry.is_directory(error)) {
        if ((!sources_.searches_tooling && is_tooling(child.given)) || is_excluded(child)) continue;
        if (!entry.is_symlink(error)) {
          folders_.push_back(std::move(child));
        } else if (may_follow(entry) && !leads_back_up(child.given)) {
          places_.push_back(child);
          links_.push_back(std::move(child));
        }
      } else if (dvc::is_record(name.native())) {
        dvc_.add_record(real_path(folder.given) / name);
      } else if (is_wanted(child) && !is_excluded(child) && files_seen_.emplace(id, name).second && may_follow(entry)) {
        add(child);
      }
    }
  }

  // If not, that is a failure. So is a link that does not resolve, since those of `/proc` open all the same.
  bool may_follow(const fs::directory_entry& entry) {
    if (std::error_code error; !sources_.confines_links || (!entry.is_symlink(error) && !error)) return true;
    bool is_confined = false;
    attempt(entry.path(), [&] {
      const fs::path target = without_links(entry.path());
      std::error_code ignored;
      is_confined =
          std::ranges::any_of(roots_, [&](const fs::path& root) { return is_inside(target, root); }) ||
          (is_blob_of_snapshot(target, without_links(folder_of(entry.path()))) && fs::is_regular_file(target, ignored));
      if (!is_confined) throw IoError("It is a symbolic link that leads out of the folder; name it to have it read");
    });
    return is_confined;
  }

  [[nodiscard]] bool is_wanted(const Spelling& file) const {
    return has_model_extension(file.given.native()) || any_matches(config_.include, file.absolute.native());
  }

  // Whether a search from the working directory would pass it by.
  bool is_out_of_reach(const Spelling& path) {
    for (fs::path step = path.absolute; is_inside(step, working_directory_) && !is_inside(working_directory_, step);
         step = step.parent_path()) {
      if (is_tooling(step)) return true;
    }
    return is_excluded(path);
  }

  bool is_excluded(const Spelling& path) {
    const bool excluded = any_matches(config_.exclude, path.absolute.native());
    has_excluded_ = has_excluded_ || excluded;
    return excluded;
  }

  void add(const Spelling& file, Descriptor content = {}) {
    found_.inputs.push_back(input_for(file, std::move(content)));
  }

  [[nodiscard]] std::string nothing_found() const {
    return fmt::format("no model found in `{}`: a folder yields its `*.onnx` and `*.onnxtxt` files{}",
                       separated(sources_.paths, "`, `"),
                       has_excluded_ ? fmt::format(", but `exclude` in `{}` left paths out", config_.file)
                                     : ", and what `include` adds");
  }

  const Sources& sources_;
  const Config& config_;
  const fs::path working_directory_ = fs::current_path();
  FoundInputs found_;
  std::vector<fs::path> roots_;  // The named folders, without links.
  std::deque<Spelling> folders_;
  std::deque<Spelling> links_;
  std::vector<Spelling> places_;  // Where to look for what DVC has not fetched.
  dvc::Outputs dvc_{/*uses_cache=*/!sources_.confines_links};
  std::set<std::string> unfetched_seen_;
  std::set<FileId> folders_seen_;
  // By folder and name, since a link to a model may have other external data and another contract.
  std::set<std::pair<FileId, std::string>> files_seen_;
  bool has_read_stdin_ = false;
  bool has_excluded_ = false;
};

}  // namespace

bool has_model_extension(std::string_view path) {
  return has_extension(path, ".onnx") || has_extension(path, ".onnxtxt");
}

bool is_searched_for(std::string_view absolute_path, const Config& config) {
  return (has_model_extension(absolute_path) || any_matches(config.include, absolute_path)) &&
         !any_matches(config.exclude, absolute_path);
}

bool is_within(std::string_view path, std::string_view folder) {
  if (folder.ends_with('/')) folder.remove_suffix(1);
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

std::vector<std::string> named_folders(const Sources& sources, const Config& config) {
  const Finder finder(sources, config);
  std::vector<std::string> folders;
  for (const std::string& path : sources.paths) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) folders.push_back(finder.spell(path, true).absolute);
  }
  return folders;
}

std::optional<std::vector<std::string>> present_files(const std::string& folder, std::size_t most) {
  std::vector<std::string> files;
  std::size_t seen = 0;
  std::error_code error;
  fs::recursive_directory_iterator at(folder, fs::directory_options::follow_directory_symlink, error);
  for (; !error && at != fs::recursive_directory_iterator(); at.increment(error)) {
    if (++seen > most) return std::nullopt;
    if (std::error_code ignored; !at->is_directory(ignored)) {
      files.push_back(at->path());
    } else if (is_tooling(at->path()) || (at->is_symlink(ignored) && leads_back_up(at->path()))) {
      at.disable_recursion_pending();
    }
  }
  return error ? std::nullopt : std::optional(std::move(files));
}

std::optional<std::vector<std::string>> project_files(const Config& config, std::size_t most) {
  std::optional<std::vector<std::string>> files = present_files(config.folder, most);
  if (!files) return std::nullopt;
  dvc::Outputs outputs;
  for (const std::string& file : *files) {
    if (dvc::is_record(file)) outputs.add_record(file);
  }
  outputs.add_project_around(config.folder);
  for (const Unfetched& unfetched : unfetched_within(config.folder, outputs, config)) {
    if (unfetched.is_folder) return std::nullopt;
    files->push_back(unfetched.path);
  }
  return files;
}

Input input_at(const std::string& path, const Config& config, Descriptor content) {
  const Sources sources;
  const Finder finder(sources, config);
  return finder.input_for(finder.spell(path), std::move(content));
}

FoundInputs find_inputs(const Sources& sources, const Config& config) {
  if (std::error_code error; sources.data_folder && !fs::is_directory(*sources.data_folder, error)) {
    throw UserError(fmt::format("cannot look for external data in `{}`: {}", *sources.data_folder,
                                error ? error.message() : "Not a directory"));
  }
  if (sources.stdin_filename && std::ranges::count(sources.paths, "-") == 0) {
    throw UserError("`--stdin-filename` names the model on standard input, so one of the paths must be `-`");
  }
  return Finder(sources, config).find();
}

}  // namespace onnxlint
