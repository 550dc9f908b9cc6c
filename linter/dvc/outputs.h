#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "linter/dvc/record.h"

namespace onnxlint::dvc {

/// What some records say that DVC tracks. All paths are absolute and normalised. Nothing is downloaded or thrown.
class Outputs {
 public:
  using Paths = std::set<std::string, std::less<>>;

  /// Without `uses_cache`, nothing but the records is read, and so few folders have a listing.
  explicit Outputs(bool uses_cache = true) : uses_cache_(uses_cache) {}

  /// Each record counts once.
  void add_record(const std::string& record, const ReadFile& read = read_working_file);
  /// Adds the records of the DVC project that `path` lies in, if any: a pipeline may write to any part of it.
  void add_project_around(const std::string& path);

  [[nodiscard]] const std::map<std::string, Output, std::less<>>& all() const { return outputs_; }
  /// The records that could not be read, each with the cause.
  [[nodiscard]] const std::map<std::string, std::string>& failures() const { return failures_; }
  /// The records, parameters, settings and listings that have been consulted.
  [[nodiscard]] const Paths& files_read() const { return files_read_; }

  /// The output that is `path`, or is a folder around it. May be null.
  [[nodiscard]] const Output* holding(std::string_view path) const;
  /// That one, and those within `path`.
  [[nodiscard]] std::vector<const Output*> touching(const std::string& path) const;
  /// Null for a file, and for a folder whose listing DVC has not fetched.
  [[nodiscard]] const Listing* listing(const Output& output) const;
  /// Whether a file at `path` is tracked, or may be for lack of a listing.
  [[nodiscard]] bool tracks_file(std::string_view path) const;
  /// Likewise for a file, or for a folder that may have tracked files in it.
  [[nodiscard]] bool tracks(const std::string& path) const;
  /// Empty if it is not known.
  [[nodiscard]] std::string md5_of(std::string_view path) const;
  /// Where the cache of the output's project has that content.
  [[nodiscard]] std::optional<std::string> cached(const Output& output, std::string_view md5) const;
  /// The files that `other` lacks or records differently. A folder stands for its files where a listing is lacking. An
  /// output without a checksum differs if its record is among `changed_records`.
  [[nodiscard]] Paths unmatched_in(const Outputs& other, const Paths& changed_records) const;

 private:
  [[nodiscard]] std::optional<Listing> read_listing(const Output& output) const;

  bool uses_cache_;
  Paths projects_;
  Paths records_;
  std::map<std::string, Output, std::less<>> outputs_;
  std::map<std::string, std::string> failures_;
  mutable std::map<std::string, std::optional<Listing>> listings_;
  mutable Paths files_read_;
};

}  // namespace onnxlint::dvc
