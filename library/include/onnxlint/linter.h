/* The C interface of onnxlint's library. <onnxlint/linter.hpp> wraps it for C++, and explains the options.
 *
 * Only C crosses it, so a program may use any compiler and any C++ library. Text is UTF-8 and ends in a zero. The
 * structs that the library returns grow only at their ends. */
#ifndef ONNXLINT_LINTER_H
#define ONNXLINT_LINTER_H

#include <stddef.h>

#ifndef ONNXLINT_LINTER_API
#define ONNXLINT_LINTER_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct onnxlint_linter onnxlint_linter;
typedef struct onnxlint_linter_stop onnxlint_linter_stop;

/* `config`, `fail-on`, `time-limit`, `memory-limit` and `format` take what the flags of those names take. `select`,
 * `ignore`, `target` and `plugin` take one item each time. `skip-weights` and `in-process` take no value. */
typedef struct {
  const char* name;
  const char* value;
} onnxlint_linter_option;

typedef struct {
  const char* const* items;
  size_t count;
} onnxlint_linter_texts;

/* Text that does not apply is empty. */
typedef struct {
  const char* rule;
  const char* category;
  int severity; /* 0 for a note, 1 for a warning, 2 for an error. */
  int fails;
  const char* message;
  onnxlint_linter_texts notes;
  const char* help;
  const char* graph;
  const char* node;
  const char* value;
  const char* fingerprint;
} onnxlint_linter_finding;

typedef struct {
  const char* error; /* Null unless the call failed. Then only `cancelled` may be set. */
  int cancelled;
  int passed;
  int complete;
  const onnxlint_linter_finding* const* findings;
  size_t finding_count;
  onnxlint_linter_texts not_checked;
  const char* text; /* The report in the linter's `format`. */
} onnxlint_linter_result;

/* Does not return if the program was started as a worker. */
ONNXLINT_LINTER_API void onnxlint_linter_serve_if_worker(int argc, char** argv);

/* Each of these three returns a result to free, or null if there is no memory for one. `stop` may be null. */
ONNXLINT_LINTER_API const onnxlint_linter_result* onnxlint_linter_open(const onnxlint_linter_option* options,
                                                                       size_t count, onnxlint_linter** linter);
ONNXLINT_LINTER_API const onnxlint_linter_result* onnxlint_linter_lint(const onnxlint_linter* linter, const char* path,
                                                                       const onnxlint_linter_stop* stop);
/* With a null `data_folder`, no external data is read. */
ONNXLINT_LINTER_API const onnxlint_linter_result* onnxlint_linter_lint_bytes(const onnxlint_linter* linter,
                                                                             const void* bytes, size_t size,
                                                                             const char* name, const char* data_folder,
                                                                             const onnxlint_linter_stop* stop);
ONNXLINT_LINTER_API void onnxlint_linter_free_result(const onnxlint_linter_result* result);
ONNXLINT_LINTER_API void onnxlint_linter_close(onnxlint_linter* linter);

/* Null if there is no memory. */
ONNXLINT_LINTER_API onnxlint_linter_stop* onnxlint_linter_make_stop(void);
/* From any thread. It cancels the calls that were given `stop`, and any later ones. */
ONNXLINT_LINTER_API void onnxlint_linter_request_stop(onnxlint_linter_stop* stop);
ONNXLINT_LINTER_API void onnxlint_linter_free_stop(onnxlint_linter_stop* stop);

#ifdef __cplusplus
}
#endif

#endif
