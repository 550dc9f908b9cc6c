#include "cli/write_file.h"

#include <fmt/format.h>

#include "linter/platform/files.h"
#include "linter/platform/path.h"

namespace onnxlint::cli {

UserError cannot_write(std::string_view path, std::string_view cause) {
  return UserError{fmt::format("cannot write `{}`: {}", path, cause)};
}

void write_file(const std::string& path, std::string_view text, Access access) {
  bool is_created = false;
  try {
    Descriptor file(path, access);
    is_created = access == Access::create;
    write_all(file.get(), text);
    file.close();
  } catch (const IoError& error) {
    if (std::error_code ignored; is_created) fs::remove(path, ignored);
    throw cannot_write(path, error.what());
  }
}

void replace_file(const std::string& path, std::string_view text, const FileVersion& replaced) {
  std::error_code error;
  const fs::path target = fs::canonical(path, error);
  if (error || !fs::is_regular_file(target, error)) {
    write_file(path, text);
    return;
  }
  try {
    require_writable(target);
    PendingFile draft(target.parent_path());
    draft.write(text);
    draft.take_permissions_of(target);
    draft.publish(target, replaced);
  } catch (const IoError& failure) {
    throw cannot_write(path, failure.what());
  }
}

}  // namespace onnxlint::cli
