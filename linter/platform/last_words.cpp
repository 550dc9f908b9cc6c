#include "linter/platform/last_words.h"

#include <cstdlib>
#include <exception>
#include <new>

#include "linter/platform/faults.h"

namespace onnxlint {
namespace {

// All that the signal handler knows.
LastWords* record = nullptr;
const Progress* watched = nullptr;

template <std::size_t Size>
void copy_text(const char* text, std::array<char, Size>& into) {
  for (std::size_t i = 0; i + 1 < Size && text[i] != '\0'; ++i) into[i] = text[i];
}

}  // namespace

void LastWords::note(CauseOfDeath first_cause, const Progress& progress) {
  if (cause != CauseOfDeath::unknown) return;
  cause = first_cause;
  node_id = progress.node_id;
  node_offset = progress.node_offset;
  copy_text(progress.activity.load(), activity);
}

void LastWords::note_exception(const Progress& progress) {
  try {
    if (const std::exception_ptr current = std::current_exception()) std::rethrow_exception(current);
  } catch (const std::bad_alloc&) {
    note(CauseOfDeath::memory_limit, progress);
  } catch (const std::exception& error) {
    copy_text(error.what(), exception);
  } catch (...) {
    copy_text("not a `std::exception`", exception);
  }
  note(CauseOfDeath::exception, progress);
}

Death LastWords::read() const {
  LastWords words = *this;
  words.exception.back() = words.activity.back() = '\0';  // The worker's memory may have been overrun.
  return {cause, signal, words.exception.data(), words.activity.data(), node_id, node_offset};
}

void die(CauseOfDeath cause, int signal) {
  if (signal != 0) record->signal = signal;
  record->note(cause, *watched);
  end_at_once();
}

void record_death_in(LastWords& words, const Progress& progress) {
  record = &words;
  watched = &progress;
  catch_faults();
  // Dying at once, rather than by `bad_alloc`, means that no `catch` can pass off the failure as an unknown fact.
  std::set_new_handler([] { die(CauseOfDeath::memory_limit); });
  std::set_terminate(die_of_exception);
  // A plugin may call `exit`. The parent learns the code by itself.
  std::atexit([] { record->note(CauseOfDeath::exit, *watched); });
}

void die_of_exception() {
  record->note_exception(*watched);
  end_at_once();
}

}  // namespace onnxlint
