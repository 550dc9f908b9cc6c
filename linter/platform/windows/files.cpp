#include "linter/platform/files.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>

#include "linter/platform/machine.h"
#include "linter/platform/path.h"
#include "linter/platform/windows/win32.h"

namespace onnxlint {
namespace {

FileId id_of(HANDLE file) {
  const BY_HANDLE_FILE_INFORMATION is = win32::information_on(file);
  return {is.dwVolumeSerialNumber, std::uint64_t{is.nFileIndexHigh} << 32U | is.nFileIndexLow};
}

bool is_on_disk(Handle handle) { return GetFileType(win32::handle_of(handle)) == FILE_TYPE_DISK; }

std::string temporary_name() { return temporary_folder() + "/onnxlint-" + win32::random_digits(); }

// In any folder, and with any extension.
bool names_device(std::string_view name) {
  static constexpr auto devices = std::to_array<std::string_view>({"aux", "con", "conin$", "conout$", "nul", "prn"});
  static constexpr auto ports =
      std::to_array<std::string_view>({"1", "2", "3", "4", "5", "6", "7", "8", "9", "\u00b9", "\u00b2", "\u00b3"});
  const std::string stem = absl::AsciiStrToLower(absl::StripTrailingAsciiWhitespace(name.substr(0, name.find('.'))));
  const bool is_port =
      (stem.starts_with("com") || stem.starts_with("lpt")) && std::ranges::count(ports, stem.substr(3));
  return is_port || std::ranges::count(devices, stem) > 0;
}

}  // namespace

FileId file_id(const std::string& path) {
  return id_of(win32::owned(win32::open_file(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS)).get());
}

FileId file_id(Handle handle) { return id_of(win32::handle_of(handle)); }

Descriptor open_without_waiting(const std::string& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) throw IoError("Not a regular file");
  return {path, Access::read};
}

std::optional<std::uint64_t> regular_size(Handle handle) {
  LARGE_INTEGER size{};
  if (!is_on_disk(handle) || !GetFileSizeEx(win32::handle_of(handle), &size)) return std::nullopt;
  return size.QuadPart;
}

bool names_descriptor(std::string_view path) { return fs::path(path).native().starts_with("//./pipe/"); }

std::string_view special_meaning(std::string_view relative_path) {
  if (relative_path.find(':') != std::string_view::npos) return "names a drive or an alternate stream";
  const std::vector<std::string_view> names = absl::StrSplit(relative_path, absl::ByAnyChar("/\\"));
  return std::ranges::any_of(names, names_device) ? "names a device" : "";
}

bool is_unread_file(Handle handle) {
  LARGE_INTEGER place{};
  return is_on_disk(handle) && SetFilePointerEx(win32::handle_of(handle), {}, &place, FILE_CURRENT) &&
         place.QuadPart == 0;
}

void require_writable(const std::string& path) { win32::owned(win32::open_file(path, FILE_WRITE_DATA, OPEN_EXISTING)); }

void set_read_only(const std::string& path, bool is_read_only) {
  SetFileAttributesW(fs::path(path).for_system().c_str(),
                     is_read_only ? FILE_ATTRIBUTE_READONLY : FILE_ATTRIBUTE_NORMAL);
}

void enter_folder(const std::string& path) {
  win32::require(SetCurrentDirectoryW(fs::path(path).for_system().c_str()));
}

std::string temporary_folder() {
  std::wstring usual(MAX_PATH + 1, L'\0');
  usual.resize(GetTempPathW(static_cast<DWORD>(usual.size()), usual.data()));
  return environment_variable("TMPDIR").value_or(fs::path(win32::narrow(usual)).parent_path());
}

std::string make_temporary_folder() {
  const fs::path name = temporary_name();
  win32::require(CreateDirectoryW(name.for_system().c_str(), nullptr));
  return name;
}

Descriptor make_temporary_file() {
  return win32::descriptor_for(win32::open_file(temporary_name(), GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                                FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE));
}

// The system keeps a temporary file in memory while it has room.
Descriptor make_memory_file(std::string_view bytes) {
  Descriptor file = make_temporary_file();
  write_all(file.get(), bytes);
  return file;
}

std::string own_program() {
  std::wstring name(32768, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  std::error_code error;
  const fs::path real = fs::canonical(win32::narrow(name), error);
  return error ? win32::narrow(name) : real.native();
}

// The aliases of the Microsoft Store, such as its Python, cannot be opened as files.
bool is_program(const std::string& path) {
  const DWORD attributes = GetFileAttributesW(fs::path(path).for_system().c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0;
}

std::optional<std::string> find_program(const std::string& name) {
  const std::string file = absl::EndsWithIgnoreCase(name, ".exe") ? name : name + ".exe";
  for (const std::string_view entry :
       absl::StrSplit(environment_variable("PATH").value_or(""), absl::ByAnyChar(";\""))) {
    if (const fs::path folder = entry; folder.is_absolute() && is_program(folder / file)) return folder / file;
  }
  return std::nullopt;
}

}  // namespace onnxlint
