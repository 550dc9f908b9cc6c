#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "linter/finding/finding.h"
#include "linter/load/load.h"
#include "linter/project/input.h"
#include "linter/workers/job.h"

namespace onnxlint {

struct ReadFailure {
  std::string message;  ///< Complete, with the path.
};

/// The worker died.
struct Stopped {
  Death death;
  Limits limits;
  std::string node;  ///< The node that it was at, as a phrase; may be empty.
  Location location;
};

/// Why a job on a model has no result.
using Unchecked = std::variant<Unreadable, ReadFailure, Stopped>;

template <class Result>
struct ModelOutcome {
  std::optional<Result> result;
  Unchecked failure;  ///< Only if there is no result.

  /// Null unless the worker died.
  [[nodiscard]] const Stopped* stopped() const { return std::get_if<Stopped>(&failure); }
};

/// What a job on a model has to work with.
struct Subject {
  Model& model;
  const Input& input;
  const RunSetup& run;
};

/// In the worker: loads the input and calls `work`. Returns why not, if it was no model or could not be read.
Unchecked with_model(const Input& input, const Task& task, const std::function<void(const Subject&)>& work);

/// Finds out at which node the job of `order` died.
Stopped examine(Death death, const Order& order, const RunSetup& run, const Watch& watch);

/// A kind of job that loads an input and calls a function on the model.
template <class Request, class Result>
class ModelJob final : public JobKind {
 public:
  using Function = Result (*)(const Subject&, const Request&);
  using Outcome = ModelOutcome<Result>;

  constexpr ModelJob(std::string_view job_name, Function function) : JobKind(job_name), function_(function) {}

  static Order order(const Input& input, const Request& request, const Limits& limits) {
    return {packing::pack(input) + packing::pack(request), limits, input.spool.get()};
  }

  /// Throws as `run_jobs` does.
  [[nodiscard]] std::vector<Outcome> run(std::span<const Order> orders, const RunSetup& setup,
                                         const Watch& watch = {}) const {
    std::vector<Outcome> outcomes;
    for (auto& each : run_jobs(*this, orders, setup, watch)) {
      if (auto* const death = std::get_if<Death>(&each)) {
        outcomes.push_back({.failure = examine(std::move(*death), orders[outcomes.size()], setup, watch)});
      } else {
        const std::string bytes = std::get<std::string>(std::move(each));  // Frees them as we go.
        outcomes.push_back(packing::unpack<Outcome>(bytes));
      }
    }
    return outcomes;
  }

  /// The same request for each input, under the limits of its plan.
  [[nodiscard]] std::vector<Outcome> run_on(std::span<const Input> inputs, const RunSetup& setup,
                                            const Request& request = {}) const {
    std::vector<Order> orders;
    for (const Input& input : inputs) orders.push_back(order(input, request, setup.plan(input.absolute_path).limits));
    return run(orders, setup);
  }

  [[nodiscard]] std::string answer(std::string_view bytes, const Task& task) const override {
    const auto input = packing::take<Input>(bytes);
    const auto request = packing::take<Request>(bytes);
    Outcome outcome;
    outcome.failure =
        with_model(input, task, [&](const Subject& subject) { outcome.result = function_(subject, request); });
    return packing::pack(outcome);
  }

 private:
  Function function_;
};

/// The request of a job that needs only the model.
using NoRequest = std::monostate;

/// Names the node at which another job died.
extern const ModelJob<Stopped, Stopped> last_node_job;

}  // namespace onnxlint
