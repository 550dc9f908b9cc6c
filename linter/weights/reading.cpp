#include "linter/weights/reading.h"

#include <algorithm>
#include <exception>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

#include "linter/structure/data_files.h"

namespace onnxlint {
namespace {

// Less is read sooner than a thread pays for itself.
constexpr std::uint64_t bytes_per_thread = 8 << 20;
// Enough to saturate memory, let alone a disk.
constexpr unsigned most_threads = 8;

}  // namespace

void allow_reading(Analyses& analyses) {
  // A suspected duplicate is read again, and an integer may take an eighth of its size in the file.
  constexpr std::uint64_t passes = 8;
  std::uint64_t size = analyses.model().bytes->size();
  std::set<std::string_view> paths;
  for (const DataFile& data : analyses.get<DataFiles>().all()) {
    if (paths.insert(data.file.path).second) size += data.file.size;
  }
  analyses.model().progress->reading->allowance = passes * size;
}

void read_in_parallel(const Model& model, std::size_t count, std::uint64_t bytes,
                      const std::function<void(std::size_t, TensorStream&)>& work) {
  model.progress->reading->total += bytes;
  std::atomic<std::size_t> next = 0;
  std::atomic_flag has_failed;
  std::exception_ptr failure;
  const auto serve = [&](const std::shared_ptr<ByteSource>& source) {
    try {
      TensorStream stream(source);
      for (std::size_t index = next++; index < count; index = next++) work(index, stream);
    } catch (...) {
      next = count;
      if (!has_failed.test_and_set()) failure = std::current_exception();
    }
  };

  std::vector<std::jthread> helpers;
  const auto threads =
      std::min<std::uint64_t>({bytes / bytes_per_thread, count, model.progress->threads, most_threads});
  try {
    while (helpers.size() + 1 < threads) helpers.emplace_back(serve, ByteSource::for_other_thread(model.bytes));
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same work.
  }
  serve(model.bytes);
  helpers.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace onnxlint
