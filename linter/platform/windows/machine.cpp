#include "linter/platform/machine.h"

#include "linter/platform/windows/win32.h"

// The C library's own splitting of the command line. The last argument is a block of options.
extern "C" int __wgetmainargs(int* count, wchar_t*** arguments, wchar_t*** environment, int expands, int* options);

namespace onnxlint {

// The shells leave `*.onnx` for the program to expand.
std::vector<std::string> program_arguments(int /*count*/, char** /*in_code_page*/) {
  int count = 0;
  int options = 0;
  wchar_t** wide = nullptr;
  wchar_t** environment = nullptr;
  __wgetmainargs(&count, &wide, &environment, 1, &options);
  std::vector<std::string> arguments;
  for (int index = 1; index < count; ++index) arguments.push_back(win32::narrow(wide[index]));
  return arguments;
}

std::optional<std::string> environment_variable(const char* name) {
  const std::wstring wide_name = win32::widen(name);
  std::wstring value(GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0), L'\0');
  value.resize(GetEnvironmentVariableW(wide_name.c_str(), value.data(), static_cast<DWORD>(value.size())));
  return value.empty() ? std::nullopt : std::optional(win32::narrow(value));
}

std::chrono::nanoseconds processor_time() {
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
  const auto ticks = [](FILETIME time) { return std::int64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime; };
  return std::chrono::nanoseconds((ticks(kernel) + ticks(user)) * 100);
}

}  // namespace onnxlint
