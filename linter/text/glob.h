#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace onnxlint {

/// A pattern for a name: `*` is any text, `?` one character, and `[a-z]` or `[!0-9]` one of a class.
class NameGlob {
 public:
  explicit NameGlob(std::string_view pattern) : pattern_(pattern) {}

  /// A name always matches its own spelling, so that `x[0]` needs no escapes.
  [[nodiscard]] bool matches(std::string_view name) const { return matches(pattern_, name); }
  [[nodiscard]] static bool matches(std::string_view pattern, std::string_view name);

 private:
  std::string pattern_;
};

/// A pattern for a path: a `NameGlob` for each part, or `**` for any number of parts.
class PathGlob {
 public:
  /// A pattern without a slash matches at any depth. Any other starts from `folder`, which is absolute.
  /// A backslash counts as a slash, and an extension matches in any letter case. Throws `UserError`.
  PathGlob(std::string_view pattern, std::string_view folder);

  /// Whether it matches `path`, which is absolute and normalised, or a folder that `path` lies in.
  [[nodiscard]] bool matches(std::string_view path) const;
  /// Whether it starts from `folder`, as it does unless it is absolute or climbs out with `..`.
  [[nodiscard]] bool stays_within(std::string_view folder) const;
  /// The pattern that matches what this one does in any letter case, given paths in lower case.
  [[nodiscard]] PathGlob in_lower_case() const;
  /// The file or folder that all its matches lie in, apart from those of a floating pattern outside the project.
  [[nodiscard]] std::string start() const;
  /// Whether it matches only `start` and what is in it.
  [[nodiscard]] bool is_literal() const;
  /// Whether it matches at any depth.
  [[nodiscard]] bool floats() const { return floats_; }
  /// Whether it spells out the extension of `path`, or else its whole name, and so does not match it in passing.
  [[nodiscard]] bool is_for_file(std::string_view path) const;
  /// Pieces of text that every path which it matches holds, but for the letter case of the extension.
  [[nodiscard]] std::vector<std::string> fixed_texts() const;
  [[nodiscard]] const std::string& written() const { return written_; }

 private:
  [[nodiscard]] bool matches_as_spelt(std::string_view path) const;

  std::string written_;
  std::string extension_;          ///< With its dot; may be empty.
  std::string root_;               // One slash, two before a server, or none before a drive.
  std::vector<std::string> base_;  ///< The folder to start from, whose names are no patterns.
  std::vector<std::string> parts_;
  bool floats_ = false;
};

}  // namespace onnxlint
