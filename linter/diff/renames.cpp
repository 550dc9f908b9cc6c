#include "linter/diff/renames.h"

#include <algorithm>
#include <iterator>

#include "linter/model/exporter_names.h"

namespace onnxlint {
namespace {

constexpr double least_similarity = 0.5;

using Features = std::vector<std::size_t>;  // Sorted hashes.

Features features_of(const Snapshot& snapshot) {
  Features features;
  const auto add = [&](const std::string& feature) { features.push_back(std::hash<std::string>()(feature)); };
  for (const Port& port : snapshot.interface.inputs) add("input " + port.name);
  for (const Port& port : snapshot.interface.outputs) add("output " + port.name);
  for (const auto& [name, count] : snapshot.operators) add("operator " + name);
  for (const WeightDigest& weight : snapshot.weights) add(weight.type + without_counters(weight.name));
  std::ranges::sort(features);
  return features;
}

double similarity(const Features& a, const Features& b) {
  Features shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return static_cast<double>(shared.size()) / static_cast<double>(std::max({a.size(), b.size(), std::size_t{1}}));
}

std::string content_of(const Snapshot& snapshot) {
  std::uint64_t settings = snapshot.totals.nodes;
  for (const Outline::Item& item : snapshot.outline.items) {
    for (const Outline::Setting& setting : item.settings) settings += setting.hash;
  }
  std::string content = std::to_string(settings);
  for (const std::size_t feature : features_of(snapshot)) content += ' ' + std::to_string(feature);
  for (const WeightDigest& weight : snapshot.weights) content += weight.hash;
  return content;
}

std::string_view file_name(const Version& version) {
  return std::string_view(version.path).substr(version.path.rfind('/') + 1);
}

}  // namespace

Pairing pair_renamed(const std::vector<Version>& removed, const std::vector<Version>& added) {
  Pairing pairing(removed.size(), added.size());
  // Plain moves go first, so that moving a whole folder leaves nothing for the search below.
  for (const bool keeps_name : {true, false}) {
    pairing.by(removed, added, [&](const Version& version) {
      return version.snapshot ? content_of(*version.snapshot) + std::string(keeps_name ? file_name(version) : "") : "";
    });
  }

  std::vector<Features> added_features(added.size());
  for (std::size_t to = 0; to < added.size(); ++to) {
    if (!pairing.old_of(to) && added[to].snapshot) added_features[to] = features_of(*added[to].snapshot);
  }
  struct Candidate {
    std::pair<double, bool> merit;  // Similarity, and whether the file's name is the same.
    std::size_t from;
    std::size_t to;
  };
  std::vector<Candidate> candidates;
  for (std::size_t from = 0; from < removed.size(); ++from) {
    if (pairing.new_of(from) || !removed[from].snapshot) continue;
    const Features features = features_of(*removed[from].snapshot);
    for (std::size_t to = 0; to < added.size(); ++to) {
      const double score = similarity(features, added_features[to]);
      if (score < least_similarity) continue;
      candidates.push_back({{score, file_name(removed[from]) == file_name(added[to])}, from, to});
    }
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::merit);
  for (const auto& [merit, from, to] : candidates) {
    if (!pairing.new_of(from) && !pairing.old_of(to)) pairing.join(from, to);
  }
  return pairing;
}

}  // namespace onnxlint
