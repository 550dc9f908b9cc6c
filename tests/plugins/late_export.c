// Preloaded into onnxlint, it runs the shell command in EXPORT_AT_FSYNC or EXPORT_AT_RENAME just before the first such
// call, and the one in EXPORT_AT_NEXT_RENAME before the second, as an exporter with the worst timing would.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static void export_now(const char* variable) {
  const char* command = getenv(variable);
  unsetenv("LD_PRELOAD");
  if (command && system(command) != 0) abort();
}

int fsync(int descriptor) {
  static int calls = 0;
  if (++calls == 1) export_now("EXPORT_AT_FSYNC");
  return (int)syscall(SYS_fsync, descriptor);
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  static int calls = 0;
  if (++calls <= 2) export_now(calls == 1 ? "EXPORT_AT_RENAME" : "EXPORT_AT_NEXT_RENAME");
  return (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int rename(const char* from, const char* to) { return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0); }
