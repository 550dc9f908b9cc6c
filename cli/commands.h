#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cli/command_line.h"

namespace onnxlint::cli {

enum class ExitCode : std::uint8_t { clean = 0, findings = 1, trouble = 2 };

// Each declares its options, parses them, and does its work. All throw `UserError`.

ExitCode run_check(CommandLine& line);
ExitCode run_audit(CommandLine& line);
ExitCode run_diff(CommandLine& line);
ExitCode run_baseline(CommandLine& line);
ExitCode run_targets(CommandLine& line);
ExitCode run_inspect(CommandLine& line);
ExitCode run_dump(CommandLine& line);
ExitCode run_view(CommandLine& line);
ExitCode run_precision(CommandLine& line);
ExitCode run_server(CommandLine& line);
ExitCode run_rules(CommandLine& line);
ExitCode run_explain(CommandLine& line);
ExitCode run_init(CommandLine& line);
ExitCode run_test(CommandLine& line);
ExitCode run_new_plugin(CommandLine& line);
ExitCode run_cmake_dir(CommandLine& line);
ExitCode run_schema(CommandLine& line);

/// `arguments` leaves out the program's name.
ExitCode run_command(Words arguments);

/// The command that `word` may be a slip for.
std::optional<std::string_view> nearest_command(std::string_view word);

}  // namespace onnxlint::cli
