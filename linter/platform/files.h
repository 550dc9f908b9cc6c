#pragma once

// What `std::filesystem` does not say or do.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "linter/platform/descriptor.h"

namespace onnxlint {

/// The same under all the names of a file or folder.
using FileId = std::pair<std::uint64_t, std::uint64_t>;

/// Both throw `IoError`.
FileId file_id(const std::string& path);
FileId file_id(Handle handle);

/// For reading, even if it is a pipe that nobody writes to. Throws `IoError`.
Descriptor open_without_waiting(const std::string& path);
/// Absent unless it is a regular file.
std::optional<std::uint64_t> regular_size(Handle handle);

/// "names a device", if to this system the path means something other than a file below a folder. Otherwise empty.
std::string_view special_meaning(std::string_view relative_path);
/// Whether there is nothing of that name, not even a broken link.
bool is_absent(const std::string& path);
/// Whether the path names a stream even when a regular file is behind it, as `/dev/stdin` does.
bool names_descriptor(std::string_view path);
/// Whether it is a regular file of which nothing has been read yet. Throws `IoError`.
bool is_unread_file(Handle handle);
/// Throws `IoError` unless this user may write to it.
void require_writable(const std::string& path);
/// For a file of our own, which no other user needs. A failure is ignored.
void set_read_only(const std::string& path, bool is_read_only);
/// Makes it the working directory. Throws `IoError`.
void enter_folder(const std::string& path);

std::string temporary_folder();
/// Makes a folder of this user's own in there, and returns its path. Throws `IoError`.
std::string make_temporary_folder();
/// An empty file in there that has no name. Throws `IoError`.
Descriptor make_temporary_file();
/// A file that holds the bytes in memory. Throws `IoError`.
Descriptor make_memory_file(std::string_view bytes);

/// The path of the running program; empty if the system does not say.
std::string own_program();
bool is_program(const std::string& path);
/// Looks only in the absolute folders of the PATH.
std::optional<std::string> find_program(const std::string& name);

}  // namespace onnxlint
