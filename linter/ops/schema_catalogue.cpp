// Builds schemas on demand: registering all of libonnx's would double the time to lint a small model.

#include <algorithm>
#include <deque>
#include <mutex>
#include <tuple>

#include "linter/model/arena.h"
#include "linter/ops/custom_operators.h"
#include "linter/ops/native_schema.h"
#include "linter/ops/schema.h"

namespace onnx {
#define ONNXLINT_SCHEMA(domain, version, name)                      \
  class ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(domain, version, name); \
  template <>                                                       \
  OpSchema GetOpSchema<ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(domain, version, name)>();
#include "schema_table.inc"
#undef ONNXLINT_SCHEMA
}  // namespace onnx

namespace onnxlint {
namespace {

struct Entry {
  std::string_view name;
  std::int64_t since;
  std::string_view family;  // libonnx's own label for the domain.
  onnx::OpSchema (*factory)();
  std::string_view domain;
  const Schema* schema = nullptr;
};

class Catalogue {
 public:
  Catalogue() {
    entries_ = {
#define ONNXLINT_SCHEMA(domain, version, name) \
  {#name, version, #domain, onnx::GetOpSchema<onnx::ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(domain, version, name)>},
#include "schema_table.inc"  // NOLINT(readability-duplicate-include)
#undef ONNXLINT_SCHEMA
    };
    std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::tie(entry.name, entry.since); });
    for (Entry& entry : entries_) {
      if (entry.family == "OnnxML") entry.domain = onnx::AI_ONNX_ML_DOMAIN;
    }
  }

  std::span<Entry> named(std::string_view name) {
    const std::span<Entry> versions = std::ranges::equal_range(entries_, name, {}, &Entry::name);
    for (Entry& entry : versions) learn_domain(entry);
    return versions;
  }

  std::span<Entry> all() {
    for (Entry& entry : entries_) learn_domain(entry);
    return entries_;
  }

  const Schema* schema_of(Entry& entry) {
    if (!entry.schema) entry.schema = &build(entry);
    return entry.schema;
  }

 private:
  // The preview family spans several domains, which only its schemas tell apart.
  void learn_domain(Entry& entry) {
    if (entry.family != "Onnx" && entry.domain.empty()) entry.domain = schema_of(entry)->domain;
  }

  const Schema& build(const Entry& entry) {
    onnx::OpSchema& source = natives_.emplace_back(NativeSchema{entry.factory()}).schema;
    source.Finalize();
    const Entry* next = &entry + 1;
    const bool superseded = next != entries_.data() + entries_.size() && next->name == entry.name;
    std::vector<std::string_view> variables;
    Schema& schema = schemas_.emplace_back(Schema{
        .domain = source.domain(),
        .name = entry.name,
        .since = entry.since,
        .until = superseded ? next->since - 1 : newest_opset(source.domain()).value_or(entry.since),
        .deprecated = source.deprecated(),
        .takes_any_attribute = entry.name == "LayerNormalization",  // libonnx keeps this flag private.
        .inputs = convert(source.inputs(), source.min_input(), source.max_input(), variables),
        .outputs = convert(source.outputs(), source.min_output(), source.max_output(), variables),
        .native = &natives_.back(),
    });
    for (const auto& [name, spec] : source.attributes()) {
      const auto type = static_cast<AttributeType>(spec.type);
      schema.attributes.push_back({name, type, spec.required, convert(spec.default_value, name)});
    }
    std::ranges::sort(schema.attributes, {}, &AttributeSpec::name);
    return schema;
  }

  static Parameters convert(const std::vector<onnx::OpSchema::FormalParameter>& formals, int at_least, int at_most,
                            std::vector<std::string_view>& variables) {
    Parameters parameters{.at_least = static_cast<std::size_t>(at_least), .at_most = static_cast<std::size_t>(at_most)};
    for (const onnx::OpSchema::FormalParameter& formal : formals) {
      Parameter& parameter = parameters.list.emplace_back(Parameter{.name = formal.GetName()});
      if (formal.GetOption() == onnx::OpSchema::Optional) parameter.presence = Presence::optional;
      if (formal.GetOption() == onnx::OpSchema::Variadic) parameter.presence = Presence::variadic;
      if (formal.GetIsHomogeneous()) {
        parameter.type_variable = std::ranges::find(variables, formal.GetTypeStr()) - variables.begin();
        if (parameter.type_variable == variables.size()) variables.emplace_back(formal.GetTypeStr());
      }
      for (const std::string* type : formal.GetTypes()) parameter.types.add(*type);
      std::ranges::sort(parameter.types.containers);
    }
    return parameters;
  }

