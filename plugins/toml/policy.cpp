#include "plugins/toml/policy.h"

#include <array>
#include <cstdlib>
#include <limits>
#include <map>
#include <set>

#include "linter/conditions/evaluator.h"
#include "linter/cost/parameters.h"
#include "linter/load/external_data.h"
#include "linter/model/wording.h"
#include "linter/platform/byte_source.h"
#include "linter/structure/definitions.h"
#include "linter/text/mapped.h"
#include "plugins/toml/match.h"

namespace onnxlint::plugins::custom {
namespace {

using Violations = std::vector<Violation>;

struct Usage {
  const Node* first = nullptr;  // By label, so that the order of the nodes does not move the finding.
  std::uint64_t count = 0;
};

// One violation for each operator, however many nodes use it.
Policy read_operator_list(const Entry& entry) {
  return [patterns = read_patterns(entry, false), denies = entry.name() == "deny-operators"](Analyses& analyses,
                                                                                             Violations& violations) {
    const Model& model = analyses.model();
    const auto& definitions = analyses.get<Definitions>();
    std::map<std::string, Usage> usages;
    std::vector<Usage*> usage_by_operator(model.operators.size());
    for (const Operator* op : model.operators) {
      // A model's own function is judged by its body.
      const bool is_exempt = !denies && definitions.of(*op).standing == Standing::local_function;
      if (!is_exempt && any_matches(patterns, *op) == denies) usage_by_operator[op->id] = &usages[qualified_name(*op)];
    }
    for (const Graph* graph : model.graphs) {
      for (const Node& node : graph->nodes) {
        Usage* const usage = usage_by_operator[node.op->id];
        if (usage && (usage->count++ == 0 || node.label() < usage->first->label())) usage->first = &node;
      }
    }
    for (const auto& [name, usage] : usages) {
      if (usage.count == 0) continue;
      violations.push_back({*usage.first, name,
                            fmt::format("the operator {} is {}", quote(name), denies ? "denied" : "not allowed"),
                            usage.count == 1 ? "" : fmt::format("{} nodes use it", usage.count)});
    }
  };
}

std::uint64_t saturating_sum(std::uint64_t a, std::uint64_t b) {
  return a + std::min(b, std::numeric_limits<std::uint64_t>::max() - a);
}

std::uint64_t total_bytes(const Model& model) {
  std::uint64_t bytes = model.bytes->size();
  std::set<std::pair<std::string_view, std::uint64_t>> counted;  // Tied weights share their bytes.
  for_each_tensor(model, [&](const Tensor& tensor, const Graph& /*graph*/, const Node* /*holder*/) {
    if (!tensor.is_external) return;
    const ExternalRange range = external_range(tensor);
    if (counted.emplace(range.location, range.offset).second) bytes = saturating_sum(bytes, tensor.stored_size());
  });
  return bytes;
}

std::uint64_t total_parameters(const Model& model) { return ParameterCounts(model).total(); }

std::uint64_t parse_size(const std::string& text) {
  using Unit = std::pair<std::string_view, double>;
  static constexpr auto units = std::to_array<Unit>(
      {{"B", 1}, {"kB", 1e3}, {"MB", 1e6}, {"GB", 1e9}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}});
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  std::string_view unit = end;
  if (end == text.c_str() || unit.empty() || !(number >= 0 && number < 0x1p33)) {
    throw UserError("write a number and a unit, such as \"50 MiB\"");
  }
  if (unit.starts_with(' ')) unit.remove_prefix(1);
  return static_cast<std::uint64_t>(number * find_named("unit", unit, units, &Unit::first).second);
}

Policy read_size_budget(const Entry& entry) {
  const std::uint64_t most =
      entry.node->is_string() ? toml_values::parsed(entry, parse_size) : static_cast<std::uint64_t>(entry.count());
  return [most](Analyses& analyses, Violations& violations) {
    const Model& model = analyses.model();
    const std::uint64_t bytes = total_bytes(model);
    if (bytes <= most) return;
    violations.push_back({model, "size",
                          fmt::format("the model takes {}, and may take {}", byte_size(bytes), byte_size(most)),
                          fmt::format("with its external data it has {} too many", count_of(bytes - most, "byte"))});
  };
}

Policy read_count_budget(const Entry& entry, std::string_view noun, std::uint64_t (*count_in)(const Model&)) {
  return
      [most = static_cast<std::uint64_t>(entry.count()), noun, count_in](Analyses& analyses, Violations& violations) {
        const Model& model = analyses.model();
        if (const std::uint64_t count = count_in(model); count > most) {
          violations.push_back({model, fmt::format("{}s", noun),
                                fmt::format("the model has {}, and may have {}", count_of(count, noun), most)});
        }
      };
}

struct Range {
  std::optional<std::int64_t> least;
  std::optional<std::int64_t> most;

