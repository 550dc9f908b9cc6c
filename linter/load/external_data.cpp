#include "linter/load/external_data.h"

#include <algorithm>
#include <cctype>

#include "linter/load/hub_cache.h"
#include "linter/platform/files.h"
#include "linter/platform/path.h"
#include "linter/text/plain_text.h"
#include "linter/text/spelling.h"

namespace onnxlint {
namespace {

using Status = ExternalFile::Status;

// Judged by the rules of every platform, since the model may be loaded on any.
std::optional<std::string_view> unsafe_spelling(std::string_view location) {
  if (location.find('\0') != std::string_view::npos) return "holds a NUL byte";
  if (location.find("://") != std::string_view::npos) return "is a URL";
  // `w:0` is no drive: TensorFlow names tensors so, and `onnx` names their files after them.
  const bool has_drive =
      location.size() > 2 && std::isalpha(static_cast<unsigned char>(location[0])) != 0 && location[1] == ':';
  const std::string_view rest = location.substr(has_drive ? 2 : 0);
  if (rest.starts_with('/') || rest.starts_with('\\')) return "is an absolute path";
  if (has_drive && rest.starts_with("..")) return "names a drive";
  if (const std::string_view meaning = special_meaning(location); !meaning.empty()) return meaning;
  return std::nullopt;
}

bool climbs_out(std::string_view location) {
  const fs::path normal = fs::path(slashed(location)).lexically_normal();
  return !normal.empty() && *normal.begin() == "..";
}

// ONNX Runtime lets a model that is itself a link keep its data where the link leads.
bool lies_with_linked_model(const fs::path& data, const fs::path& location, const Model& model) {
  std::error_code error;
  if (!fs::is_symlink(model.file_path, error)) return false;
  const fs::path real_model = fs::canonical(model.file_path, error);
  if (error) return false;
  if (is_inside(data, real_model.parent_path())) return true;
  const fs::path link_folder = fs::canonical(fs::absolute(model.file_path, error).parent_path(), error);
  return !error && std::ranges::find(location, "..") == location.end() &&
         is_blob_of_snapshot(real_model, link_folder) && is_blob_of_snapshot(data, link_folder);
}

std::string_view caveat_of(const fs::path& folder, std::string_view location, const fs::path& resolved) {
  const fs::path relative = fs::path(location).lexically_normal();
  std::error_code error;
  if (relative.native().starts_with("../")) return "is named through the folder above the model's";
  if (relative.native().find("..") != std::string::npos) return "has two dots in a row in its name";
  if (folder / relative != resolved) return "is reached through a symbolic link";
  const std::uintmax_t links = fs::hard_link_count(resolved, error);
  return !error && links > 1 ? "has several hard links" : "";
}

ExternalFile look_up(const Model& model, std::string_view location) {
  if (!model.data_folder) return {Status::unchecked};

  std::error_code error;
  const fs::path folder = fs::canonical(model.data_folder->empty() ? "." : *model.data_folder, error);
  const fs::path path = error ? fs::path() : fs::canonical(folder / location, error);
  if (error == std::errc::no_such_file_or_directory) {
    const bool is_link = !folder.empty() && fs::is_symlink(folder / location, error);
    return {Status::missing, is_link ? "is a symbolic link to a file that does not exist" : "does not exist"};
  }
  if (error) return {Status::missing, "cannot be reached: " + error.message()};
  const bool is_linked = lies_with_linked_model(path, location, model);
  if (!is_inside(path, folder) && !is_linked) {
    return {Status::unsafe, "leads out of the model's folder through a symbolic link"};
  }
  const fs::file_status status = fs::status(path, error);
  if (fs::is_directory(status)) return {Status::missing, "is a folder"};
  if (!fs::is_regular_file(status)) return {Status::unsafe, "is a device, pipe or socket"};
  const std::uint64_t size = fs::file_size(path, error);
  if (error) return {Status::missing, "cannot be reached: " + error.message()};
  return {.status = Status::present,
          .path = path.string(),
          .size = size,
          .caveat = is_linked ? "" : caveat_of(folder, location, path)};
}

}  // namespace

ExternalRange external_range(const Tensor& tensor) {
  ExternalRange range;
  for (const MetadataEntry& entry : tensor.external_data.entries) {
    if (entry.key == "location") range.location = entry.value;
    if (entry.key != "offset" && entry.key != "length") continue;
    const auto size = number_in<std::int64_t>(entry.value);
    if (!size || size < 0) {
      range.malformed = entry;
    } else if (entry.key == "offset") {
      range.offset = *size;
    } else {
      range.length = size;
    }
  }
  return range;
}

ExternalFile find_external_file(const Model& model, std::string_view location) {
  if (const auto reason = unsafe_spelling(location)) return {Status::unsafe, std::string(*reason)};
  if (!climbs_out(location)) return look_up(model, location);
  // It may come back in. If it does not, the answer must not tell what exists outside.
  ExternalFile file = location.find('\\') == std::string_view::npos ? look_up(model, location) : ExternalFile();
  if (file.status == Status::present) return file;
  return {Status::unsafe, "climbs out of the model's folder with `..`"};
}

}  // namespace onnxlint
