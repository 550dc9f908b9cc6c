#include "reporters/views/cost_view.h"

#include <algorithm>

#include "linter/cost/heaviest.h"
#include "linter/cost/summary.h"
#include "linter/text/mapped.h"
#include "reporters/views/shown.h"
#include "reporters/views/table.h"

namespace onnxlint::views {
namespace {

constexpr std::size_t heaviest_in_text = 5;
constexpr std::size_t heaviest_in_json = 10;

template <class Item>
std::span<const Item> first_of(const std::vector<Item>& items, std::size_t most) {
  return std::span(items).first(std::min(most, items.size()));
}

double share_of(const Work& work, const Bill& bill) {
  const double total = bill.total.flops.estimate();
  return total > 0 ? work.flops.estimate() / total : 0;
}

std::vector<Row> total_rows(const Cost& cost) {
  const CostSummary summary = summary_of(cost);
  const Moment& fullest = cost.bill().peak.moments().front();
  const bool has_place = fullest.node && summary.peak_activation_bytes.number;
  std::string peak = figure_text(summary.peak_activation_bytes, Measure::bytes);
  if (!summary.peak_activation_bytes.brief.empty()) peak += " bytes";
  std::vector<Row> rows{{"multiply-accumulates", figure_text(summary.macs, Measure::macs)},
                        {"FLOPs", figure_text(summary.flops, Measure::flops)},
                        {"peak activations", has_place ? fmt::format("{}, at {}", peak, *fullest.node) : peak}};
  if (!cost.bill().worst_cases.empty()) {
    const auto nodes = mapped(cost.bill().worst_cases, [](const Node* node) { return in_words(*node); });
    rows.push_back({"as the worst case of", listed(nodes, "and", 3)});
  }
  if (const std::vector<std::string> open = cost.free_dimensions(); !open.empty() && !summary.flops.number) {
    rows.push_back({"for numbers, give", separated(first_of(open, 6), " ", [](const std::string& name) {
                                           return fmt::format("--dim {}=N", name);
                                         }) + (open.size() > 6 ? " ..." : "")});
  }
  return rows;
}

// A formula comes last, since it may be long.
Row heavy_row(const Work& work, const Bill& bill, std::string name) {
  Row row{fmt::format("{:5.1f}%", 100 * share_of(work, bill)), figure_text(figure_of(work.flops), Measure::flops),
          std::move(name)};
  if (!bill.total.flops.is_number()) std::swap(row[1], row[2]);
  return row;
}

std::vector<Row> uncounted_rows(const Cost& cost) {
  const std::vector<Uncounted>& all = cost.bill().uncounted;
  std::vector<Row> rows = mapped(first_of(all, heaviest_in_text), [&](const Uncounted& gap) {
    return Row{fmt::format("{}: {}", gap, cost.reason(gap))};
  });
  if (all.size() > rows.size())
    rows.push_back({fmt::format("... and {} more, which --format json lists", all.size() - rows.size())});
  return rows;
}

void write_heavy_work(JsonWriter& json, const Work& work, const Bill& bill) {
  write_figure(json, "macs", figure_of(work.macs));
  write_figure(json, "flops", figure_of(work.flops));
  json.key("share").literal(fmt::format("{:.4f}", share_of(work, bill)));
}

void write_node_name(JsonWriter& json, const Node& node) {
  json.key("name").string(shown(node.label()));
  json.key("op_type").string(shown(node.op->type));
}

void write_gap(JsonWriter& json, const Uncounted& gap, const Cost& cost) {
  gap.node ? write_node_name(json, *gap.node) : json.key("name").string(shown(gap.value->name));
  json.key("reason").string(shown(cost.reason(gap)));
  json.key("missing_from").array([&] {
    if (gap.lacks_macs) json.string("macs");
    if (gap.lacks_flops) json.string("flops");
    if (gap.lacks_memory) json.string("peak_activation_bytes");
  });
}

}  // namespace

std::string cost_sections(const Cost& cost) {
  const Bill& bill = cost.bill();
  const std::vector<HeavyNode> nodes = heaviest_nodes(bill);
  const std::vector<HeavyModule> modules = heaviest_modules(nodes);
  const auto node_row = [&](const HeavyNode& each) {
    return heavy_row(each.work, bill, fmt::format("{} {}", qualified_name(*each.node->op), each.node->label()));
  };
  const auto module_row = [&](const HeavyModule& each) {
    return heavy_row(each.work, bill, each.path + (each.is_remainder ? ", outside its submodules" : ""));
  };
  const std::string order = bill.total.flops.is_one_term()
                                ? ", by FLOPs"
                                : fmt::format(", by FLOPs with each free dimension at {}", ranking_size);
  return section("Cost", total_rows(cost)) + section("Not counted", uncounted_rows(cost)) +
         section("Heaviest nodes" + order, mapped(first_of(nodes, heaviest_in_text), node_row)) +
         section("Heaviest modules" + order, mapped(first_of(modules, heaviest_in_text), module_row));
}

void write_figure(JsonWriter& json, std::string_view key, const Figure& figure) {
  if (figure.number || figure.exact.empty()) {
    json.key(key).literal(figure.number ? figure.exact : "null");
  } else {
    json.key(key).string(shown(figure.exact));
  }
}

void write_cost(JsonWriter& json, const Cost& cost) {
  const Bill& bill = cost.bill();
  const CostSummary summary = summary_of(cost);
  const std::vector<HeavyNode> nodes = heaviest_nodes(bill);
  const std::vector<HeavyModule> modules = heaviest_modules(nodes);
  json.object(Layout::lines, [&] {
    write_figure(json, "macs", summary.macs);
    write_figure(json, "flops", summary.flops);
    write_figure(json, "peak_activation_bytes", summary.peak_activation_bytes);
    if (const Node* fullest = bill.peak.moments().front().node; fullest && summary.peak_activation_bytes.number)
      json.key("peak_node").string(shown(fullest->label()));
    json.key("complete").boolean(bill.uncounted.empty() && bill.peak.is_whole());
    json.key("uncounted").objects(Layout::lines, bill.uncounted, [&](const Uncounted& gap) {
      write_gap(json, gap, cost);
    });
    json.key("worst_cases").strings(bill.worst_cases, [](const Node* node) { return shown(node->label()); });
    json.key("heaviest_nodes").objects(Layout::lines, first_of(nodes, heaviest_in_json), [&](const HeavyNode& each) {
      write_node_name(json, *each.node);
      write_heavy_work(json, each.work, bill);
    });
    json.key("heaviest_modules")
        .objects(Layout::lines, first_of(modules, heaviest_in_json), [&](const HeavyModule& each) {
          json.key("name").string(shown(each.path));
          if (each.is_remainder) json.key("remainder").boolean(true);
          write_heavy_work(json, each.work, bill);
        });
  });
}

NodeCosts::NodeCosts(const Cost& cost) : cost_(cost) {
  for (const Uncounted& gap : cost.bill().uncounted) {
    if (gap.node && gap.lacks_flops) gaps_.emplace(gap.node, &gap);
  }
}

std::string NodeCosts::text(const Node& node) const {
  const auto [macs, flops] = figures_of(node);
  std::vector<std::string> parts;
  if (!macs.exact.empty() && macs.number != 0) parts.push_back(figure_text(macs, Measure::macs) + " MACs");
  if (!flops.exact.empty() && flops.number != 0) parts.push_back(figure_text(flops, Measure::flops) + " FLOPs");
  if (const auto gap = gaps_.find(&node); gap != gaps_.end())
    parts.push_back("not counted: " + cost_.reason(*gap->second));
  return separated(parts, ", ");
}

void NodeCosts::write_members(JsonWriter& json, const Node& node) const {
  const auto [macs, flops] = figures_of(node);
  write_figure(json, "macs", macs);
  write_figure(json, "flops", flops);
  if (const auto gap = gaps_.find(&node); gap != gaps_.end())
    json.key("uncounted").string(shown(cost_.reason(*gap->second)));
}

std::pair<Figure, Figure> NodeCosts::figures_of(const Node& node) const {
  const auto found = cost_.bill().by_node.find(&node);
  const Work work = found == cost_.bill().by_node.end() ? Work() : found->second;
  const auto gap = gaps_.find(&node);
  const bool has_gap = gap != gaps_.end();
  const bool holds_gap = cost_.bill().partly_counted.contains(&node);
  return {figure_of(work.macs, holds_gap || (has_gap && gap->second->lacks_macs)),
          figure_of(work.flops, holds_gap || has_gap)};
}

}  // namespace onnxlint::views
