// Decision trees, in the old form with a list of all nodes and in the new one with leaves apart.

#include <array>
#include <tuple>
#include <utility>

#include "linter/load/tensor_data.h"
#include "linter/shapes/call.h"
#include "linter/shapes/operators/ml/predictor.h"

namespace onnxlint {
namespace {

using Integers = std::span<const std::int64_t>;

constexpr std::int64_t no_branch = -1;

// Branches are numbered by their position in the `nodes_` lists.
struct Forest {
  std::vector<std::int64_t> roots;
  std::vector<std::array<std::int64_t, 2>> children;
};

void check_feature(const Call& call, std::int64_t branch, const Expr& features) {
  const std::int64_t feature = call.items<std::int64_t>("nodes_featureids")[branch];
  if (feature >= 0 && !is_at_most(features, feature)) return;
  throw call
      .fault(FaultKind::index, "{} tests feature {} (entry {} of `nodes_featureids`), but {} has {} features",
             call.node(), feature, branch, call.name(0), features)
      .help("pass the features that the trees were fitted on; they are counted from 0")
      .tolerated(feature < 0 || !std::in_range<std::int32_t>(feature));
}

// Depth first, without recursion. Branches may share a child, as LightGBM's tests of membership do.
void walk(const Call& call, const Forest& forest, const Expr& features) {
  enum class Visit : std::uint8_t { not_yet, open, done };
  std::vector<Visit> visits(forest.children.size());
  std::vector<std::int64_t> pending = forest.roots;
  while (!pending.empty()) {
    const std::int64_t branch = pending.back();
    if (visits[branch] != Visit::not_yet) {
      visits[branch] = Visit::done;
      pending.pop_back();
      continue;
    }
    visits[branch] = Visit::open;
    check_feature(call, branch, features);
    for (const std::int64_t child : forest.children[branch]) {
      if (child == no_branch || visits[child] == Visit::done) continue;
      if (visits[child] == Visit::open) {
        throw call
            .fault(FaultKind::attribute, "a tree of {} has a cycle: entry {} of its nodes leads back to entry {}",
                   call.node(), branch, child)
            .help("convert the model again; an input that takes this path never reaches a leaf")
            .tolerated(child != branch);
      }
      pending.push_back(child);
    }
  }
}

void check_ids(const Call& call, std::string_view name, std::int64_t count, std::string_view what) {
  for (const std::int64_t id : call.items<std::int64_t>(name)) {
    if (id >= 0 && id < count) continue;
    throw call
        .fault(FaultKind::index, "{} of {} holds {}, but there are {} {}", quote(name), call.node(), id, count, what)
        .help("use numbers from 0 to {}", count - 1)
        .tolerated(id < 0 && name == "leaf_targetids");  // ONNX Runtime can run such a tree.
  }
}

// Finds the position of a node in the old form from the ids of its tree and of itself.
class NodeIndex {
 public:
  explicit NodeIndex(const Call& call) : call_(call) {
    const Integers trees = call.items<std::int64_t>("nodes_treeids");
    const Integers nodes = call.items<std::int64_t>("nodes_nodeids");
    for (std::int64_t i = 0; i < std::ssize(nodes); ++i) entries_.emplace_back(Id(trees[i], nodes[i]), i);
    std::ranges::sort(entries_);
    const auto twice = std::ranges::adjacent_find(entries_, {}, &Entry::first);
    if (twice == entries_.end()) return;
    throw call
        .fault(FaultKind::attribute, "{} has node {} of tree {} twice", call.node(), twice->first.second,
               twice->first.first)
        .help("give the nodes of a tree different numbers in `nodes_nodeids`");
  }

  [[nodiscard]] std::int64_t find(std::int64_t tree, std::int64_t node, std::string_view named_in) const {
    const auto found = std::ranges::lower_bound(entries_, Id(tree, node), {}, &Entry::first);
    if (found != entries_.end() && found->first == Id(tree, node)) return found->second;
    throw call_
        .fault(FaultKind::index, "{} of {} names node {} of tree {}, which does not exist", quote(named_in),
               call_.node(), node, tree)
        .help("name a node that `nodes_treeids` and `nodes_nodeids` list");
  }

 private:
  using Id = std::pair<std::int32_t, std::int32_t>;  // As narrow as ONNX Runtime's.
  using Entry = std::pair<Id, std::int64_t>;

