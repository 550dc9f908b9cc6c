#include "linter/run/model_jobs.h"

#include <algorithm>

#include "linter/engine/locate.h"
#include "linter/model/wording.h"
#include "linter/progress/progress.h"
#include "linter/progress/stopwatch.h"
#include "linter/run/packing.h"

namespace onnxlint {

// Where `packing` looks for it.
static auto fields(Timing& timing) {  // NOLINT(misc-use-anonymous-namespace)
  auto& [kind, name, time] = timing;
  return std::tie(kind, name, time);
}

namespace {

// The last byte of a worker's result says what the others are.
constexpr char job_result = 'j';
constexpr char not_a_model = 'u';
constexpr char io_failure = 'i';

std::string load_and_do(const Input& input, std::size_t index, const ModelJob& job) {
  progress.begin("reading the file");
  Loaded loaded;  // Outlives the handlers, since `progress` points into it.
  std::string result;
  try {
    if (!input.absence.empty()) throw IoError(input.absence);
    const bool is_stream = input.spool.is_open();
    loaded = load_model(is_stream ? ByteSource::duplicate(input.spool.get()) : ByteSource::open(input.path));
    if (auto* const unreadable = std::get_if<Unreadable>(&loaded)) {
      return packing::pack(std::move(*unreadable)) + not_a_model;
    }
    Model& model = *std::get<std::unique_ptr<Model>>(loaded);
    model.data_folder = input.data_folder;
    if (!is_stream) model.file_path = input.path;
    progress.begin("preparing the analysis");
    result = job(model, index) + job_result;
    stopwatch.switch_to(Timing::Kind::step, "freeing the model");
  } catch (const IoError& error) {
    result = cannot_read(input.path, error.what()) + io_failure;
  } catch (...) {
    die_of_exception();
  }
  progress.begin("reporting");
  return result;
}

using TimedResult = std::pair<std::string, std::vector<Timing>>;

std::string do_in_worker(const Input& input, std::size_t index, const ModelJob& job) {
  if (!stopwatch.is_running()) return load_and_do(input, index, job);
  stopwatch.start({.kind = Timing::Kind::step, .name = "loading"});
  std::string result = load_and_do(input, index, job);
  return packing::pack(TimedResult(std::move(result), stopwatch.read()));
}

ModelOutcome interpret(JobResult result, const Limits& limits) {
  if (auto* const death = std::get_if<Death>(&result)) return Stopped{.death = std::move(*death), .limits = limits};
  std::string bytes = std::get<std::string>(std::move(result));
  if (stopwatch.is_running()) {
    TimedResult timed = packing::unpack<TimedResult>(bytes);
    bytes = std::move(timed.first);
    stopwatch.add(timed.second);
  }
  const char kind = bytes.back();
  bytes.pop_back();
  if (kind == not_a_model) return packing::unpack<Unreadable>(bytes);
  if (kind == io_failure) return ReadFailure{std::move(bytes)};
  return bytes;
}

using NodeDescription = std::pair<std::string, Location>;

NodeDescription describe_node(const Model& model, const Death& death) {
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) {
      if (node.id == death.node_id && node.place.offset == death.node_offset) {
        return {in_words(node), locate(model, node)};
      }
    }
  }
  return {};
}

// A dying process cannot safely do more than note a node's number. A fresh one loads the model again to name it.
void name_last_nodes(std::span<const Input> inputs, std::vector<ModelOutcome>& outcomes, unsigned workers) {
  std::vector<std::pair<const Input*, Stopped*>> wanted;
  std::vector<Limits> limits;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    auto* const stopped = std::get_if<Stopped>(&outcomes[index]);
    if (!stopped || stopped->death.node_offset == 0) continue;
    wanted.emplace_back(&inputs[index], stopped);
    // Loading may only just have fitted the first time.
    limits.push_back(
        {stopped->limits.seconds > 0 ? stopped->limits.seconds + Limits().seconds : 0, stopped->limits.mebibytes * 2});
  }
  const ModelJob describe = [&](const Model& model, std::size_t index) {
    return packing::pack(describe_node(model, wanted[index].second->death));
  };
  const Work work = [&](std::size_t index) { return do_in_worker(*wanted[index].first, index, describe); };
  std::vector<JobResult> results = run_in_workers(limits, work, {.workers = workers});
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const ModelOutcome outcome = interpret(std::move(results[index]), limits[index]);
    if (const auto* const bytes = std::get_if<std::string>(&outcome)) {
      Stopped& stopped = *wanted[index].second;
      std::tie(stopped.node, stopped.location) = packing::unpack<NodeDescription>(*bytes);
    }
  }
}

}  // namespace

std::vector<ModelOutcome> run_on_models(std::span<const Input> inputs, std::span<const FilePlan> plans,
                                        const ModelJob& job, const PoolOptions& options) {
  std::vector<Limits> limits;
  for (const FilePlan& plan : plans) limits.push_back(plan.limits);
  const Work work = [&](std::size_t index) { return do_in_worker(inputs[index], index, job); };
  std::vector<ModelOutcome> outcomes;
  outcomes.reserve(inputs.size());
  for (JobResult& result : run_in_workers(limits, work, options)) {
    outcomes.push_back(interpret(std::move(result), limits[outcomes.size()]));
  }
  name_last_nodes(inputs, outcomes, options.workers);
  return outcomes;
}

}  // namespace onnxlint
