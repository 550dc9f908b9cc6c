#include "linter/diff/snapshot.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "linter/analysis/printing.h"
#include "linter/axes/verdict.h"
#include "linter/cost/cost.h"
#include "linter/cost/parameters.h"
#include "linter/diff/literals.h"
#include "linter/engine/locate.h"
#include "linter/load/lfs_pointer.h"
#include "linter/model/wording.h"
#include "linter/origin/source_map.h"
#include "linter/shapes/inference.h"
#include "linter/structure/call_graph.h"
#include "linter/structure/data_files.h"
#include "linter/text/secrets.h"
#include "linter/weights/weights.h"

namespace onnxlint {
namespace {

using Entries = std::map<std::string, std::string>;

Snapshot::Table properties_of(const Model& model) {
  Entries entries;
  if (model.ir_version) entries["ir_version"] = std::to_string(*model.ir_version);
  if (model.model_version != 0) entries["model_version"] = std::to_string(model.model_version);
  if (!model.domain.empty()) entries["domain"] = model.domain;
  if (!model.producer_name.empty()) {
    entries["producer"] =
        fmt::format("{}{}{}", model.producer_name, model.producer_version.empty() ? "" : " ", model.producer_version);
  }
  return {entries.begin(), entries.end()};
}

// A domain counts even if only a function imports it. Of several imports, the model's last one wins.
Snapshot::Table opsets_of(const Model& model) {
  Entries entries;
  const auto add = [&](std::span<const OpsetImport> opsets) {
    for (const OpsetImport& opset : opsets)
      entries[std::string(domain_name(opset.domain))] = std::to_string(opset.version);
  };
  for (const Function& function : model.functions) add(function.opsets);
  add(model.opsets);
  return {entries.begin(), entries.end()};
}

Snapshot::Table metadata_of(const Model& model) {
  Entries entries;
  for (const MetadataEntry& entry : model.metadata.entries) entries.emplace(entry.key, entry.value);
  return {entries.begin(), entries.end()};
}

std::vector<std::pair<std::string, std::uint64_t>> operators_of(const Model& model) {
  std::vector<std::uint64_t> by_id(model.operators.size());
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) ++by_id[node.op->id];
  }
  std::map<std::string, std::uint64_t> by_name;
  for (const Operator* op : model.operators) by_name[qualified_name(*op)] += by_id[op->id];
  return {by_name.begin(), by_name.end()};
}

std::string name_of(const StoredTensor& stored) {
  std::string name;
  if (stored.value) {
    name = stored.value->name;
  } else if (stored.attribute) {
    name = fmt::format("{}.{}", stored.holder ? stored.holder->label() : "default", stored.attribute->name);
  }
  return stored.graph->role == GraphRole::main ? name : fmt::format("{}: {}", stored.graph->path(), name);
}

WeightDigest digest_of(const Tensor& tensor, std::string name, Analyses& analyses, bool with_values) {
  WeightDigest digest{.name = std::move(name),
                      .type = type_text(tensor),
                      .element = tensor.type,
                      .dims = {tensor.dims.begin(), tensor.dims.end()},
                      .is_scale = analyses.get<QuantizedWeights>().is_scale(tensor)};
  const TensorStats* const stats = with_values ? analyses.get<Weights>().of(tensor) : nullptr;
  if (!stats) return digest;
  digest.hash = in_words(stats->hash);
  digest.min = stats->min;
  digest.max = stats->max;
  digest.mean = stats->mean;
  digest.sketch = analyses.get<Sketches>().of(tensor);
  return digest;
}

WeightNumbers add_weights(Snapshot& snapshot, Analyses& analyses, bool with_values) {
  WeightNumbers numbers;
  const ParameterCounts parameters(analyses.model());
  const auto add = [&](const Tensor* tensor, const StoredTensor& stored, std::string_view suffix = {}) {
    if (!tensor) return;
    snapshot.totals.parameters += parameters.of(*tensor);
    if (tensor->is_external) snapshot.totals.bytes += tensor->stored_size();
    if (is_literal(stored, analyses)) return;
    numbers.emplace(tensor, snapshot.weights.size());
    snapshot.weights.push_back(digest_of(*tensor, name_of(stored).append(suffix), analyses, with_values));
  };
  for (const StoredTensor& stored : analyses.get<StoredTensors>().all()) {
    add(stored.dense, stored);
    if (!stored.sparse) continue;
    add(stored.sparse->values, stored);
    add(stored.sparse->indices, stored, ".indices");
  }
  return numbers;
}

