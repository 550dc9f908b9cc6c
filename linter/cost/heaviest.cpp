#include "linter/cost/heaviest.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "linter/origin/source_map.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

constexpr std::size_t longest_scope = 400;

// TensorFlow's converters leave a node's scopes in its name, and join the names of fused nodes with `;`.
std::string module_of(const Node& node) {
  std::string path = module_path(node);
  const std::string_view name = node.name.substr(0, node.name.find(';'));
  const std::size_t end = name.rfind('/');
  return !path.empty() || end > longest_scope ? path : std::string(name.substr(0, end));
}

// Each estimate is worked out once.
template <class Item>
std::vector<Item> heaviest_first(std::vector<Item> items) {
  auto ranks = mapped(items, [](Item& item) { return std::pair(item.work.flops.estimate(), &item); });
  std::ranges::stable_sort(ranks, std::greater(), &std::pair<double, Item*>::first);
  return mapped(ranks, [](const auto& rank) { return std::move(*rank.second); });
}

}  // namespace

std::vector<HeavyNode> heaviest_nodes(const Bill& bill) {
  std::vector<HeavyNode> nodes;
  for (const auto& [node, work] : bill.by_node) {
    const bool holds_graphs = node->op->domain.empty() && std::ranges::any_of(node->attributes, &Attribute::graph);
    if (!node->graph->function && !holds_graphs && work.is_known() && !work.flops.is_zero())
      nodes.push_back({node, work});
  }
  std::ranges::sort(nodes, {}, [](const HeavyNode& each) { return each.node->id; });
  return heaviest_first(std::move(nodes));
}

std::vector<HeavyModule> heaviest_modules(std::span<const HeavyNode> nodes) {
  std::map<std::string, Work> own;
  double total = 0;
  for (const auto& [node, work] : nodes) {
    Work& sum = own[module_of(*node)];
    sum = sum + work;
    total += work.flops.estimate();
  }
  own.erase("");

  // At most one part of a module has more than half, so the modules that give way form a chain.
  std::vector<HeavyModule> modules;
  for (std::size_t depth = 0; !own.empty();) {
    const auto part_of = [&](const std::string& path) { return path.substr(0, path.find_first_of("./", depth + 1)); };
    std::map<std::string, Work> parts;
    for (const auto& [path, work] : own) parts[part_of(path)] = parts[part_of(path)] + work;
    std::string opened;
    for (const auto& [path, work] : parts) {
      const auto is_inside = [&](const auto& each) { return each.first != path && part_of(each.first) == path; };
      if (work.flops.estimate() > total / 2 && std::ranges::any_of(own, is_inside)) {
        opened = path;
      } else {
        modules.push_back({path, work});
      }
    }
    std::erase_if(own, [&](const auto& each) { return part_of(each.first) != opened; });
    if (const auto rest = own.extract(opened)) modules.push_back({opened, rest.mapped(), true});
    depth = opened.size();
  }
  return heaviest_first(std::move(modules));
}

}  // namespace onnxlint
