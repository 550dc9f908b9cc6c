#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "linter/platform/files.h"
#include "linter/platform/path.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {

ExitCode run_cmake_dir(CommandLine& line) {
  line.footer("Use it as in: cmake -B build -Donnxlint_DIR=\"$(onnxlint cmake-dir)\"");
  line.expect_none(line.parse());
  const fs::path prefix = fs::path(own_program()).parent_path().parent_path();
  const fs::path folder = prefix / "share" / "cmake" / "onnxlint";
  if (std::error_code ignored; !fs::is_regular_file(folder / "onnxlintConfig.cmake", ignored)) {
    throw UserError(fmt::format("there is no CMake package in `{}`; install the wheel, or unpack the whole archive",
                                folder.string()));
  }
  print(folder.string() + '\n');
  return ExitCode::clean;
}

}  // namespace onnxlint::cli
