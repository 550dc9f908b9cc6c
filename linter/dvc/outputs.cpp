#include "linter/dvc/outputs.h"

#include <algorithm>
#include <deque>
#include <nlohmann/json.hpp>

#include "linter/dvc/project.h"
#include "linter/dvc/tooling.h"
#include "linter/platform/path.h"
#include "linter/platform/whole_file.h"

namespace onnxlint::dvc {
namespace {

constexpr std::size_t most_mebibytes_of_listing = 1024;

bool stays_inside(const fs::path& relative) {
  return relative.is_relative() && std::ranges::count(relative, fs::path("..")) == 0;
}

}  // namespace

void Outputs::add_record(const std::string& record, const ReadFile& read) {
  if (!records_.insert(record).second) return;
  const ReadFile noting = [&](const std::string& path) { return read(*files_read_.insert(path).first); };
  try {
    for (const Output& output : read_record(record, noting)) outputs_.emplace(output.path, output);
  } catch (const IoError& error) {
    failures_.emplace(record, error.what());
  }
}

void Outputs::add_project_around(const std::string& path) {
  const std::optional<std::string> project = project_of(path);
  if (!project || !projects_.insert(*project).second) return;
  // From the top down, so that a data set is known as an output before it would be searched.
  for (std::deque<fs::path> folders{*project}; !folders.empty(); folders.pop_front()) {
    if (outputs_.contains(folders.front().native())) continue;
    std::error_code error;
    for (fs::directory_iterator at(folders.front(), error), end; !error && at != end; at.increment(error)) {
      if (std::error_code ignored; at->is_symlink(ignored) || !at->is_directory(ignored)) {
        if (is_record(at->path().native())) add_record(at->path());
      } else if (!is_tooling(at->path())) {
        folders.push_back(at->path());
      }
    }
  }
}

const Output* Outputs::holding(std::string_view path) const {
  for (; path.find('/') != std::string_view::npos; path = path.substr(0, path.rfind('/'))) {
    if (const auto found = outputs_.find(path); found != outputs_.end()) return &found->second;
  }
  return nullptr;
}

std::vector<const Output*> Outputs::touching(const std::string& path) const {
  if (const Output* output = holding(path)) return {output};
  std::vector<const Output*> found;
  const std::string folder = path.ends_with('/') ? path : path + '/';
  for (auto at = outputs_.lower_bound(folder); at != outputs_.end() && at->first.starts_with(folder); ++at) {
    found.push_back(&at->second);
  }
  return found;
}

std::optional<Listing> Outputs::read_listing(const Output& output) const {
  const std::optional<std::string> file = cached(output, output.md5);
  if (!file) return std::nullopt;
  files_read_.insert(*file);
  try {
    Listing files;
    for (const nlohmann::json& entry : nlohmann::json::parse(read_whole_file(*file, most_mebibytes_of_listing))) {
      files.emplace(entry.at("relpath").get<std::string>(), entry.value("md5", ""));
    }
    return files;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;  // DVC too fetches anew what is damaged.
  } catch (const IoError&) {
    return std::nullopt;
  }
}

const Listing* Outputs::listing(const Output& output) const {
  if (!output.is_folder) return nullptr;
  const auto [entry, is_new] = listings_.try_emplace(output.path);
  std::optional<Listing>& files = entry->second;
  if (is_new) files = output.files ? output.files : read_listing(output);
  if (is_new && files) std::erase_if(*files, [](const auto& file) { return !stays_inside(file.first); });
  return files ? &*files : nullptr;
}

bool Outputs::tracks_file(std::string_view path) const {
  const Output* output = holding(path);
  if (!output || output->path == path) return output != nullptr && !output->is_folder;
  const Listing* files = listing(*output);
  return files ? files->contains(path.substr(output->path.size() + 1)) : output->is_folder;
}

bool Outputs::tracks(const std::string& path) const {
  const Output* output = holding(path);
  if (!output) return !touching(path).empty();
  if (output->path == path || tracks_file(path)) return true;
  const Listing* files = listing(*output);
  if (!files) return false;
  const std::string folder = path.substr(output->path.size() + 1) + '/';
  const auto inside = files->lower_bound(folder);
  return inside != files->end() && inside->first.starts_with(folder);
}

std::string Outputs::md5_of(std::string_view path) const {
  if (!tracks_file(path)) return {};
  const Output& output = *holding(path);
  if (!output.is_folder) return output.md5;
  const Listing* files = listing(output);
  return files ? files->find(path.substr(output.path.size() + 1))->second : "";
}

std::optional<std::string> Outputs::cached(const Output& output, std::string_view md5) const {
  const std::optional<std::string> project = uses_cache_ ? project_of(output.record) : std::nullopt;
  if (!project) return std::nullopt;
  for (const std::string& config : config_files(*project)) files_read_.insert(config);
  try {
    return cached_file(*project, md5);
  } catch (const IoError&) {
    return std::nullopt;
  }
}

Outputs::Paths Outputs::unmatched_in(const Outputs& other, const Paths& changed_records) const {
  Paths found;
  for (const auto& [path, output] : outputs_) {
    const auto twin = other.outputs_.find(path);
    const bool has_same_sum = twin != other.outputs_.end() && twin->second.md5 == output.md5;
    if (has_same_sum && (!output.md5.empty() || !changed_records.contains(output.record))) continue;
    if (const Listing* files = listing(output)) {
      const std::string folder = path + '/';
      for (const auto& [name, md5] : *files) {
        if (md5.empty() || other.md5_of(folder + name) != md5) found.insert(folder + name);
      }
    } else if (output.md5.empty() || other.md5_of(path) != output.md5) {
      found.insert(path);
    }
  }
  return found;
}

}  // namespace onnxlint::dvc
