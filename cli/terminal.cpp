#include "cli/terminal.h"

#include <cstdio>
#include <cstdlib>
#include <string>

#include "linter/text/printable.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {
namespace {

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value ? value : "";
}

}  // namespace

bool is_capable_terminal(Handle stream) { return is_terminal(stream) && variable("TERM") != "dumb"; }

bool wants_colour(ColourChoice choice, bool on_terminal) {
  if (choice != ColourChoice::automatic) return choice == ColourChoice::always;
  return on_terminal && variable("NO_COLOR").empty();
}

void print(std::string_view text) {
  try {
    write_all(standard_output, text);
  } catch (const IoError& error) {
    throw UserError(std::string("cannot write to standard output: ") + error.what());
  }
}

void print_error(std::string_view message) {
  std::fputs(("onnxlint: error: " + printable(message) + "\n").c_str(), stderr);
}

}  // namespace onnxlint::cli
