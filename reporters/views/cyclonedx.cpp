#include "reporters/views/cyclonedx.h"

#include <array>
#include <map>
#include <set>

#include "linter/load/sha256.h"
#include "linter/model/wording.h"
#include "linter/text/json_writer.h"
#include "linter/text/plain_text.h"
#include "reporters/views/abridged.h"
#include "reporters/views/take_inventory.h"

namespace onnxlint::views {
namespace {

using Properties = std::vector<Inventory::Entry>;

// The schema accepts an `id` only from SPDX's list. Any other licence keeps the name that the model gives it.
constexpr auto spdx_ids = std::to_array<std::string_view>(
    {"AGPL-3.0-only", "AGPL-3.0-or-later", "Apache-2.0",   "BSD-2-Clause",  "BSD-3-Clause",      "CC-BY-4.0",
     "CC-BY-NC-4.0",  "CC-BY-NC-SA-4.0",   "CC-BY-SA-4.0", "CC0-1.0",       "GPL-2.0-only",      "GPL-2.0-or-later",
     "GPL-3.0-only",  "GPL-3.0-or-later",  "ISC",          "LGPL-3.0-only", "LGPL-3.0-or-later", "MIT",
     "MPL-2.0",       "Unlicense"});

bool spells(std::string_view text, std::string_view word) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : +letter; };
  return std::ranges::equal(text, word, {}, lower, lower);
}

// The values of the metadata under any of the keys, each once.
std::set<std::string> stated(const Model& model, std::initializer_list<std::string_view> keys) {
  std::set<std::string> values;
  for (const MetadataEntry& entry : model.metadata.entries) {
    const bool is_wanted = std::ranges::any_of(keys, [&](std::string_view key) { return spells(entry.key, key); });
    if (is_wanted && !trimmed(entry.value).empty()) values.insert(abridged(trimmed(entry.value), entry.key));
  }
  return values;
}

// The clock of the time limit stands while the meter moves.
std::string hash_of(ByteSource& bytes, const Model& model) {
  ReadingMeter& meter = *model.progress->reading;
  const std::uint64_t before = meter.done;
  meter.total += bytes.size();
  meter.allowance += bytes.size();
  return sha256_of(bytes, [&](std::uint64_t done) { meter.done = before + done; });
}

void write_hash(JsonWriter& json, const std::string& sha256) {
  json.key("hashes").objects(Layout::compact, std::array{sha256}, [&](const std::string& content) {
    json.key("alg").string("SHA-256");
    json.key("content").string(content);
  });
}

void write_properties(JsonWriter& json, const Properties& properties) {
  json.key("properties").objects(Layout::lines, properties, [&](const Inventory::Entry& property) {
    json.key("name").string("onnxlint:" + property.name);
    json.key("value").string(property.text);
  });
}

void write_licences(JsonWriter& json, const Model& model) {
  const std::set<std::string> licences = stated(model, {"model_license", "license", "licence"});
  if (licences.empty()) return;
  json.key("licenses").objects(Layout::compact, licences, [&](const std::string& licence) {
    const auto* id = std::ranges::find_if(spdx_ids, [&](std::string_view each) { return spells(licence, each); });
    json.key("license").object([&] {
      id == spdx_ids.end() ? json.key("name").string(licence) : json.key("id").string(*id);
      json.key("acknowledgement").string("declared");
    });
  });
}

void write_model_card(JsonWriter& json, const Inventory::Contents& contents) {
  const auto write_format = [&](const Inventory::Entry& value) {
    json.key("format").string(fmt::format("{}: {}", value.name, value.text.empty() ? "no type" : value.text));
  };
  json.key("modelCard").object(Layout::lines, [&] {
    json.key("modelParameters").object(Layout::lines, [&] {
      json.key("inputs").objects(Layout::lines, contents.inputs, write_format);
      json.key("outputs").objects(Layout::lines, contents.outputs, write_format);
    });
  });
}

// Something that the model needs besides its own file.
struct Need {
  std::string_view type;
  std::string reference;
  std::string name;
  std::string version;
  std::string sha256;
  Properties properties;
};

