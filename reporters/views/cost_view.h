#pragma once

// A model's cost, as `inspect` and `dump` show it.

#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "linter/cost/cost.h"
#include "linter/cost/summary.h"
#include "linter/text/json_writer.h"

namespace onnxlint::views {

/// The totals, the heaviest nodes and modules, and what was not counted.
std::string cost_sections(const Cost& cost);
/// A number, a formula as a string, or `null`.
void write_figure(JsonWriter& json, std::string_view key, const Figure& figure);
void write_cost(JsonWriter& json, const Cost& cost);

/// The cost of each node, for a dump.
class NodeCosts {
 public:
  explicit NodeCosts(const Cost& cost);

  /// "1.2 M MACs, 2.4 M FLOPs"; empty for a node that costs nothing.
  [[nodiscard]] std::string text(const Node& node) const;
  void write_members(JsonWriter& json, const Node& node) const;

 private:
  /// Its multiply-accumulates and its FLOPs.
  [[nodiscard]] std::pair<Figure, Figure> figures_of(const Node& node) const;

  const Cost& cost_;
  std::unordered_map<const Node*, const Uncounted*> gaps_;
};

}  // namespace onnxlint::views
