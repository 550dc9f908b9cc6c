#include "server/watcher.h"
#include "linter/platform/path.h"

#include <algorithm>

namespace onnxlint::server {
namespace {

// A folder with more is a data set, which must not be listed whenever it grows.
constexpr std::size_t most_entries = 5000;

std::set<std::string> entries_in(const std::string& folder) {
  std::set<std::string> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end && entries.size() < most_entries;
       at.increment(error)) {
    entries.insert(at->path().generic_string());
  }
  return entries;
}

}  // namespace

bool Watcher::has_changed(const Versions& versions, bool is_patient) {
  bool has_any = false;
  bool is_at_rest = true;
  for (const auto& [path, known] : versions) {
    const FileVersion now = FileVersion::of(path);
    if (now == known) continue;
    has_any = true;
    const auto last = last_seen_.find(path);
    is_at_rest = is_at_rest && last != last_seen_.end() && last->second == now;
    seen_[path] = now;
  }
  return has_any && (is_at_rest || !is_patient);
}

void Watcher::watch_folder(const std::string& folder) {
  if (!folders_.contains(folder)) folders_[folder] = {FileVersion::of(folder), entries_in(folder)};
}

std::vector<std::string> Watcher::arrivals() {
  std::vector<std::string> found;
  for (auto& [path, folder] : folders_) {
    const FileVersion now = FileVersion::of(path);
    if (std::exchange(folder.version, now) == now || folder.entries.size() >= most_entries) continue;
    std::set<std::string> entries = entries_in(path);
    std::ranges::set_difference(entries, folder.entries, std::back_inserter(found));
    folder.entries = std::move(entries);
  }
  for (const std::string& path : found) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) watch_folder(path);
  }
  return found;
}

}  // namespace onnxlint::server