void add_data_files(const Model& model, std::vector<Need>& needs, std::vector<std::string>& gaps) {
  Analyses analyses(model);
  for (const DataFile& data : analyses.get<DataFiles>().all()) {
    const Inventory::File file = file_of(data);
    Need need{.type = "file", .reference = fmt::format("data-{}", needs.size() + 1), .name = printable(file.path)};
    if (file.real_path.empty()) {
      need.properties = {{"problem", file.problem}};
      gaps.push_back(fmt::format("{} {}", quote(need.name), file.problem));
    } else {
      const auto bytes = ByteSource::open(file.real_path);
      need.sha256 = hash_of(*bytes, model);
      need.properties = {{"bytes", std::to_string(bytes->size())}};
    }
    needs.push_back(std::move(need));
  }
}

// Those whose code a runtime must bring. The model's own functions are part of its file.
void add_domains(const Model& model, const Inventory::Contents& contents, std::vector<Need>& needs) {
  std::map<std::pair<std::string, std::string>, std::set<std::string>> operators;
  for (const Operator* op : model.operators) {
    if (op->function) continue;
    operators[{abridged(domain_name(op->domain)), op->opset ? std::to_string(*op->opset) : ""}].insert(
        abridged(op->type));
  }
  std::size_t number = 0;
  for (const auto& [domain, types] : operators) {
    const bool is_custom = std::ranges::count(contents.custom_domains, domain.first) > 0;
    needs.push_back({.type = "library",
                     .reference = fmt::format("domain-{}", ++number),
                     .name = domain.first,
                     .version = domain.second,
                     .properties = {{"operator-domain", is_custom ? "custom" : "standard"},
                                    {"operators", separated(types, ", ")}}});
  }
}

}  // namespace

BillOfMaterials cyclonedx_of(const Model& model, ByteSource& file, std::string_view name) {
  const Inventory::Contents contents = contents_of(model);
  BillOfMaterials bill;
  std::vector<Need> needs;
  add_data_files(model, needs, bill.gaps);
  add_domains(model, contents, needs);

  Properties properties{{"bytes", std::to_string(file.size())}, {"parameters", std::to_string(contents.parameters)}};
  if (!contents.producer.empty()) properties.push_back({"producer", contents.producer});
  if (contents.ir_version) properties.push_back({"ir-version", std::to_string(*contents.ir_version)});

  JsonWriter json;
  const auto write_model = [&] {
    json.key("type").string("machine-learning-model");
    json.key("bom-ref").string("model");
    json.key("name").string(printable(name));
    json.optional("group", abridged(model.domain));
    if (model.model_version != 0) json.key("version").string(std::to_string(model.model_version));
    json.optional("description", abridged(model.doc));
    if (const std::set<std::string> authors = stated(model, {"model_author", "author"}); !authors.empty())
      json.key("authors").objects(Layout::compact, authors, [&](const auto& each) { json.key("name").string(each); });
    write_hash(json, hash_of(file, model));
    write_licences(json, model);
    write_model_card(json, contents);
    write_properties(json, properties);
  };
  const auto write_tool = [&](std::string_view tool) {
    json.key("type").string("application");
    json.key("name").string(tool);
    json.key("version").string(ONNXLINT_VERSION);
  };
  const auto write_need = [&](const Need& need) {
    json.key("type").string(need.type);
    json.key("bom-ref").string(need.reference);
    json.key("name").string(need.name);
    json.optional("version", need.version);
    if (!need.sha256.empty()) write_hash(json, need.sha256);
    write_properties(json, need.properties);
  };

  // Without a time or a serial number, one model always gives the same bill.
  json.object(Layout::lines, [&] {
    json.key("bomFormat").string("CycloneDX");
    json.key("specVersion").string("1.6");
    json.key("version").number(1);
    json.key("metadata").object(Layout::lines, [&] {
      json.key("tools").object(
          [&] { json.key("components").objects(Layout::compact, std::array{"onnxlint"}, write_tool); });
      json.key("component").object(Layout::lines, write_model);
    });
    json.key("components").array(Layout::lines, [&] {
      for (const Need& need : needs) json.object(Layout::lines, [&] { write_need(need); });
    });
    json.key("dependencies").objects(Layout::lines, std::array{"model"}, [&](std::string_view reference) {
      json.key("ref").string(reference);
      json.key("dependsOn").strings(needs, &Need::reference);
    });
  });
  bill.json = std::move(json).finish();
  return bill;
}

}  // namespace onnxlint::views
