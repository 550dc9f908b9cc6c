#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "linter/dvc/outputs.h"
#include "linter/git/base_commit.h"

namespace onnxlint::git {

enum class Change : unsigned char {
  none,
  unknown,  ///< Neither Git nor DVC says what the file held.
  certain,
};

/// A file as a commit has it.
struct Blob {
  std::string path;
  std::string id;  ///< Git's. Empty if DVC keeps the content.
};

/// The files of a commit, with those that DVC tracks, and how the working tree differs from them. All paths are
/// absolute and normalised. It never downloads. Everything throws `UserError` if Git fails.
class Revision {
 public:
  using Paths = std::set<std::string, std::less<>>;

  explicit Revision(BaseCommit base);

  [[nodiscard]] const BaseCommit& base() const { return base_; }
  /// What was modified, added or deleted, staged or not, and what is untracked but not ignored. Of DVC's files, those
  /// whose records differ; a folder stands for its files if DVC has not fetched a listing.
  [[nodiscard]] const Paths& changes() const { return changes_; }
  /// What Git tracks in the commit, and the changes.
  [[nodiscard]] Paths known_paths() const;
  [[nodiscard]] const dvc::Outputs& dvc_then() const { return dvc_then_; }
  [[nodiscard]] const dvc::Outputs& dvc_now() const { return dvc_now_; }
  /// The files of DVC that either of those has consulted so far.
  [[nodiscard]] Paths files_read() const;

  /// Of the file that `path` leads to, and of each link on the way. What is absent has changed only if a record says
  /// so.
  [[nodiscard]] Change change_of(const std::string& path) const;
  /// Whether DVC's record has moved on, and `path` still leads to an earlier version.
  [[nodiscard]] bool is_stale(const std::string& path) const;
  [[nodiscard]] bool lies_in_submodule(std::string_view path) const;
  /// Whether the commit has a file or a folder there.
  [[nodiscard]] bool has(const std::string& path) const;
  /// With links followed as they were then.
  [[nodiscard]] std::optional<Blob> blob_of(std::string path) const;

  /// Returns where the blob's content is: in the new file `destination`, or in the store of Git LFS or of DVC. Absent
  /// if that lacks it. Throws `IoError` too.
  [[nodiscard]] std::optional<std::string> extract(const Blob& blob, const std::string& destination) const;
  /// "Git LFS has not fetched `what`; run ...", for a blob that cannot be extracted.
  [[nodiscard]] std::string explain_unfetched(const Blob& blob, std::string_view what) const;

 private:
  enum class Kind : unsigned char { file, link, submodule };
  struct Entry {
    Kind kind;
    std::string id;
  };

  void read_dvc_records();
  [[nodiscard]] Change change_of_dvc_file(const std::string& path) const;
  [[nodiscard]] const std::string& present_md5(const std::string& path) const;
  [[nodiscard]] const std::string& lfs_store() const;

  BaseCommit base_;
  std::map<std::string, Entry, std::less<>> tree_;
  Paths changes_;
  dvc::Outputs dvc_then_;
  dvc::Outputs dvc_now_;
  mutable std::map<std::string, std::string> present_md5s_;
  mutable std::string lfs_store_;
};

}  // namespace onnxlint::git
