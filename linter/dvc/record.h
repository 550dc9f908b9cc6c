#pragma once

// A record is a file in which DVC says what it tracks: a pointer such as `model.onnx.dvc`, or a pipeline's `dvc.lock`.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint::dvc {

/// The MD5 of each file of a folder, by its path from there.
using Listing = std::map<std::string, std::string, std::less<>>;

/// A file or a folder that DVC keeps out of Git.
struct Output {
  std::string path;  ///< Absolute and normalised, as is `record`.
  std::string record;
  std::string md5;  ///< Of a folder's listing, it ends in `.dir`. Empty where a remote's own versions stand in.
  bool is_folder = false;
  std::optional<Listing> files;  ///< If the record itself lists them.
};

/// A file's content, in the working tree or at a revision. Absent if there is no such file. May throw `IoError`.
using ReadFile = std::function<std::optional<std::string>(const std::string&)>;

bool is_record(std::string_view path);

/// Throws `IoError`, also if the record makes no sense.
std::vector<Output> read_record(const std::string& record, const ReadFile& read);

/// A `ReadFile` for the working tree. It follows no link, since DVC writes none and its target could be any file.
std::optional<std::string> read_working_file(const std::string& path);

}  // namespace onnxlint::dvc
