#include "linter/platform/windows/win32.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>

#include <random>
#include <system_error>

#include "linter/platform/path.h"

namespace onnxlint::win32 {

std::wstring widen(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string narrow(std::wstring_view text) {
  std::string bytes(text.size() * 3, '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), bytes.data(),
                                   static_cast<int>(bytes.size()), nullptr, nullptr));
  return bytes;
}

std::string error_in_words(DWORD error) {
  if (error == ERROR_SHARING_VIOLATION || error == ERROR_LOCK_VIOLATION) return "Another program has it open";
  const std::error_condition usual = std::system_category().default_error_condition(static_cast<int>(error));
  if (usual.category() == std::generic_category()) return usual.message();
  std::wstring text(512, L'\0');
  text.resize(FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0, text.data(),
                             static_cast<DWORD>(text.size()), nullptr));
  text.resize(text.find_last_not_of(L". \r\n") + 1);
  return text.empty() ? fmt::format("Windows error {}", error) : narrow(text);
}

void require(BOOL succeeded) {
  if (!succeeded) throw IoError(error_in_words(GetLastError()));
}

HANDLE handle_of(Handle handle) {
  return handle == no_handle ? INVALID_HANDLE_VALUE : reinterpret_cast<HANDLE>(_get_osfhandle(handle));
}

Descriptor descriptor_for(HANDLE handle) {
  require(handle != INVALID_HANDLE_VALUE);
  const int number = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_NOINHERIT);
  if (number < 0) CloseHandle(handle);
  return Descriptor(number);
}

std::shared_ptr<void> owned(HANDLE handle) {
  require(handle && handle != INVALID_HANDLE_VALUE);
  return {handle, CloseHandle};
}

HANDLE open_file(const std::string& path, DWORD access, DWORD disposition, DWORD flags) {
  return CreateFileW(fs::path(path).for_system().c_str(), access,
                     FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, disposition, flags, nullptr);
}

BY_HANDLE_FILE_INFORMATION information_on(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION information{};
  require(GetFileInformationByHandle(file, &information));
  return information;
}

std::string random_digits() {
  std::random_device chance;
  return fmt::format("{:08x}{:08x}", chance(), chance());
}

std::wstring time_event_name(DWORD process) { return widen(fmt::format("Local\\onnxlint-time-{}", process)); }

}  // namespace onnxlint::win32