std::vector<Finding> size_faults_of(Analyses& analyses, const Settings& settings) {
  const Model& model = analyses.model();
  if (model.given_sizes.empty()) return {};
  std::vector<Finding> faults;
  const Inference& inference = inference_at_given_sizes(analyses);
  for (const Fault& fault : inference.faults()) {
    const Site& site = fault.site;
    if (!fault.is_certain || (site.graph && !analyses.get<CallGraph>().is_loaded(*site.graph))) continue;
    Finding& finding = faults.emplace_back(
        Finding{.message = site.node ? in_words(*site.node) : "the model",
                .notes = fault.notes,
                .help = fault.advice,
                .location = locate(model, site),
                .excerpt = site.node ? print_node(*site.node, model, inference, /*typed_inputs=*/true) : "",
                .subject = std::string(site.value ? site.value->name : site.name),
                .source = analyses.get<SourceMap>().find(site, settings.workspace, settings.source_roots)});
    finding.notes.insert(finding.notes.begin(), fault.message);
  }
  return faults;
}

bool is_cut_short(const DataFile& data) {
  return std::ranges::any_of(data.parts, [&](const DataFile::Part& part) {
    const std::uint64_t size = part.tensor->raw_size().value_or(0);
    return size > data.file.size || external_range(*part.tensor).offset > data.file.size - size;
  });
}

void add_data_file(Snapshot& snapshot, const DataFile& data, const Settings& settings) {
  std::string fault = data.file.reason;
  try {
    if (data.file.status == ExternalFile::Status::present) {
      if (is_lfs_pointer(*ByteSource::open(data.file.path))) {
        if (!settings.skip_weights) snapshot.unfetched_data.emplace_back(data.location);
      } else if (is_cut_short(data)) {
        fault = "is too short";
      }
    }
  } catch (const IoError& error) {
    fault = fmt::format("cannot be read: {}", error.what());
  }
  if (!fault.empty() && snapshot.lacking_data.empty()) {
    snapshot.lacking_data = fmt::format("{} {}", quote(without_secrets(data.location)), fault);
  }
}

std::string take_snapshot(Analyses& analyses, const Settings& settings) {
  const Model& model = analyses.model();
  model.progress->begin("describing the model");
  Snapshot snapshot{.interface = interface_of(analyses),
                    .properties = properties_of(model),
                    .opsets = opsets_of(model),
                    .metadata = metadata_of(model),
                    .operators = operators_of(model),
                    .totals = {.nodes = model.node_count, .bytes = model.bytes->size()},
                    .cost = summary_of(analyses.get<Cost>()),
                    .size_faults = size_faults_of(analyses, settings)};
  snapshot.interface.batching = axes::batching_of(analyses);
  snapshot.outline = outline_of(analyses, add_weights(snapshot, analyses, !settings.skip_weights));
  for (const DataFile& data : analyses.get<DataFiles>().all()) add_data_file(snapshot, data, settings);
  return packing::pack(snapshot);
}

void watch_weights(Analyses& analyses, const Settings& settings) {
  if (!settings.skip_weights) analyses.get<Sketches>();
}

Checked check_and_describe(const Subject& subject, const PluginNames& left_out) {
  const SizeFit fit = fit_sizes(*subject.model.graph, subject.input.wanted_sizes);
  if (!fit.refusal()) subject.model.given_sizes = fit.taken;
  Checked checked = check_model(subject, left_out, take_snapshot, watch_weights);
  packing::put(checked.description, fit);
  return checked;
}

}  // namespace

const CheckJob snapshot_job("snapshot", check_and_describe);

Snapshot unpack_snapshot(std::string_view description) {
  auto snapshot = packing::take<Snapshot>(description);
  snapshot.sizes = packing::take<SizeFit>(description);
  return snapshot;
}

}  // namespace onnxlint
