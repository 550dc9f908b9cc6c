#include "linter/platform/pending_file.h"

#include <fmt/format.h>

#include <array>

#include "linter/platform/path.h"
#include "linter/platform/windows/win32.h"

namespace onnxlint {
namespace {

constexpr const char* mark_stream = ":onnxlint.written";

FileVersion version_of(HANDLE file) {
  constexpr std::int64_t ticks_per_second = 10'000'000;
  const BY_HANDLE_FILE_INFORMATION is = win32::information_on(file);
  const auto joined = [](DWORD high, DWORD low) { return static_cast<std::int64_t>(std::uint64_t{high} << 32U | low); };
  const std::int64_t ticks = joined(is.ftLastWriteTime.dwHighDateTime, is.ftLastWriteTime.dwLowDateTime);
  return {is.dwVolumeSerialNumber, static_cast<std::uint64_t>(joined(is.nFileIndexHigh, is.nFileIndexLow)),
          joined(is.nFileSizeHigh, is.nFileSizeLow), ticks / ticks_per_second, ticks % ticks_per_second * 100};
}

// A doomed file goes with its last handle, even if the process is killed.
BOOL set_doomed(HANDLE file, bool is_doomed) {
  FILE_DISPOSITION_INFO disposition{is_doomed};
  return SetFileInformationByHandle(file, FileDispositionInfo, &disposition, sizeof disposition);
}

// Replacing is atomic, and works although the old file is open for reading.
BOOL move_to(HANDLE file, const std::string& path, bool replaces) {
  struct Renaming {
    DWORD flags;
    HANDLE folder;
    DWORD name_bytes;
    std::array<wchar_t, 32768> name;
  };
  constexpr DWORD replace_as_posix_does = 3;
  constexpr auto rename_with_flags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  const std::wstring name = fs::path(path).extended().native();
  const auto request = std::make_unique<Renaming>();
  request->flags = replaces ? replace_as_posix_does : 0;
  request->name_bytes = static_cast<DWORD>(name.copy(request->name.data(), request->name.size() - 1) * sizeof(wchar_t));
  return SetFileInformationByHandle(file, replaces ? rename_with_flags : FileRenameInfo, request.get(),
                                    sizeof(Renaming));
}

// Virus scanners and indexers hold a fresh file for a moment.
std::shared_ptr<void> seize(const std::string& path) {
  for (int tries = 0;; ++tries) {
    const HANDLE file = CreateFileW(fs::path(path).for_system().c_str(), DELETE | FILE_READ_ATTRIBUTES,
                                    FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING, 0, nullptr);
    if (file != INVALID_HANDLE_VALUE || GetLastError() != ERROR_SHARING_VIOLATION || tries == 20) {
      return win32::owned(file);
    }
    Sleep(50);
  }
}

// FAT has no rights to copy, so a refusal is no error.
void copy_rights(const std::string& from, HANDLE to) {
  PACL rights = nullptr;
  PSECURITY_DESCRIPTOR whole = nullptr;
  if (GetNamedSecurityInfoW(fs::path(from).for_system().c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr,
                            nullptr, &rights, nullptr, &whole) != ERROR_SUCCESS) {
    return;
  }
  SetKernelObjectSecurity(to, DACL_SECURITY_INFORMATION, whole);
  LocalFree(whole);
}

}  // namespace

FileVersion FileVersion::of(const std::string& path) {
  for (const DWORD flags : {0, FILE_FLAG_OPEN_REPARSE_POINT}) {
    const HANDLE file = win32::open_file(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE) continue;
    const auto owner = win32::owned(file);
    return GetFileType(file) == FILE_TYPE_DISK ? version_of(file) : FileVersion();
  }
  return {};
}

void write_mark(const std::string& path, std::string_view mark) {
  const HANDLE stream = win32::open_file(path + mark_stream, GENERIC_WRITE, CREATE_ALWAYS);
  if (stream == INVALID_HANDLE_VALUE) return;
  const Descriptor owner = win32::descriptor_for(stream);
  constexpr FILETIME unchanged{MAXDWORD, MAXDWORD};
  SetFileTime(stream, nullptr, nullptr, &unchanged);
  DWORD written = 0;
  WriteFile(stream, mark.data(), static_cast<DWORD>(mark.size()), &written, nullptr);
}

std::string read_mark(const std::string& path) {
  const HANDLE stream = win32::open_file(path + mark_stream, GENERIC_READ, OPEN_EXISTING);
  std::string mark;
  if (stream != INVALID_HANDLE_VALUE) receive_some(win32::descriptor_for(stream).get(), mark);
  return mark;
}

PendingFile::PendingFile(std::string folder) : folder_(std::move(folder)) {
  file_ = win32::descriptor_for(
      win32::open_file(temporary_name(), GENERIC_READ | GENERIC_WRITE | DELETE | WRITE_DAC, CREATE_NEW));
  win32::require(set_doomed(win32::handle_of(file_.get()), true));
}

PendingFile::~PendingFile() = default;

// Reading through a duplicate moves the place at which this handle writes.
void PendingFile::append(std::string_view bytes) {
  win32::require(SetFilePointerEx(win32::handle_of(file_.get()), {}, nullptr, FILE_END));
  write_all(file_.get(), bytes);
}

void PendingFile::take_permissions_of(const std::string& path) const {
  copy_rights(path, win32::handle_of(file_.get()));
}

void PendingFile::keep_as_private_as(const std::string& path) const { take_permissions_of(path); }

FileVersion PendingFile::version() const { return version_of(win32::handle_of(file_.get())); }

void PendingFile::sync() {
  flush();
  win32::require(FlushFileBuffers(win32::handle_of(file_.get())));
}

void PendingFile::publish(const std::string& path, const FileVersion& replaced) {
  sync();
  if (FileVersion::of(path) != replaced) throw FileChanged(path);
  // While the old file is held so, nobody can write to it.
  const std::shared_ptr<void> old = replaced == FileVersion() ? nullptr : seize(path);
  if (old && version_of(old.get()) != replaced) throw FileChanged(path);
  if (old && (win32::information_on(old.get()).dwFileAttributes & FILE_ATTRIBUTE_READONLY) != 0) {
    throw IoError(win32::error_in_words(ERROR_ACCESS_DENIED));
  }

  const HANDLE own = win32::handle_of(file_.get());
  win32::require(set_doomed(own, false));
  if (move_to(own, path, old != nullptr)) return;
  DWORD error = GetLastError();
  // FAT and some network drives cannot replace an open file, so there the old one steps aside first.
  if (const std::string aside = temporary_name(); old && move_to(old.get(), aside, false)) {
    if (move_to(own, path, false)) {
      set_doomed(old.get(), true);
      return;
    }
    error = GetLastError();
    if (!move_to(old.get(), path, false)) {
      set_doomed(own, true);
      throw IoError(fmt::format("another program wrote `{}` meanwhile, and the old file is now `{}`", path, aside));
    }
  }
  set_doomed(own, true);
  if (error == ERROR_ALREADY_EXISTS || error == ERROR_FILE_EXISTS) throw FileChanged(path);
  throw IoError(win32::error_in_words(error));
}

}  // namespace onnxlint