  [[nodiscard]] bool holds(std::int64_t number) const { return number >= least && (!most || number <= most); }
};

std::string in_words(const Range& range) {
  if (!range.most) return fmt::format("{} or later", *range.least);
  if (!range.least) return fmt::format("{} or earlier", *range.most);
  return range.least == range.most ? std::to_string(*range.most) : fmt::format("{} to {}", *range.least, *range.most);
}

Range read_range(const Entry& entry) {
  if (entry.node->is_integer()) return {entry.count(), entry.count()};
  if (!entry.node->is_table() || entry.table().empty()) entry.fail_expecting("a number or `{ min = 13, max = 17 }`");
  Range range;
  for (const Entry& bound : entry.table()) {
    if (bound.name() != "min" && bound.name() != "max") bound.fail_unknown("key", Names{"min", "max"});
    (bound.name() == "min" ? range.least : range.most) = bound.count();
  }
  if (range.most && range.least > range.most) toml_values::fail(entry.node->source(), "`min` is above `max`");
  return range;
}

Policy read_opset(const Entry& entry, std::string_view domain) {
  return [range = read_range(entry), domain = std::string(domain)](Analyses& analyses, Violations& violations) {
    const OpsetImport* import = nullptr;
    for (const OpsetImport& each : analyses.model().opsets) {
      if (domain_name(each.domain) == domain_name(domain)) import = &each;
    }
    if (!import || range.holds(import->version)) return;
    violations.push_back({*import, fmt::format("opset {}", domain_name(domain)),
                          fmt::format("the model imports opset {} of {}, not {}", import->version,
                                      quote(domain_name(domain)), in_words(range))});
  };
}

Policy read_ir_version(const Entry& entry) {
  return [range = read_range(entry)](Analyses& analyses, Violations& violations) {
    const Model& model = analyses.model();
    if (!model.ir_version || range.holds(*model.ir_version)) return;
    violations.push_back(
        {model, "ir-version", fmt::format("the model has IR version {}, not {}", *model.ir_version, in_words(range))});
  };
}

// A condition on text, in words: "match `a*` or `b`".
std::string wording_of(const toml::node& condition, std::string_view verb = "match") {
  if (const auto* const text = condition.as_string()) return fmt::format("{} {}", verb, quote(text->get()));
  const toml::table* const table = condition.as_table();
  if (table && table->size() == 1 && table->contains("not") && !table->at("not").is_table()) {
    return wording_of(table->at("not"), "not match");
  }
  const toml::array* const list = condition.as_array();
  if (!list || !list->is_homogeneous(toml::node_type::string)) return "follow the policy";
  const auto patterns = mapped(*list, [](const toml::node& item) { return quote(item.as_string()->get()); });
  return fmt::format("{} {}", verb, listed(patterns, "or"));
}

bool breaks(const Term& test, std::string_view text, Analyses& analyses) {
  return conditions::Evaluator(analyses).holds(test, datum_of(text)) == false;
}

Policy metadata_policy(std::string_view name, const Entry* condition) {
  return [key = std::string(name),
          test = condition ? read_datum_test(*condition, Holds::text) : Term{.operation = Operation::both},
          wording = condition ? wording_of(*condition->node) : ""](Analyses& analyses, Violations& violations) {
    const Model& model = analyses.model();
    const std::optional<std::string_view> value = model.metadata.find(key);
    if (!value || value->empty()) {
      violations.push_back(
          {model, key, fmt::format("the model's metadata has {} {}", value ? "an empty" : "no", quote(key))});
    } else if (breaks(test, *value, analyses)) {
      violations.push_back(
          {model, key, fmt::format("the metadata {} is {}, but must {}", quote(key), quote(*value), wording)});
    }
  };
}

Policy read_naming(const Entry& entry) {
  return [test = read_datum_test(entry, Holds::text), wording = wording_of(*entry.node),
          of_inputs = entry.name() == "input-names"](Analyses& analyses, Violations& violations) {
    const Graph& graph = *analyses.model().graph;
    for (const ValueInfo& info : of_inputs ? graph.inputs : graph.outputs) {
      const bool is_weight = of_inputs && info.value->is_initializer();
      if (is_weight || !breaks(test, info.name, analyses)) continue;
      violations.push_back({Site(graph, info), std::string(info.name),
                            fmt::format("the name of {} {} must {}", of_inputs ? "input" : "output", info, wording)});
    }
  };
}

Policy read_policy(const Entry& entry) {
  const std::string_view key = entry.name();
  if (key == "allow-operators" || key == "deny-operators") return read_operator_list(entry);
  if (key == "max-size") return read_size_budget(entry);
  if (key == "max-parameters") return read_count_budget(entry, "parameter", total_parameters);
  if (key == "max-nodes") {
    return read_count_budget(entry, "node", [](const Model& model) -> std::uint64_t { return model.node_count; });
  }
  if (key == "opset") return read_opset(entry, "");
  if (key == "ir-version") return read_ir_version(entry);
  if (key == "input-names" || key == "output-names") return read_naming(entry);
  entry.fail_unknown("key", Names{"allow-operators", "deny-operators", "max-size", "max-parameters", "max-nodes",
                                  "opset", "opsets", "ir-version", "metadata", "input-names", "output-names"});
}

}  // namespace

std::vector<Policy> read_policies(const Entry& table) {
  std::vector<Policy> policies;
  for (const Entry& entry : table.table()) {
    if (entry.name() == "opsets") {
      for (const Entry& domain : entry.table()) policies.push_back(read_opset(domain, domain.name()));
    } else if (entry.name() != "metadata") {
      policies.push_back(read_policy(entry));
    } else if (entry.node->is_table()) {
      for (const Entry& key : entry.table()) policies.push_back(metadata_policy(key.name(), &key));
    } else {
      for (const Entry& key : entry.string_or_list()) policies.push_back(metadata_policy(key.string(), nullptr));
    }
  }
  if (policies.empty()) toml_values::fail(table.node->source(), "this `policy` is empty");
  return policies;
}

}  // namespace onnxlint::plugins::custom
