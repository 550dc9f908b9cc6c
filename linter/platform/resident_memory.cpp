#include "linter/platform/resident_memory.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <string>

namespace onnxlint::plugins {

std::uint64_t peak_mebibytes(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  constexpr std::string_view key = "VmHWM:";
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(key)) return std::stoull(line.substr(key.size())) >> 10U;
  }
  return 0;
}

std::uint64_t peak_mebibytes_in_group(pid_t group) {
  std::uint64_t largest = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator at("/proc", error), end; !error && at != end; at.increment(error)) {
    const std::string name = at->path().filename();
    pid_t process = 0;
    std::from_chars(name.data(), name.data() + name.size(), process);
    if (process > 0 && getpgid(process) == group) largest = std::max(largest, peak_mebibytes(process));
  }
  return largest;
}

}  // namespace onnxlint::plugins
