#include "linter/dvc/record.h"

#include <fmt/format.h>

#include "linter/dvc/pipeline.h"
#include "linter/dvc/yaml_values.h"
#include "linter/platform/path.h"
#include "linter/platform/whole_file.h"
#include "linter/text/encoding.h"

namespace onnxlint::dvc {
namespace {

constexpr std::size_t most_mebibytes = 64;

class RecordReader {
 public:
  RecordReader(const std::string& record, const std::string& text)
      : record_(record), folder_(fs::path(record).parent_path()), root_(YAML::Load(text)), room_(text.size()) {}

  std::vector<Output> pointer() && {
    if (!member(root_, "outs").IsSequence()) throw IoError("It is no DVC pointer: it has no list of `outs`");
    for (const YAML::Node& entry : entries(root_, "outs")) {
      if (!is_uncached(entry)) add(entry, folder_ / text_of(root_, "wdir"));
    }
    return std::move(outputs_);
  }

  std::vector<Output> lock(const ReadFile& read) && {
    if (!root_.IsNull() && text_of(root_, "schema").empty())
      throw IoError("It is no DVC lock file: it has no `schema`");
    const Pipeline pipeline(folder_, read);
    const YAML::Node stages = member(root_, "stages");
    if (!stages.IsMap()) return {};
    for (const auto& locked : stages) {
      const std::optional<Stage> stage = pipeline.stage(locked.first.Scalar());
      if (!stage) continue;
      for (const YAML::Node& entry : entries(locked.second, "outs")) {
        if (!stage->left_out.contains(fs::path(text_of(entry, "path")).lexically_normal())) add(entry, stage->folder);
      }
    }
    return std::move(outputs_);
  }

 private:
  std::vector<YAML::Node> entries(const YAML::Node& parent, const std::string& key) {
    const YAML::Node list = member(parent, key);
    if (!list.IsSequence()) return {};
    // By way of aliases, a short text can stand for any number of entries.
    if (list.size() > room_) throw IoError("It repeats more entries than it has bytes");
    room_ -= list.size();
    return {list.begin(), list.end()};
  }

  void add(const YAML::Node& entry, const fs::path& folder) {
    const std::string name = text_of(entry, "path");
    if (name.empty()) throw IoError("One of its `outs` has no `path`");
    if (name.find("://") != std::string::npos) return;
    const fs::path path = (folder / name).lexically_normal();
    Output output{.path = path.has_filename() ? path : path.parent_path(), .record = record_};
    output.md5 = text_of(entry, "md5");
    if (member(entry, "files").IsSequence()) {
      output.files.emplace();
      for (const YAML::Node& file : entries(entry, "files")) {
        output.files->emplace(text_of(file, "relpath"), text_of(file, "md5"));
      }
    }
    output.is_folder = output.files || output.md5.ends_with(".dir");
    outputs_.push_back(std::move(output));
  }

  const std::string& record_;
  fs::path folder_;
  YAML::Node root_;
  std::size_t room_;
  std::vector<Output> outputs_;
};

}  // namespace

bool is_record(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name == "dvc.lock" || (name.ends_with(".dvc") && name != ".dvc");
}

std::vector<Output> read_record(const std::string& record, const ReadFile& read) {
  const std::optional<std::string> bytes = read(record);
  if (!bytes) return {};
  try {
    RecordReader reader(record, decode_text(*bytes));
    return record.ends_with(".dvc") ? std::move(reader).pointer() : std::move(reader).lock(read);
  } catch (const YAML::Exception& error) {
    throw IoError(fmt::format("It is not valid YAML on line {}, so what DVC tracks is unknown", error.mark.line + 1));
  }
}

std::optional<std::string> read_working_file(const std::string& path) {
  if (std::error_code ignored; !fs::is_regular_file(fs::symlink_status(path, ignored))) return std::nullopt;
  return read_whole_file(path, most_mebibytes);
}

}  // namespace onnxlint::dvc
