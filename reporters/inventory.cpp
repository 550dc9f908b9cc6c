#include "reporters/inventory.h"

#include <cmath>

#include "linter/model/wording.h"
#include "linter/text/mapped.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "reporters/formats.h"

namespace onnxlint::reporters {
namespace {

constexpr std::size_t longest_folded_list = 60;
constexpr std::size_t longest_path = 300;

std::string file_text(const Inventory::File& file) {
  const std::string path = printable(shortened(file.path, longest_path));
  if (file.sha256.empty()) return fmt::format("no hash: {} {}", path, file.problem);
  return fmt::format("{}  {} ({})", file.sha256, path, byte_size(file.size));
}

std::vector<InventoryRow> rows_of(const Inventory::Contents& model) {
  const auto typed = [](const Inventory::Entry& value) {
    return fmt::format("{}: {}", value.name, value.text.empty() ? "no type" : value.text);
  };
  const auto versioned = [](const Inventory::Count& opset) { return fmt::format("{} {}", opset.name, opset.number); };
  const auto counted = [](const Inventory::Count& op) { return fmt::format("{} ({})", op.name, op.number); };
  const auto keyed = [](const Inventory::Entry& entry) { return fmt::format("{} = {}", entry.name, entry.text); };
  const std::string parameters = fmt::format("{} in {} ({})", grouped(model.parameters),
                                             count_of(model.tensors, "tensor"), byte_size(model.tensor_bytes));
  return {
      {"producer", {model.producer.empty() ? "not stated" : model.producer}, model.producer.empty()},
      {"IR version", {model.ir_version ? std::to_string(*model.ir_version) : "not stated"}, true},
      {.label = "opsets", .items = mapped(model.opsets, versioned), .is_list = true},
      {"inputs", mapped(model.inputs, typed)},
      {"outputs", mapped(model.outputs, typed)},
      {"nodes", {grouped(model.nodes)}, true},
      {.label = "operators", .items = mapped(model.operators, counted), .is_list = true},
      {.label = "custom domains", .items = model.custom_domains, .is_list = true},
      {"parameters", {parameters}, true},
      {"metadata", mapped(model.metadata, keyed)},
  };
}

std::vector<InventoryRow> rows_of(const Inventory::Leads& leads) {
  const auto compared = [](const Inventory::Outlier& each) {
    return fmt::format("{}, read by {}, reaches {:.3g} where its neighbours reach {:.3g}", quote(each.name),
                       each.reader, each.magnitude, each.neighbours);
  };
  std::vector<InventoryRow> rows{{"side paths", mapped(leads.side_paths, &Inventory::SidePath::words), true},
                                 {"out of scale", mapped(leads.outliers, compared), true}};
  for (InventoryRow& row : rows) {
    if (row.items.empty()) row.items = {"none"};
  }
  if (!leads.leaks.empty()) rows.push_back({"leaks", leads.leaks, true});
  return rows;
}

void write_real(JsonWriter& json, double number) {
  json.literal(std::isfinite(number) ? fmt::to_string(number) : "null");
}

void write_leads(JsonWriter& json, const Inventory::Leads& leads) {
  const auto write_trigger = [&](const Inventory::Trigger& trigger) {
    json.key("place").string(trigger.place);
    json.key("shape").array([&] {
      for (const std::int64_t size : trigger.shape) json.number(size);
    });
    json.key("values").array([&] {
      for (const double value : trigger.values) write_real(json, value);
    });
  };
  json.key("side_paths").objects(Layout::lines, leads.side_paths, [&](const Inventory::SidePath& path) {
    json.key("input").string(path.input);
    json.key("graph").string(path.graph);
    json.key("value").string(path.value);
    json.key("gate").boolean(path.is_gate);
    json.key("description").string(path.words);
    json.key("nodes").strings(path.nodes);
    if (!path.triggers.empty()) json.key("triggers").objects(Layout::compact, path.triggers, write_trigger);
  });
  json.key("out_of_scale").objects(Layout::compact, leads.outliers, [&](const Inventory::Outlier& outlier) {
    json.key("name").string(outlier.name);
    write_real(json.key("magnitude"), outlier.magnitude);
    write_real(json.key("neighbours"), outlier.neighbours);
  });
  json.key("leaks").strings(leads.leaks);
}

void write_weight(JsonWriter& json, const Inventory::Weight& weight) {
  const Inventory::Range& range = weight.range;
  json.key("name").string(weight.name);
  json.key("type").string(weight.type);
  for (const auto& [name, value] :
       {std::pair{"min", range.min}, {"max", range.max}, {"mean", range.mean}, {"deviation", range.deviation}}) {
    if (range.non_finite < range.count && std::isfinite(value)) json.key(name).literal(fmt::to_string(value));
  }
  json.key("zeros").number(range.zeros);
  json.key("non_finite").number(range.non_finite);
}

void write_contents(JsonWriter& json, const Inventory::Contents& model) {
  const auto entry_as = [&](std::string_view name, std::string_view text) {
    return [&json, name, text](const Inventory::Entry& entry) {
      json.key(name).string(entry.name);
      json.key(text).string(entry.text);
    };
  };
  const auto count_as = [&](std::string_view name, std::string_view number) {
    return [&json, name, number](const Inventory::Count& count) {
      json.key(name).string(count.name);
      json.key(number).number(count.number);
    };
  };
  json.optional("producer", model.producer);
  if (model.ir_version) json.key("ir_version").number(*model.ir_version);
  json.key("opsets").objects(Layout::compact, model.opsets, count_as("domain", "version"));
  json.key("inputs").objects(Layout::compact, model.inputs, entry_as("name", "type"));
  json.key("outputs").objects(Layout::compact, model.outputs, entry_as("name", "type"));
  json.key("nodes").number(model.nodes);
  json.key("operators").objects(Layout::compact, model.operators, count_as("name", "count"));
  json.key("custom_domains").strings(model.custom_domains);
  json.key("parameters").number(model.parameters);
  json.key("tensors").number(model.tensors);
  json.key("tensor_bytes").number(model.tensor_bytes);
  json.key("metadata").objects(Layout::compact, model.metadata, entry_as("key", "value"));
  json.key("weights").objects(Layout::compact, model.weights, [&](const auto& weight) { write_weight(json, weight); });
}

}  // namespace

std::vector<InventoryRow> inventory_rows(const Inventory& inventory, bool fold) {
  std::vector<InventoryRow> rows = inventory.contents ? rows_of(*inventory.contents) : std::vector<InventoryRow>();
  rows.insert(rows.begin(), InventoryRow{"SHA-256", mapped(inventory.files, file_text)});
  if (inventory.leads) std::ranges::move(rows_of(*inventory.leads), std::back_inserter(rows));
  rows.push_back({"ruled out", inventory.ruled_out, true, true});
  rows.push_back({"checked", inventory.checked, true});
  rows.push_back({"not checked", inventory.unchecked, true});
  for (InventoryRow& row : rows) {
    if (row.items.empty()) row = {row.label, {row.is_prose ? "nothing" : "none"}, true};
    if (!fold || row.items.size() <= longest_folded_list) continue;
    const std::size_t rest = row.items.size() - longest_folded_list + 1;
    row.items.resize(longest_folded_list);
    row.items.back() = fmt::format("... and {} more, which --no-fold shows", rest);
  }
  return rows;
}

void write_inventory(JsonWriter& json, const Inventory& inventory) {
  json.object(Layout::lines, [&] {
    json.key("files").objects(Layout::compact, inventory.files, [&](const Inventory::File& file) {
      json.key("path").literal(path_literal(file.path));
      if (!file.sha256.empty()) json.key("bytes").number(file.size);
      json.optional("sha256", file.sha256);
      json.optional("problem", file.problem);
    });
    if (inventory.contents) write_contents(json, *inventory.contents);
    if (inventory.leads) write_leads(json, *inventory.leads);
    json.key("ruled_out").strings(inventory.ruled_out);
    json.key("checked").strings(inventory.checked);
    json.key("not_checked").strings(inventory.unchecked);
  });
}

}  // namespace onnxlint::reporters
