#pragma once

// A job is data: the name of its kind, and a request. So a worker needs nothing of its parent's memory.

#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "linter/platform/last_words.h"
#include "linter/workers/packing.h"
#include "linter/workers/run_setup.h"

namespace onnxlint {

struct RunProgress {
  std::size_t files = 0;  ///< Those that are done.
  /// Of the weights of the files that are being checked.
  std::uint64_t bytes_read = 0;
  std::uint64_t bytes_to_read = 0;
};

/// How the caller follows its jobs.
struct Watch {
  std::stop_token stop;                                 ///< Ends them all, with `Cancelled`.
  std::function<void(const RunProgress&)> on_progress;  ///< After each job and, with workers, several times a second.
  Stopwatch* stopwatch = nullptr;                       ///< If it is running, it takes in what the jobs measure.
};

/// What a job has to work with, besides its request.
struct Task {
  const RunSetup& run;
  Progress& progress;
};

struct Order {
  std::string request;
  Limits limits;
  Handle file = no_handle;  ///< The open file that the request names, if any.
};

/// Each is a constant, and must be in the list that `serve_if_worker` looks in.
class JobKind {
 public:
  constexpr explicit JobKind(std::string_view name) : name_(name) {}

  [[nodiscard]] std::string_view name() const { return name_; }
  /// In the worker.
  [[nodiscard]] virtual std::string answer(std::string_view request, const Task& task) const = 0;

 protected:
  ~JobKind() = default;

 private:
  std::string_view name_;
};

/// Does the jobs as `run.workers` says, replacing workers that die. Gives, in the order of the jobs, what each returned
/// or how it died. Throws `Cancelled`, `Interrupted`, or `std::runtime_error` if no process can be started.
std::vector<std::variant<std::string, Death>> run_jobs(const JobKind& kind, std::span<const Order> orders,
                                                       const RunSetup& run, const Watch& watch = {});

/// A kind of job that calls a function.
template <class Request, class Result>
class Job final : public JobKind {
 public:
  using Function = Result (*)(const Request&, const Task&);
  using Outcome = std::variant<Result, Death>;

  constexpr Job(std::string_view job_name, Function function) : JobKind(job_name), function_(function) {}

  static Order order(const Request& request, const Limits& limits, Handle file = no_handle) {
    return {packing::pack(request), limits, file};
  }

  /// As `run_jobs`.
  [[nodiscard]] std::vector<Outcome> run(std::span<const Order> orders, const RunSetup& setup,
                                         const Watch& watch = {}) const {
    std::vector<Outcome> outcomes;
    for (const auto& each : run_jobs(*this, orders, setup, watch)) {
      const auto* const bytes = std::get_if<std::string>(&each);
      outcomes.push_back(bytes ? Outcome(packing::unpack<Result>(*bytes)) : Outcome(std::get<Death>(each)));
    }
    return outcomes;
  }

  [[nodiscard]] std::string answer(std::string_view request, const Task& task) const override {
    return packing::pack(function_(packing::unpack<Request>(request), task));
  }

 private:
  Function function_;
};

}  // namespace onnxlint
