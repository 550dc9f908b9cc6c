#include "linter/diff/weight_pairing.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "linter/model/exporter_names.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

using WeightList = std::vector<WeightDigest>;

std::string content_key(const WeightDigest& weight, std::string_view name = {}) {
  return weight.hash.empty() ? "" : fmt::format("{} {} {}", weight.hash, weight.type, name);
}

std::vector<std::string_view> sorted_names(const WeightList& weights) {
  auto names = mapped(weights, [](const WeightDigest& weight) { return std::string_view(weight.name); });
  std::ranges::sort(names);
  return names;
}

// ONNX Runtime's quantizer adds this to a name.
std::string_view before_quantizing(std::string_view name) {
  constexpr std::string_view suffix = "_quantized";
  return name.ends_with(suffix) ? name.substr(0, name.size() - suffix.size()) : name;
}

}  // namespace

Pairing pair_certain_weights(const WeightList& olds, const WeightList& news) {
  // After a renumbering, a name such as `onnx::MatMul_481` may belong to another weight.
  const bool keeps_names = sorted_names(olds) == sorted_names(news);
  const auto has_lasting_name = [&](const WeightDigest& weight) {
    return keeps_names || without_counters(weight.name) == weight.name;
  };
  std::unordered_map<std::string, int> copies;
  for (const WeightList* weights : {&olds, &news}) {
    for (const WeightDigest& weight : *weights) ++copies[content_key(weight)];
  }
  Pairing pairing(olds.size(), news.size());
  pairing.by(olds, news, [&](const WeightDigest& weight) {
    return has_lasting_name(weight) ? content_key(weight, weight.name) : "";
  });
  // Many layers start with the same zeros or ones.
  pairing.by(olds, news, [&](const WeightDigest& weight) {
    return copies[content_key(weight)] == 2 && weight.min != weight.max ? content_key(weight) : "";
  });
  pairing.by(olds, news, [&](const WeightDigest& weight) {
    return has_lasting_name(weight) ? fmt::format("{} {}", separated(weight.dims, ","), before_quantizing(weight.name))
                                    : "";
  });
  return pairing;
}

void pair_remaining_weights(const WeightList& olds, const WeightList& news, Pairing& pairing) {
  pairing.by(olds, news, [](const WeightDigest& weight) { return content_key(weight, weight.name); });
  pairing.by(olds, news, [](const WeightDigest& weight) { return content_key(weight, without_counters(weight.name)); });
  pairing.by(olds, news, [](const WeightDigest& weight) { return '\n' + std::string(before_quantizing(weight.name)); });
  pairing.by(olds, news, [](const WeightDigest& weight) { return content_key(weight); });
  pairing.by(olds, news, [](const WeightDigest& weight) { return weight.type + ' ' + without_counters(weight.name); });
}

}  // namespace onnxlint