  const Attribute* convert(const onnx::AttributeProto& proto, std::string_view name) {
    const auto type = static_cast<AttributeType>(proto.type());
    const auto holding = [&]<class Items>(const Items& items) {
      const std::span<const typename Items::value_type> copy = arena_.copy(std::span(items.data(), items.size()));
      return &arena_.make(Attribute{.name = name, .type = type, .items = copy});
    };
    switch (type) {
      case AttributeType::real:
        return holding(std::array{proto.f()});
      case AttributeType::integer:
        return holding(std::array{proto.i()});
      case AttributeType::string:
        return holding(std::array{std::string_view(proto.s())});
      case AttributeType::reals:
        return holding(proto.floats());
      case AttributeType::integers:
        return holding(proto.ints());
      case AttributeType::strings:
        return holding(std::vector<std::string_view>(proto.strings().begin(), proto.strings().end()));
      default:
        return nullptr;
    }
  }

  std::vector<Entry> entries_;
  std::deque<NativeSchema> natives_;
  std::deque<Schema> schemas_;
  Arena arena_;
};

// Keeps other threads out while it lives. A schema never changes once it is built, so it is read without one.
class LockedCatalogue {
 public:
  Catalogue* operator->() const {
    static Catalogue catalogue;
    return &catalogue;
  }

 private:
  static inline std::mutex mutex_;
  std::scoped_lock<std::mutex> lock_{mutex_};
};

}  // namespace

const Schema* find_schema(std::string_view domain, std::string_view name, std::int64_t opset,
                          const CustomDomain* custom) {
  if (custom) {
    std::vector<const Schema*> versions = schema_history(domain, name, custom);
    std::erase_if(versions, [&](const Schema* version) { return version->since > opset; });
    return versions.empty() ? nullptr : versions.back();
  }
  const LockedCatalogue catalogue;
  Entry* found = nullptr;
  for (Entry& entry : catalogue->named(name)) {
    if (entry.domain == domain && entry.since <= opset) found = &entry;
  }
  return found ? catalogue->schema_of(*found) : nullptr;
}

std::vector<const Schema*> schema_history(std::string_view domain, std::string_view name, const CustomDomain* custom) {
  std::vector<const Schema*> history;
  if (custom) {
    for (const Schema& schema : custom->operators) {
      if (schema.name == name) history.push_back(&schema);
    }
    return history;
  }
  const LockedCatalogue catalogue;
  for (Entry& entry : catalogue->named(name)) {
    if (entry.domain == domain) history.push_back(catalogue->schema_of(entry));
  }
  return history;
}

std::vector<std::string_view> operator_names(std::string_view domain, const CustomDomain* custom) {
  std::vector<std::string_view> names;
  if (custom) {
    for (const Schema& schema : custom->operators) {
      if (names.empty() || names.back() != schema.name) names.push_back(schema.name);
    }
    return names;
  }
  const LockedCatalogue catalogue;
  for (const Entry& entry : catalogue->all()) {
    if (entry.domain == domain && (names.empty() || names.back() != entry.name)) names.push_back(entry.name);
  }
  return names;
}

std::optional<std::string_view> standard_domain_of(std::string_view name) {
  const LockedCatalogue catalogue;
  const std::span<Entry> versions = catalogue->named(name);
  if (versions.empty()) return std::nullopt;
  return versions.front().domain;
}

std::optional<std::int64_t> newest_opset(std::string_view domain) {
  const auto& ranges = onnx::OpSchemaRegistry::DomainToVersionRange::Instance().Map();
  const auto found = ranges.find(std::string(domain));
  if (found == ranges.end()) return std::nullopt;
  return found->second.second;
}

std::int64_t newest_ir_version() { return onnx::IR_VERSION; }

}  // namespace onnxlint
