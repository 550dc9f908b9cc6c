#pragma once

// What a worker does, however it was started. It gets a `Greeting`, and then answers each `Assignment` with a `Reply`.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "linter/platform/worker_process.h"
#include "linter/workers/job.h"

namespace onnxlint {

struct Greeting {
  std::string recipe;
  std::uint64_t mebibytes = 0;
  unsigned threads = 1;
};

struct Assignment {
  std::string kind;
  std::string request;
  bool is_timed = false;
};

struct Reply {
  std::string result;
  std::vector<Timing> timings;
};

Reply do_job(const JobKind& kind, const Assignment& assignment, const Task& task);

/// `set_up` gives the set-up that a recipe stands for. Ends the process when the parent has no more to ask.
[[noreturn]] void serve(WorkerLink& link, std::span<const JobKind* const> kinds,
                        const std::function<const RunSetup&(std::string_view recipe)>& set_up);

}  // namespace onnxlint
