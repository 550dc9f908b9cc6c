#pragma once

// What Linux and macOS each do in their own way. Functions that give an `int` fail as system calls do.

#include <sys/stat.h>
#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <string>

#include "linter/platform/descriptor.h"

namespace onnxlint::dialect {

timespec time_written(const struct stat& status);

enum class Renaming : std::uint8_t { unless_taken, exchange };
/// Fails with `EINVAL`, `ENOSYS` or `ENOTSUP` where the file system has only the plain kind.
int rename(Renaming kind, const std::string& from, const std::string& to);

/// A file in that folder that `name_file` can name later. It is not open if there is no such thing.
Descriptor open_nameless(const std::string& folder);
int name_file(Handle nameless, const std::string& path);

/// Extended attributes.
ssize_t list_attributes(const std::string& path, std::string& names);
ssize_t get_attribute(const std::string& path, const char* name, std::string& value);
void set_attribute(const std::string& path, const char* name, std::string_view value);
void set_attribute(Handle file, const char* name, std::string_view value);

/// Has a process, or a group if the number is negative, killed when this one dies. That lasts as long as the result.
std::shared_ptr<void> tie(pid_t victims);
/// The most MiB that any process of the group has held in memory.
std::uint64_t peak_mebibytes_in_group(pid_t group);

}  // namespace onnxlint::dialect
