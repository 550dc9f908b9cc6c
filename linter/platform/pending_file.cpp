#include "linter/platform/pending_file.h"

#include <fmt/format.h>

#include <random>

namespace onnxlint {
namespace {

constexpr std::size_t buffer_size = 256 << 10;

// An attribute outlives a write into its file, so it says which content it is about.
std::string mark_for(Output kind, const FileVersion& version) {
  return fmt::format("{} {} {}.{:09}", kind == Output::copy ? "copy" : "report", version.size, version.seconds,
                     version.nanoseconds);
}

}  // namespace

FileChanged::FileChanged(std::string_view path)
    : IoError(fmt::format("another program changed `{}` meanwhile", path)) {}

void mark_as(Output kind, const std::string& path, const FileVersion& version) {
  write_mark(path, mark_for(kind, version));
}

bool is_marked_as(Output kind, const std::string& path) {
  return read_mark(path) == mark_for(kind, FileVersion::of(path));
}

std::string PendingFile::temporary_name() const {
  std::random_device chance;
  return fmt::format("{}/.onnxlint-{:08x}{:08x}.tmp", folder_, chance(), chance());
}

void PendingFile::write(std::string_view bytes) {
  size_ += bytes.size();
  if (buffer_.size() + bytes.size() <= buffer_size) {
    buffer_ += bytes;
    return;
  }
  flush();
  append(bytes);
}

void PendingFile::flush() {
  append(buffer_);
  buffer_.clear();
}

std::shared_ptr<ByteSource> PendingFile::read() {
  flush();
  return ByteSource::duplicate(file_.get());
}

}  // namespace onnxlint
