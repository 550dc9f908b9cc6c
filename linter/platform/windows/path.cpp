#include "linter/platform/path.h"

#include <algorithm>
#include <cctype>

#include "linter/platform/windows/win32.h"

namespace onnxlint::fs {
namespace {

constexpr std::size_t longest_plain_path = MAX_PATH - 20;  // A folder must leave room for a short name.

std::wstring full_name(const std::wstring& name) {
  std::wstring full(GetFullPathNameW(name.c_str(), 0, nullptr, nullptr), L'\0');
  full.resize(GetFullPathNameW(name.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
  return full;
}

}  // namespace

path::path(std::string text) : text_(std::move(text)) {
  std::ranges::replace(text_, '\\', '/');
  if (text_.starts_with("//?/UNC/")) text_.erase(2, 6);
  if (text_.starts_with("//?/") && text_.find(':') == 5) text_.erase(0, 4);
  // Editors give the drive in lower case.
  if (text_.find(":/") == 1) text_.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text_.front())));
}

path::path(const std::filesystem::path& wide) : path(win32::narrow(wide.native())) {}

std::filesystem::path path::wide() const { return win32::widen(text_); }

std::filesystem::path path::for_system() const {
  std::filesystem::path plain = wide().make_preferred();
  return full_name(plain.native()).size() < longest_plain_path ? plain : extended();
}

std::filesystem::path path::extended() const {
  const std::wstring full = full_name(wide().native());
  if (full.empty() || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

path::iterator path::begin() const {
  std::vector<path> parts;
  for (const std::filesystem::path& part : wide()) parts.emplace_back(part);
  return iterator(std::move(parts));
}

path::iterator path::end() const { return {}; }

path current_path(std::error_code& error) {
  const path named(std::filesystem::current_path(error));
  std::error_code has_no_final_name;  // As on some virtual drives.
  const path real = canonical(named, has_no_final_name);
  return has_no_final_name ? named : real;
}

path current_path() {
  std::error_code error;
  path folder = current_path(error);
  return error ? throw filesystem_error("cannot find the working directory", error) : folder;
}

// Each drive has a working directory of its own.
path absolute(const path& file, std::error_code& error) {
  if (!file.has_root_name()) return current_path(error) / file;
  error.clear();
  return file.is_absolute() ? file : path(file.extended());
}

path absolute(const path& file) {
  std::error_code ignored;
  return file.has_root_name() ? absolute(file, ignored) : current_path() / file;
}

path proximate(const path& file, const path& base, std::error_code& error) {
  return weakly_canonical(absolute(file), error).lexically_proximate(weakly_canonical(absolute(base), error));
}

path proximate(const path& file, const path& base) {
  return weakly_canonical(absolute(file)).lexically_proximate(weakly_canonical(absolute(base)));
}

path proximate(const path& file, std::error_code& error) { return proximate(file, current_path(), error); }

bool directory_entry::is_symlink(std::error_code& error) const {
  error.clear();
  WIN32_FIND_DATAW found{};
  const HANDLE search = FindFirstFileW(path_.extended().c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return fs::is_symlink(path_, error);
  FindClose(search);
  return (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(found.dwReserved0);
}

}  // namespace onnxlint::fs
