#include "cli/commands.h"
#include "cli/jobs.h"
#include "cli/terminal.h"
#include "linter/library/linter.h"
#include "linter/platform/interruption.h"
#include "linter/platform/machine.h"
#include "linter/platform/process.h"
#include "server/server.h"

namespace onnxlint::cli {
namespace {

ExitCode run_program(int argc, char** argv) {
  try {
    reserve_standard_streams();
    const Words arguments = program_arguments(argc, argv);
    std::vector<const JobKind*> jobs = own_jobs();
    std::ranges::copy(server::job_kinds(), std::back_inserter(jobs));
    Linter::serve_if_worker(arguments, std::move(jobs));
    return run_command(arguments);
  } catch (const Interrupted& interrupted) {
    interrupted.end_process();
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return ExitCode::trouble;
}

}  // namespace
}  // namespace onnxlint::cli

int main(int argc, char** argv) { onnxlint::exit_quickly(static_cast<int>(onnxlint::cli::run_program(argc, argv))); }
