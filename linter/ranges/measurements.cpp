#include "linter/ranges/measurements.h"

#include <nlohmann/json.hpp>

#include "linter/analysis/constants.h"
#include "linter/model/wording.h"
#include "linter/platform/whole_file.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

constexpr std::string_view measurements_format = "onnxlint-ranges";
constexpr std::uint64_t measurements_version = 1;

// FNV-1a, which takes three lines in any language. It tells apart graphs that differ by accident.
std::string wiring_digest(const Graph& graph) {
  std::uint64_t sum = 0;
  for (const Node& node : graph.nodes) {
    std::string text(node.op->type);
    for (const auto& side : {node.inputs, node.outputs}) {
      text += '\n';
      for (const Value* value : side) text.append(value ? value->name : "").push_back('\0');
    }
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    sum += hash;
  }
  return fmt::format("{:016x}", sum);
}

class MeasurementReader {
 public:
  explicit MeasurementReader(const std::string& path) : path_(path) {}

  [[nodiscard]] Measurements read(std::string_view text) const {
    const nlohmann::json root = nlohmann::json::parse(text, nullptr, false);
    if (root.is_discarded()) fail("it is not JSON, or is cut short");
    if (!root.is_object() || !root.contains("format") || root["format"] != measurements_format) {
      fail(fmt::format("its `format` is not `{}`", measurements_format));
    }
    if (const std::uint64_t version = count(root, "version"); version != measurements_version) {
      throw UserError(
          fmt::format("{} has format version {}, and this release reads version {}; upgrade onnxlint, or measure again",
                      path_, version, measurements_version));
    }
    if (!root.contains("wiring") || !root["wiring"].is_string()) fail("it has no `wiring`");
    return {.path = path_,
            .runs = count(root, "runs"),
            .node_count = count(root, "nodes"),
            .wiring = root["wiring"].get<std::string>(),
            .values = table(root, "values"),
            .weights = table(root, "weights")};
  }

 private:
  [[noreturn]] void fail(std::string_view why) const {
    throw UserError(fmt::format("{} is not a file that `onnxlint.measure()` wrote: {}", path_, why));
  }

  std::uint64_t count(const nlohmann::json& object, const char* key) const {
    if (!object.contains(key) || !object[key].is_number_unsigned())
      fail(fmt::format("`{}` must be a whole number", key));
    return object[key].get<std::uint64_t>();
  }

  std::map<std::string, Measured, std::less<>> table(const nlohmann::json& root, const char* key) const {
    if (!root.contains(key) || !root[key].is_object()) fail(fmt::format("it has no `{}`", key));
    std::map<std::string, Measured, std::less<>> entries;
    for (const auto& [name, entry] : root[key].items()) {
      if (!entry.is_object()) fail(fmt::format("the entry of {} is not an object", quote(name)));
      Measured& measured = entries[name];
      if (entry.contains("min") || entry.contains("max")) {
        const auto is_number = [&](const char* end) { return entry.contains(end) && entry[end].is_number(); };
        if (is_number("min") && is_number("max"))
          measured.span = {entry["min"].get<double>(), entry["max"].get<double>()};
        if (measured.span.is_empty())
          fail(fmt::format("`min` and `max` of {} are not two numbers in order", quote(name)));
      }
      if (entry.contains("infinities")) measured.infinities = count(entry, "infinities");
      if (entry.contains("nans")) measured.nans = count(entry, "nans");
    }
    return entries;
  }

  const std::string& path_;
};

}  // namespace

const Measured* Measurements::of(std::string_view name) const {
  const auto found = values.find(name);
  return found == values.end() ? nullptr : &found->second;
}

Measurements read_measurements(const std::string& path, RememberedFiles& files) try {
  constexpr std::size_t most_mebibytes = 256;
  return MeasurementReader(path).read(files.read(path, most_mebibytes));
} catch (const IoError& error) {
  throw UserError(fmt::format("cannot read the measured ranges {}: {}", path, error.what()));
}

std::optional<std::string> why_unfit(const Measurements& measurements, Analyses& analyses, bool may_read_weights) {
  const Graph& graph = *analyses.model().graph;
  if (measurements.node_count != graph.nodes.size()) {
    return fmt::format("that had {}, and this has {}", count_of(measurements.node_count, "node"), graph.nodes.size());
  }
  if (measurements.wiring != wiring_digest(graph)) return "its operators, or the names of its values, were different";
  for (const Value* value : graph.values) {
    if (!is_stored_constant(*value)) continue;
    const auto& table = value->producer ? measurements.values : measurements.weights;
    const auto then = table.find(value->name);
    if (then == table.end() || then->second.span.is_empty()) continue;
    const TensorStats* now = analyses.get<Constants>().stats(value, may_read_weights);
    if (now && now->finite > 0 && then->second.span != Reals{now->min, now->max}) {
      return fmt::format("{} held {} there, and holds {} here", *value, then->second.span, Reals{now->min, now->max});
    }
  }
  return std::nullopt;
}

}  // namespace onnxlint