  const Call& call_;
  std::vector<Entry> entries_;
};

// Since version 3 a list of floats may be a tensor instead. Returns the name of the one that is there.
std::string either_form(const Call& call, const std::string& name) {
  const std::string tensor = name + "_as_tensor";
  if (!call.given(tensor)) return name;
  if (const Tensor* value = call.given(tensor)->tensor(); value && value->dims.size() > 1) {
    throw call
        .fault(FaultKind::attribute, "{} of {} is {}, but must be a vector", quote(tensor), call.node(),
               type_text(*value))
        .help("flatten it")
        .tolerated();
  }
  return length_of(call, tensor) == 0 ? name : std::string(choose_attribute(call, {name, tensor}));
}

void check_modes(const Call& call) {
  constexpr auto known = std::to_array<std::string_view>(
      {"BRANCH_LEQ", "LEAF", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT", "BRANCH_EQ", "BRANCH_NEQ", "BRANCH_MEMBER"});
  for (const std::string_view mode : call.items<std::string_view>("nodes_modes")) {
    if (std::ranges::find(known, mode) != known.end()) continue;
    throw call.fault(FaultKind::attribute, "`nodes_modes` of {} holds {}, which is no mode", call.node(), quote(mode))
        .help("use `LEAF`, or `BRANCH_` and one of `LEQ`, `LT`, `GTE`, `GT`, `EQ` and `NEQ`");
  }
}

Forest link_nodes(const Call& call, const NodeIndex& index) {
  const Integers trees = call.items<std::int64_t>("nodes_treeids");
  const std::span<const std::string_view> modes = call.items<std::string_view>("nodes_modes");
  Forest forest{.children = {trees.size(), {no_branch, no_branch}}};
  for (std::size_t side = 0; side < 2; ++side) {
    const std::string_view name = side == 0 ? "nodes_truenodeids" : "nodes_falsenodeids";
    const Integers ids = call.items<std::int64_t>(name);
    for (std::int64_t i = 0; i < std::ssize(trees); ++i) {
      if (modes[i] == "LEAF") continue;
      const std::int64_t child = index.find(trees[i], ids[i], name);
      if (modes[child] != "LEAF") forest.children[i].at(side) = child;
      if (side == 0 && (i == 0 || trees[i] != trees[i - 1])) forest.roots.push_back(i);
    }
  }
  return forest;
}

// `votes` begins the names of the lists that give the leaves their weights: "class" or "target".
void check_listed_trees(const Call& call, const Table& table, const std::string& votes, std::int64_t outputs) {
  const std::int64_t nodes = length_of(call, "nodes_nodeids");
  for (const std::string& name :
       {std::string("nodes_treeids"), std::string("nodes_featureids"), std::string("nodes_modes"),
        std::string("nodes_truenodeids"), std::string("nodes_falsenodeids"), either_form(call, "nodes_values")}) {
    check_length(call, name, nodes, "one for each of `nodes_nodeids`");
  }
  for (const std::string& name :
       {either_form(call, "nodes_hitrates"), std::string("nodes_missing_value_tracks_true")}) {
    if (length_of(call, name) > 0)
      check_length(call, name, nodes, "one for each of `nodes_nodeids`", Runtime::tolerates);
  }
  const std::string ids = votes + "_ids";
  const std::string why = fmt::format("one for each of `{}`", ids);
  check_length(call, votes + "_treeids", length_of(call, ids), why);
  check_length(call, votes + "_nodeids", length_of(call, ids), why);
  const std::string weights = either_form(call, votes + "_weights");
  check_length(call, weights, length_of(call, ids), why,
               weights.ends_with("tensor") ? Runtime::tolerates : Runtime::refuses);
  check_ids(call, ids, outputs, votes == "class" ? "class labels" : "targets");
  check_post_transform(call);
  check_modes(call);

  const NodeIndex index(call);
  const Integers trees = call.items<std::int64_t>(votes + "_treeids");
  const Integers leaves = call.items<std::int64_t>(votes + "_nodeids");
  const std::string leaves_name = votes + "_nodeids";
  for (std::size_t i = 0; i < leaves.size(); ++i) std::ignore = index.find(trees[i], leaves[i], leaves_name);
  walk(call, link_nodes(call, index), table.features);
}

void check_vector(const Call& call, std::string_view name, ElementType element) {
  const Tensor* tensor = call.given(name) ? call.given(name)->tensor() : nullptr;
  if (!tensor || !is_known(element) || (tensor->type == element && tensor->dims.size() == 1)) return;
  throw call
      .fault(FaultKind::attribute, "{} of {} is {}, but must be a vector of {}", quote(name), call.node(),
             type_text(*tensor), element)
      .help("store splits, weights and members in the type of the input, and modes as uint8")
      .tolerated(tensor->type == element);
}

Forest link_branches(const Call& call, std::int64_t branches) {
  const Integers roots = call.items<std::int64_t>("tree_roots");
  Forest forest{{roots.begin(), roots.end()}, {static_cast<std::size_t>(branches), {no_branch, no_branch}}};
  const std::int64_t leaves = length_of(call, "leaf_targetids");
  for (std::size_t side = 0; side < 2; ++side) {
    const std::string_view name = side == 0 ? "nodes_truenodeids" : "nodes_falsenodeids";
    const Integers ids = call.items<std::int64_t>(name);
    const Integers is_leaf = call.items<std::int64_t>(side == 0 ? "nodes_trueleafs" : "nodes_falseleafs");
    for (std::int64_t i = 0; i < branches; ++i) {
      const std::int64_t count = is_leaf[i] != 0 ? leaves : branches;
      if (ids[i] < 0 || ids[i] >= count) {
        throw call
            .fault(FaultKind::index, "entry {} of {} of {} names {} {}, but there are {}", i, quote(name), call.node(),
                   is_leaf[i] != 0 ? "leaf" : "node", ids[i], count)
            .help("use numbers from 0 to {}", count - 1);
      }
      if (is_leaf[i] == 0) forest.children[i].at(side) = ids[i];
    }
  }
  return forest;
}

void check_numbered_modes(const Call& call) {
  constexpr std::int64_t last_mode = 6;
  const Tensor* tensor = call.given("nodes_modes") ? call.given("nodes_modes")->tensor() : nullptr;
  const auto modes = tensor ? read_integers(call.model(), *tensor) : std::nullopt;
  if (!modes || modes->empty() || std::ranges::max(*modes) <= last_mode) return;
  throw call
      .fault(FaultKind::attribute, "`nodes_modes` of {} holds {}, which is no mode", call.node(),
             std::ranges::max(*modes))
      .help("use numbers from 0 to {}", last_mode)
      .tolerated(std::ranges::max(*modes) == last_mode + 1);  // ONNX Runtime's own number for a leaf.
}

}  // namespace

void shapes::classify(Call& call) {
  const std::int64_t classes = read_labels(call, "classlabels_int64s");
  const Table table = read_table(call);
  // A binary classifier may score just one of its classes.
  if (const std::string base = either_form(call, "base_values"); length_of(call, base) > (classes <= 2 ? 2 : 0)) {
    check_length(call, base, classes, "one for each class label", Runtime::tolerates);
  }
  check_listed_trees(call, table, "class", classes);
  call.set_shape(0, {table.rows});
  call.set_shape(1, {table.rows, classes});
}

void shapes::regress(Call& call) {
  const std::int64_t targets = call.require_at_least("n_targets", 1);
  const Table table = read_table(call);
  call.require_one_of("aggregate_function", {"SUM", "AVERAGE", "MIN", "MAX"});
  if (const std::string base = either_form(call, "base_values"); length_of(call, base) > 0) {
    check_length(call, base, targets, "one for each target", Runtime::tolerates);
  }
  check_listed_trees(call, table, "target", targets);
  call.set_shape(0, {table.rows, targets});
}

void shapes::ensemble(Call& call) {
  const Dims table = call.require_rank(0, 2);
  const std::int64_t targets = call.require_at_least("n_targets", 1);
  check_range(call, "aggregate_function", 0, 3);
  check_range(call, "post_transform", 0, 4);
  for (const char* name : {"nodes_splits", "leaf_weights", "membership_values"}) {
    check_vector(call, name, call.in(0).element);
  }
  check_vector(call, "nodes_modes", ElementType::uint8);
  const std::int64_t branches = length_of(call, "nodes_splits");
  for (const char* name : {"nodes_featureids", "nodes_modes", "nodes_truenodeids", "nodes_falsenodeids",
                           "nodes_trueleafs", "nodes_falseleafs"}) {
    check_length(call, name, branches, "one for each of `nodes_splits`");
  }
  for (const char* name : {"nodes_hitrates", "nodes_missing_value_tracks_true"}) {
    if (call.given(name)) check_length(call, name, branches, "one for each of `nodes_splits`");
  }
  check_length(call, "leaf_weights", length_of(call, "leaf_targetids"), "one for each of `leaf_targetids`");
  check_ids(call, "leaf_targetids", targets, "targets");
  check_ids(call, "tree_roots", branches, "nodes");
  check_numbered_modes(call);
  walk(call, link_branches(call, branches), table[1]);
  call.set_shape(0, {table[0], targets});
}

}  // namespace onnxlint
