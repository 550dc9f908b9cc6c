#include "reporters/views/take_inventory.h"

#include <algorithm>
#include <array>
#include <set>

#include "linter/model/wording.h"
#include "linter/structure/data_files.h"
#include "linter/text/printable.h"
#include "linter/text/secrets.h"
#include "linter/weights/weights.h"
#include "reporters/views/abridged.h"
#include "reporters/views/census.h"
#include "reporters/views/take_leads.h"

namespace onnxlint::views {
namespace {

constexpr std::size_t most_weights = 32;

std::vector<Inventory::Entry> interface_of(std::span<const ValueInfo> entries, bool is_input) {
  std::vector<Inventory::Entry> listed;
  for (const ValueInfo& entry : entries) {
    if (is_input && !entry.value->is_required_input()) continue;
    listed.push_back({abridged(entry.name), entry.type ? abridged(in_words(*entry.type)) : ""});
  }
  return listed;
}

// Those whose code is neither in the standard nor in the model.
std::vector<std::string> custom_domains(const Model& model) {
  constexpr auto standard = std::to_array<std::string_view>(
      {"", "ai.onnx.ml", "ai.onnx.training", "ai.onnx.preview", "ai.onnx.preview.training"});
  std::set<std::string> domains;
  for (const Operator* op : model.operators) {
    if (!op->function && std::ranges::count(standard, op->domain) == 0) domains.insert(abridged(op->domain));
  }
  return {domains.begin(), domains.end()};
}

std::vector<Inventory::Weight> weight_ranges(const Model& model, const Weights& weights) {
  struct Measured {
    std::string_view name;
    const Tensor* tensor;
    const TensorStats* stats;
  };
  std::vector<Measured> all;
  for_each_tensor(model, [&](const Tensor& tensor, const Graph& /*graph*/, const Node* holder) {
    const TensorStats* stats = weights.of(tensor);
    if (!stats || stats->count == 0 || tensor.type == ElementType::string) return;
    all.push_back({holder && holder->first_output() ? holder->first_output()->name : tensor.name, &tensor, stats});
  });
  std::ranges::stable_sort(all, std::greater(), [](const Measured& each) {
    return std::pair(each.stats->finite < each.stats->count, each.stats->count);
  });
  std::vector<Inventory::Weight> ranges;
  for (const auto& [name, tensor, stats] : std::span(all).first(std::min(all.size(), most_weights))) {
    ranges.push_back({abridged(name),
                      abridged(type_text(*tensor)),
                      {stats->min, stats->max, stats->mean, stats->deviation, stats->count, stats->zeros,
                       stats->count - stats->finite}});
  }
  return ranges;
}

std::string rules_run(const Settings& settings) {
  std::set<Category> categories;
  for (const RuleSettings& each : settings.rules) categories.insert(each.rule->category);
  // These are on, but say nothing of the model or have nothing to hold it against.
  categories.erase(Category::config);
  if (settings.targets.empty()) categories.erase(Category::target);
  return fmt::format("rule categories: {}", separated(categories, ", "));
}

}  // namespace

Inventory::Contents contents_of(const Model& model) {
  const Census counts(model);
  const std::string_view space = model.producer_name.empty() || model.producer_version.empty() ? "" : " ";
  Inventory::Contents contents{
      .producer = abridged(fmt::format("{}{}{}", model.producer_name, space, model.producer_version)),
      .ir_version = model.ir_version,
      .inputs = interface_of(model.graph->inputs, true),
      .outputs = interface_of(model.graph->outputs, false),
      .custom_domains = custom_domains(model),
      .nodes = model.node_count,
      .tensors = counts.tensor_count,
      .parameters = counts.parameters,
      .tensor_bytes = counts.tensor_bytes};
  for (const OpsetImport& opset : model.opsets)
    contents.opsets.push_back({abridged(domain_name(opset.domain)), opset.version});
  for (const auto& [name, count] : counts.operators) {
    contents.operators.push_back({abridged(name), static_cast<std::int64_t>(count)});
  }
  if (!model.doc.empty()) contents.metadata.push_back({"doc_string", abridged(model.doc)});
  for (const auto& [key, value] : model.metadata.entries)
    contents.metadata.push_back({abridged(key), abridged(value, key)});
  return contents;
}

Inventory::File file_of(const DataFile& data) {
  const ExternalFile& file = data.file;
  Inventory::File listed{.path = without_secrets(data.location), .real_path = file.path, .size = file.size};
  if (file.status == ExternalFile::Status::unchecked) listed.problem = "was not looked for: the model has no folder";
  if (!file.reason.empty()) listed.problem = printable(file.reason);
  return listed;
}

Inventory take_inventory(Analyses& analyses, const Settings& settings) {
  Inventory inventory{.contents = contents_of(analyses.model()), .checked = {rules_run(settings)}};
  Inventory::Contents& contents = *inventory.contents;
  for (const DataFile& data : analyses.get<DataFiles>().all()) inventory.files.push_back(file_of(data));
  if (!settings.skip_weights) {
    const auto& weights = analyses.get<Weights>();
    contents.weights = weight_ranges(analyses.model(), weights);
    if (weights.bytes_read() > 0)
      inventory.checked.push_back(byte_size(weights.bytes_read()) + " of weights, value by value");
    if (weights.unread_count() > 0) {
      inventory.unchecked.push_back(count_of(weights.unread_count(), "tensor") +
                                    " whose data is missing, malformed or unsafe to open");
    }
  }
  take_leads(analyses, settings, inventory);
  if (!contents.custom_domains.empty()) inventory.unchecked.emplace_back("the code behind operators of custom domains");
  if (settings.targets.empty()) inventory.unchecked.emplace_back("whether a given runtime supports it (`--target`)");
  inventory.unchecked.emplace_back("what the weights have learned, such as a backdoor that was trained in");
  return inventory;
}

}  // namespace onnxlint::views
