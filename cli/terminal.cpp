#include "cli/terminal.h"

#include <string>

#include "linter/platform/machine.h"
#include "linter/text/printable.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {

bool is_capable_terminal(Handle stream) { return is_terminal(stream) && environment_variable("TERM") != "dumb"; }

bool wants_colour(ColourChoice choice, bool on_terminal) {
  if (choice != ColourChoice::automatic) return choice == ColourChoice::always;
  return on_terminal && !environment_variable("NO_COLOR");
}

void print(std::string_view text) {
  try {
    write_all(standard_output, text);
  } catch (const IoError& error) {
    throw UserError(std::string("cannot write to standard output: ") + error.what());
  }
}

void print_error(std::string_view message) {
  try_write(standard_error, "onnxlint: error: " + printable(message) + "\n");
}

}  // namespace onnxlint::cli
