#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "linter/platform/byte_source.h"
#include "linter/platform/descriptor.h"

namespace onnxlint {

/// Tells whether another program has written to a file, or put another in its place. The default stands for no file.
struct FileVersion {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t seconds = 0;  ///< With `nanoseconds`, when it was last written.
  std::int64_t nanoseconds = 0;

  static FileVersion of(const std::string& path);
  bool operator==(const FileVersion&) const = default;
};

/// A file is no longer the version that was read.
class FileChanged : public IoError {
 public:
  explicit FileChanged(std::string_view path);
};

// An output that cannot be told from a user's weights gets a mark, so that the next run may replace it. The mark lapses
// when the file is written to, and a file system without extended attributes keeps none.

enum class Output : std::uint8_t { copy, report };

void mark_as(Output kind, const std::string& path, const FileVersion& version);
bool is_marked_as(Output kind, const std::string& path);
/// How this system stores one. Reading gives nothing where there is none.
void write_mark(const std::string& path, std::string_view mark);
std::string read_mark(const std::string& path);

/// A file that gets its name only once it is whole. Where the file system allows, it has none before, so that even a
/// kill leaves nothing behind. All of it throws `IoError`.
class PendingFile {
 public:
  explicit PendingFile(std::string folder);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  void write(std::string_view bytes);
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// All that has been written.
  std::shared_ptr<ByteSource> read();

  /// Takes the mode of another file and, as far as this user may, its owner and extended attributes.
  void take_permissions_of(const std::string& path) const;
  /// Takes from the group and from others the rights that another file, if it exists, denies them.
  void keep_as_private_as(const std::string& path) const;
  /// Waits for the disk, which is the slow part of `publish`.
  void sync();
  /// Gives it a name in its folder, atomically, in the place of `replaced`. Any other file that has the name by then
  /// keeps it, and `FileChanged` is thrown.
  void publish(const std::string& path, const FileVersion& replaced);
  [[nodiscard]] FileVersion version() const;

 private:
  void append(std::string_view bytes);
  void flush();
  void give_back(const std::string& path);
  [[nodiscard]] std::string temporary_name() const;

  std::string folder_;
  std::string name_;  // Empty while it has none.
  Descriptor file_;
  std::string buffer_;
  std::uint64_t size_ = 0;
};

}  // namespace onnxlint
