#pragma once

// What the files of this folder share.

// clang-format off
#include <windows.h>
#include <aclapi.h>
#include <psapi.h>
// clang-format on
#undef near
#undef far

#include <memory>
#include <string>
#include <string_view>

#include "linter/platform/descriptor.h"

namespace onnxlint::win32 {

std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

/// In the words that the other systems have for it, if they have any.
std::string error_in_words(DWORD error);
/// Throws `IoError`, with the system's last error, unless it `succeeded`.
void require(BOOL succeeded);

HANDLE handle_of(Handle handle);
/// Both take what a system call returned, and throw `IoError` if that failed.
Descriptor descriptor_for(HANDLE handle);
std::shared_ptr<void> owned(HANDLE handle);

/// Other programs may go on reading, writing, renaming and deleting it.
HANDLE open_file(const std::string& path, DWORD access, DWORD disposition, DWORD flags = 0);
BY_HANDLE_FILE_INFORMATION information_on(HANDLE file);
/// For names that nothing else has.
std::string random_digits();
/// The event through which a worker is told that its time is up.
std::wstring time_event_name(DWORD process);

}  // namespace onnxlint::win32
