#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "server/setup.h"

namespace onnxlint::server {

/// Notices changes by looking at the files that matter, several times a second. Clients will not do: some watch
/// nothing, and none watches what lies outside the workspace or in an ignored folder, as data and exports often do.
class Watcher {
 public:
  /// Starts a round of looks.
  void begin_round() { last_seen_ = std::exchange(seen_, {}); }
  /// Whether any has changed. If `is_patient`, one that is still being written does not count yet.
  bool has_changed(const Versions& versions, bool is_patient);

  void watch_folder(const std::string& folder);
  void forget_folders() { folders_.clear(); }
  /// The files and folders that have appeared in the watched folders. The new folders are watched from then on.
  std::vector<std::string> arrivals();

 private:
  struct Folder {
    FileVersion version;
    std::set<std::string> entries;
  };

  std::map<std::string, FileVersion> seen_;  // Of the files that have changed.
  std::map<std::string, FileVersion> last_seen_;
  std::map<std::string, Folder> folders_;
};

}  // namespace onnxlint::server
