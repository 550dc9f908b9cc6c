#include "rules/interface/batch/pinned_reshape.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "linter/axes/second_inference.h"
#include "linter/edit/node_edits.h"
#include "linter/shapes/sizes.h"
#include "rules/interface/batch/free_dimension.h"

namespace onnxlint {
namespace {

struct FreedReshape {
  const Node* node = nullptr;
  Expr symbol;
  std::vector<std::int64_t> target;
  std::vector<Expr> result;
};

// Absent unless the node is a Reshape that pins one dimension, and the axis that should vary can be told.
std::optional<FreedReshape> freed_reshape(const Node& node, const Inference& inference) {
  if (!node.is("Reshape") || !node.output(0)) return std::nullopt;
  const Facts& input = inference.of(node.input(0));
  std::optional<std::vector<std::int64_t>> target = inference.integers(node.input(1));
  if (!target || !input.rank() || !std::ranges::all_of(*input.shape, &Expr::is_explicit)) return std::nullopt;
  if (std::ranges::any_of(*target, [](std::int64_t size) { return size <= 0; })) return std::nullopt;
  const std::vector<Expr> symbols = symbols_in(input.count());
  if (symbols.size() != 1 || std::ranges::count_if(*input.shape, &Expr::is_symbolic) != 1) return std::nullopt;

  // The axis that starts where the input's dynamic one does, so that no element changes its sample or position.
  const auto dynamic = std::ranges::find_if(*input.shape, &Expr::is_symbolic);
  const Expr blocks = product({input.shape->begin(), dynamic});
  std::vector<Expr> sizes(target->begin(), target->end());
  const Expr old_size = floor_div(product(sizes), blocks * product({dynamic + 1, input.shape->end()}));
  const auto others = [&](std::size_t axis) {
    return product(Dims(sizes).first(axis)) * product(Dims(sizes).subspan(axis + 1));
  };
  std::vector<std::size_t> candidates;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    const bool divides = exact_div(input.count(), others(axis)).is_known();
    if (divides && product(Dims(sizes).first(axis)).is(blocks)) candidates.push_back(axis);
  }
  // Axes of size 1 give several. The one with the dynamic axis's size is meant, and of those the one in its place.
  const auto rank = [&](std::size_t axis) {
    return std::pair(!sizes[axis].is(old_size), std::cmp_not_equal(axis, dynamic - input.shape->begin()));
  };
  if (candidates.empty()) return std::nullopt;
  const std::size_t axis = std::ranges::min(candidates, {}, rank);
  (*target)[axis] = -1;
  sizes[axis] = exact_div(input.count(), others(axis));
  return FreedReshape{&node, symbols.front(), std::move(*target), std::move(sizes)};
}

// The model as it would be with every such Reshape freed. One inference serves all dimensions: what is proved of one
// holds at any size of the others, also at the size to which they stay pinned.
class FreedModel {
 public:
  explicit FreedModel(Analyses& analyses)
      : inference_(analyses, [this](const Node& node, const Inference& so_far) { return suppose(node, so_far); }) {
    for (const Contradiction& stale : inference_.contradictions()) {
      if (stale.graph != analyses.model().graph || !stale.declaration->value->is_output) continue;
      for (const Expr& symbol : symbols_in(stale.inferred.count())) reshapes_.erase(in_words(symbol));
    }
    // With a fault, no size need have run.
    if (std::ranges::count(analyses.get<Inference>().faults(), FaultKind::shape, &Fault::kind) > 0) reshapes_.clear();
    // All or none: were only some proved, `--fix` would take a pass for each few, and so quadratic time.
    if (reshapes_.size() > most_proofs) reshapes_.clear();
    std::erase_if(reshapes_, [&](const auto& entry) {
      const auto has_other_targets = [&](const FreedReshape& each) { return unfit_.contains(each.node); };
      return std::ranges::any_of(entry.second, has_other_targets) ||
             !is_free(entry.second.front().symbol, analyses, inference_);
    });
  }

  [[nodiscard]] const Inference& inference() const { return inference_; }

  /// Empty unless they free the dimension, and leave the outputs their declared shapes.
  [[nodiscard]] std::span<const FreedReshape> reshapes_of(const Expr& symbol) const {
    const auto found = reshapes_.find(in_words(symbol));
    return found != reshapes_.end() ? found->second : std::span<const FreedReshape>();
  }

 private:
  // Each is a pass over the model.
  static constexpr std::size_t most_proofs = 64;

  // A node in a function or a loop comes here more than once, and one target must serve each time.
  std::optional<std::vector<Expr>> suppose(const Node& node, const Inference& so_far) {
    if (!node.is("Reshape")) return std::nullopt;
    const std::optional<FreedReshape> freed = freed_reshape(node, so_far);
    const std::vector<std::int64_t> target = freed ? freed->target : std::vector<std::int64_t>();
    const auto [earlier, is_first] = targets_.emplace(&node, target);
    if (earlier->second != target) unfit_.insert(&node);
    if (!freed) return std::nullopt;
    if (is_first || earlier->second != target) reshapes_[in_words(freed->symbol)].push_back(*freed);
    return freed->result;
  }

  // These are filled while `inference_` is made.
  std::map<std::string, std::vector<FreedReshape>> reshapes_;
  std::unordered_map<const Node*, std::vector<std::int64_t>> targets_;
  std::unordered_set<const Node*> unfit_;
  Inference inference_;
};

}  // namespace

void offer_free_reshapes(Report& report, const Node& pinning, Context& context) {
  const std::optional<FreedReshape> first = freed_reshape(pinning, context.get<Inference>());
  if (!first || !axes::affords_second_inference(context.analyses())) return;
  const auto& freed = context.get<FreedModel>();
  const std::span<const FreedReshape> reshapes = freed.reshapes_of(first->symbol);
  if (reshapes.empty()) return;
  const auto free_all = [&](Edits& edits) {
    for (const FreedReshape& each : reshapes) {
      set_constant_input(edits, *each.node, 1, "shape", Literal::list<std::int64_t>(ElementType::int64, each.target),
                         context.get<FreshNames>());
    }
    redeclare(edits, reshapes.front().symbol, context.model(), freed.inference());
  };
  const std::string others =
      reshapes.size() == 1 ? "" : fmt::format(", and free {}", count_of(reshapes.size() - 1, "more `Reshape` node"));
  report.unsafe_fix(
      fmt::format("give {} the target {}{}; sizes that failed now run", pinning, list_text(first->target), others),
      free_all);
}

}  // namespace onnxlint
