#include <csignal>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "linter/platform/interruption.h"
#include "linter/platform/sanitizer.h"

namespace onnxlint::cli {
namespace {

ExitCode run_program(int argc, char** argv) {
  try {
    reserve_standard_streams();
    return run_command({argv + 1, argv + argc});
  } catch (const Interrupted& interrupted) {
    std::raise(interrupted.signal);  // A shell stops its loop only if the signal itself ended us.
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return ExitCode::trouble;
}

}  // namespace
}  // namespace onnxlint::cli

int main(int argc, char** argv) { onnxlint::exit_quickly(static_cast<int>(onnxlint::cli::run_program(argc, argv))); }
