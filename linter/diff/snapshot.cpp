#include "linter/diff/snapshot.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "linter/axes/verdict.h"
#include "linter/diff/structure_hash.h"
#include "linter/load/lfs_pointer.h"
#include "linter/model/wording.h"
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

void add_weights(Snapshot& snapshot, Analyses& analyses, bool with_hashes) {
  const Weights* const weights = with_hashes ? &analyses.get<Weights>() : nullptr;
  const auto add = [&](const Tensor* tensor, std::string name) {
    if (!tensor) return;
    const TensorStats* const stats = weights ? weights->of(*tensor) : nullptr;
    snapshot.weights.push_back({std::move(name), type_text(*tensor), stats ? in_words(stats->hash) : ""});
    snapshot.totals.parameters += static_cast<std::uint64_t>(tensor->element_count().value_or(0));
    if (tensor->is_external) snapshot.totals.bytes += tensor->stored_size();
  };
  for (const StoredTensor& stored : analyses.get<StoredTensors>().all()) {
    add(stored.dense, name_of(stored));
    if (!stored.sparse) continue;
    add(stored.sparse->values, name_of(stored));
    add(stored.sparse->indices, name_of(stored) + ".indices");
  }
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
                    .structure = structure_hash(model, WeightNames::ignored),
                    .structure_with_weight_names = structure_hash(model, WeightNames::counted)};
  snapshot.interface.batching = axes::batching_of(analyses);
  add_weights(snapshot, analyses, !settings.skip_weights);
  for (const DataFile& data : analyses.get<DataFiles>().all()) add_data_file(snapshot, data, settings);
  return packing::pack(snapshot);
}

}  // namespace

const CheckJob snapshot_job("snapshot", check_and<take_snapshot>);

}  // namespace onnxlint
