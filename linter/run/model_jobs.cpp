#include "linter/run/model_jobs.h"

#include "linter/engine/locate.h"
#include "linter/engine/range_premises.h"
#include "linter/model/wording.h"
#include "linter/shapes/input_sizes.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

Stopped name_last_node(const Subject& subject, const Stopped& stopped) {
  for (const Graph* graph : subject.model.graphs) {
    for (const Node& node : graph->nodes) {
      if (node.id == stopped.death.node_id && node.place.offset == stopped.death.node_offset) {
        return {stopped.death, stopped.limits, in_words(node), locate(subject.model, node)};
      }
    }
  }
  return stopped;
}

}  // namespace

const ModelJob<Stopped, Stopped> last_node_job("last node", name_last_node);

Unchecked with_model(const Input& input, const Task& task, const std::function<void(const Subject&)>& work) try {
  Progress& progress = task.progress;
  progress.begin("reading the file");
  if (!input.absence.empty()) throw IoError(input.absence);
  const bool is_stream = input.spool.is_open();
  Loaded loaded = load_model(is_stream ? ByteSource::duplicate(input.spool.get()) : ByteSource::open(input.path));
  if (auto* const unreadable = std::get_if<Unreadable>(&loaded)) return std::move(*unreadable);
  Model& model = *std::get<std::unique_ptr<Model>>(loaded);
  model.data_folder = input.data_folder;
  if (!is_stream) model.file_path = input.path;
  attach(model, &task.run.domains, &progress);
  progress.begin("preparing the analysis");
  try {
    check_given_sizes(*model.graph, model.given_sizes = task.run.sizes);
  } catch (const UserError& error) {
    return ReadFailure{fmt::format("{}: {}", input.path, error.what())};
  }
  work({model, input, task.run});
  progress.stopwatch.switch_to(Timing::Kind::step, "freeing the model");
  progress.begin("reporting");
  return {};
} catch (const IoError& error) {
  return ReadFailure{cannot_read(input.path, error.what())};
} catch (const UnfitPremises& error) {
  return ReadFailure{fmt::format("{}: {}", input.path, error.what())};
}

// A dying process cannot safely do more than note a node's number. A fresh one loads the model again to name it.
Stopped examine(Death death, const Order& order, const RunSetup& run, const Watch& watch) {
  Stopped stopped{.death = std::move(death), .limits = order.limits};
  if (stopped.death.node_offset == 0) return stopped;
  // Loading may only just have fitted the first time.
  const Limits limits{order.limits.seconds > 0 ? order.limits.seconds + Limits().seconds : 0,
                      order.limits.mebibytes * 2};
  const auto input = packing::unpack<Input>(order.request);
  const auto named =
      run_jobs(last_node_job, std::array{decltype(last_node_job)::order(input, stopped, limits)}, run, {watch.stop});
  const auto* const bytes = std::get_if<std::string>(&named.front());
  return bytes ? packing::unpack<ModelOutcome<Stopped>>(*bytes).result.value_or(stopped) : stopped;
}

}  // namespace onnxlint
