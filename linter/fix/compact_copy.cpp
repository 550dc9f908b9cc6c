#include "linter/fix/compact_copy.h"

#include <fmt/format.h>

#include <map>

#include "linter/edit/fields.h"
#include "linter/edit/rewrite.h"
#include "linter/load/external_data.h"
#include "linter/model/wording.h"
#include "linter/platform/files.h"
#include "linter/platform/path.h"
#include "linter/structure/data_files.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

struct Moved {
  const Tensor* tensor = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
};

class DataWriter {
 public:
  DataWriter(const Model& model, PendingFile& file) : model_(model), file_(file) {}

  Moved copy(const Tensor& tensor) {
    const ExternalRange range = external_range(tensor);
    open(range.location);
    const std::uint64_t length = range.length > 0U ? *range.length : tensor.raw_size().value_or(0);
    if (range.malformed || range.offset > source_->size() || length > source_->size() - range.offset) {
      throw FixRefused(fmt::format("tensor {} does not lie within {}", quote(tensor.name), quote(range.location)));
    }
    const auto [copied, is_new] = offsets_.try_emplace({range.location, range.offset, length});
    if (is_new) {
      // Runtimes map a large tensor instead of reading it, if it starts on a page.
      const std::uint64_t alignment = length >= 1 << 20 ? 4096 : 64;
      file_.write(std::string((alignment - file_.size() % alignment) % alignment, '\0'));
      copied->second = file_.size();
      copy_bytes(*source_, range.offset, length, [&](std::string_view bytes) { file_.write(bytes); });
    }
    return {&tensor, copied->second, length};
  }

 private:
  void open(std::string_view location) {
    if (source_ && location == location_) return;
    const ExternalFile found = find_external_file(model_, location);
    if (found.status == ExternalFile::Status::unchecked) {
      throw FixRefused("it has external data and no folder; name the folder with `--data-dir`");
    }
    if (found.status != ExternalFile::Status::present) {
      throw FixRefused(fmt::format("its external data {} {}", quote(location), found.reason));
    }
    source_ = ByteSource::open(found.path);
    location_ = location;
    file_.keep_as_private_as(found.path);
  }

  const Model& model_;
  PendingFile& file_;
  std::string_view location_;
  std::shared_ptr<ByteSource> source_;
  std::map<std::tuple<std::string_view, std::uint64_t, std::uint64_t>, std::uint64_t> offsets_;
};

bool has_content(const std::string& path, ByteSource& content) {
  if (std::error_code ignored; !fs::is_regular_file(fs::symlink_status(path, ignored))) return false;
  const std::shared_ptr<ByteSource> other = ByteSource::open(path);
  if (other->size() != content.size()) return false;
  constexpr std::uint64_t step = 1 << 20;
  for (std::uint64_t offset = 0; offset < content.size(); offset += step) {
    if (other->read(offset, step) != content.read(offset, step)) return false;
  }
  return true;
}

struct DataName {
  std::string path;
  bool is_new = true;
};

// Other models may use a data file that exists, so it is shared if it is equal, and passed over if it is not.
DataName choose_name(const std::string& model_path, ByteSource& content) {
  for (int number = 1;; ++number) {
    std::string path = number == 1 ? model_path + ".data" : fmt::format("{}.{}.data", model_path, number);
    if (is_absent(path)) return {std::move(path)};
    if (has_content(path, content)) return {std::move(path), false};
  }
}

void point_at(Edits& edits, const Moved& moved, const std::string& location) {
  const auto encode = [](std::string_view key, std::string_view value) {
    return bytes_field(field::tensor::external_data,
                       bytes_field(field::entry::key, key) + bytes_field(field::entry::value, value));
  };
  std::string entries = encode("location", location) + encode("offset", std::to_string(moved.offset)) +
                        encode("length", std::to_string(moved.length));
  for (const auto& [key, value] : moved.tensor->external_data.entries) {
    // The checksum and the base path are those of the old file.
    const bool is_outdated =
        key == "location" || key == "offset" || key == "length" || key == "checksum" || key == "basepath";
    if (!is_outdated) entries += encode(key, value);
  }
  edits.set(moved.tensor->place, field::tensor::external_data, std::move(entries));
}

void refuse_to_replace_data(const Model& model, const std::string& path) {
  Analyses analyses(model);
  for (const DataFile& data : analyses.get<DataFiles>().all()) {
    if (std::error_code ignored; fs::equivalent(data.file.path, path, ignored)) {
      throw FixRefused(fmt::format("the copy would replace its external data {}", quote(data.location)));
    }
  }
}

void publish(const Draft& draft, const std::string& path) {
  PendingFile& file = *draft.file();
  const FileVersion replaced = FileVersion::of(path);
  if (replaced.size > 0 && !is_marked_as(Output::copy, path) && !has_content(path, *file.read())) {
    throw FixRefused(fmt::format(
        "the copy would overwrite `{}`, which is not known as an earlier copy; name another file, or delete that one",
        path));
  }
  file.keep_as_private_as(draft.original().file_path);
  file.publish(path, replaced);
  mark_as(Output::copy, path, file.version());
}

}  // namespace

void write_compact_copy(Draft& draft, const Passes& passes, const std::string& path,
                        const std::function<void()>& confirm) {
  refuse_to_replace_data(draft.original(), path);
  const Model& model = draft.model();
  Edits edits(model);
  std::vector<const Tensor*> external;
  for_each_tensor(model, [&](const Tensor& tensor, const Graph& /*graph*/, const Node* /*holder*/) {
    if (tensor.is_external) external.push_back(&tensor);
  });
  if (external.empty()) {
    if (!draft.file()) draft.apply(edits);
    confirm();
    publish(draft, path);
    return;
  }

  PendingFile data(fs::absolute(path).parent_path());
  DataWriter writer(model, data);
  const std::vector<Moved> moved = mapped(external, [&](const Tensor* tensor) { return writer.copy(*tensor); });
  const DataName name = choose_name(path, *data.read());
  for (const Moved& each : moved) point_at(edits, each, fs::path(name.path).filename());
  draft.apply_with_own_data(edits);
  if (name.is_new) data.publish(name.path, {});
  try {
    passes.check_again(draft);
    confirm();
    publish(draft, path);
  } catch (...) {
    if (std::error_code ignored; name.is_new && FileVersion::of(name.path) == data.version())
      fs::remove(name.path, ignored);
    throw;
  }
}

}  // namespace onnxlint
