#pragma once

#include <string>

namespace onnxlint::git {

/// The commit that the working tree is compared with.
struct BaseCommit {
  std::string repository;  ///< The top of the working tree: absolute, and without links.
  std::string revision;    ///< As the user gave it.
  std::string id;
  bool is_merge_base = false;  ///< It is where HEAD left `revision`, which has moved on since.
  std::string caveat;          ///< Why `revision` itself is used where a merge base was wanted; usually empty.
};

/// Looks in the repository of the working directory. Throws `UserError`, with the command that fetches what is missing.
BaseCommit find_base_commit(const std::string& revision, bool use_merge_base);

/// What the files that pre-commit hands over are compared with: the start of the range that it was given, or else
/// `HEAD`, or before the first commit an empty tree. Throws `UserError`.
BaseCommit find_base_of_hook();

/// The remote to name in advice.
std::string usual_remote(const std::string& repository);

}  // namespace onnxlint::git
