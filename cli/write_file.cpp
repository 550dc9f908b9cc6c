#include "cli/write_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

namespace onnxlint::cli {
namespace {

void write_and_close(int opened, const std::string& path, std::string_view text) {
  try {
    Descriptor file(opened);
    write_all(file.get(), text);
    file.close();
  } catch (const IoError& error) {
    throw cannot_write(path, error.what());
  }
}

}  // namespace

UserError cannot_write(std::string_view path, std::string_view cause) {
  return UserError{fmt::format("cannot write `{}`: {}", path, cause)};
}

void write_file(const std::string& path, std::string_view text) {
  write_and_close(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666), path, text);
}

void append_to_file(const std::string& path, std::string_view text) {
  write_and_close(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0666), path, text);
}

void create_file(const std::string& path, std::string_view text) {
  const int created = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
  try {
    write_and_close(created, path, text);
  } catch (const UserError&) {
    if (created >= 0) unlink(path.c_str());
    throw;
  }
}

void replace_file(const std::string& path, std::string_view text, const FileVersion& replaced) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::canonical(path, error);
  if (error || !std::filesystem::is_regular_file(target, error)) {
    write_file(path, text);
    return;
  }
  try {
    if (access(target.c_str(), W_OK) != 0) throw IoError(last_system_error());
    PendingFile draft(target.parent_path());
    draft.write(text);
    draft.take_permissions_of(target);
    draft.publish(target, replaced);
  } catch (const IoError& failure) {
    throw cannot_write(path, failure.what());
  }
}

}  // namespace onnxlint::cli
