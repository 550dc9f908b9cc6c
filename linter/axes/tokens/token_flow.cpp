#include "linter/axes/tokens/token_flow.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "linter/axes/scrambles.h"
#include "linter/load/tensor_data.h"
#include "linter/ops/traits.h"

namespace onnxlint::axes {
namespace {

// Beyond this budget every cell is doubtful.
constexpr std::int64_t cells_for_any_model = 1 << 20;
constexpr std::int64_t cells_for_each_node = 128;
constexpr std::size_t widest_node = 128;

bool is_stored(const Facts& facts) {
  return facts.constant || (facts.values && std::ranges::all_of(*facts.values, [](const Expr& each) {
                              return each.number().has_value();
                            }));
}

}  // namespace

TokenFlow::TokenFlow(Analyses& analyses, const Inference& inference, const Scenario& scenario)
    : Dataflow(analyses, Grid()),
      model_(analyses.model()),
      inference_(inference),
      declared_(analyses.get<Inference>()),
      definitions_(analyses.get<Definitions>()),
      scenario_(scenario),
      lookup_([this](const Value* value) -> const Grid& { return grid_of(value); }),
      cells_left_(cells_for_any_model + (cells_for_each_node * model_.node_count)) {
  walk(*model_.graph);
}

const Node* TokenFlow::leak_into(const Value& value) const {
  if (!of(&value)) return nullptr;
  const std::span<const Cell> cells = of(&value)->cells();
  const auto found = std::ranges::find_if(cells, [](const Cell& cell) { return cell.leak && !cell.is_marked; });
  return found == cells.end() ? nullptr : found->leak;
}

TokenFlow::State TokenFlow::source(const Value& value) {
  const auto given = scenario_.inputs.find(&value);
  if (given != scenario_.inputs.end()) return given->second;
  return is_stored(inference_.of(value)) ? State() : Grid();
}

TokenFlow::State TokenFlow::pass(const Passage& passage) {
  return passage.kind == Passage::Kind::whole && !passage.or_from ? grid_of(passage.from) : Grid();
}

// A branch that the caller chooses may be meant for other calls than this one.
bool TokenFlow::enters(const Node& node, const Graph& graph) const {
  if (!graph.owner) return true;
  const auto condition = node.is("If") ? inference_.integers(node.input(0)) : std::nullopt;
  return condition && condition->size() == 1 && (condition->front() != 0) == (graph.attribute == "then_branch");
}

const Grid& TokenFlow::grid_of(const Value* value) {
  if (!of(value)) {
    set(value, cells_left_ > 0 ? stored_cells(inference_.of(value)) : Grid());
    cells_left_ -= std::ssize(of(value)->cells());
  }
  return *of(value);
}

Grid TokenFlow::stored_cells(const Facts& facts) const {
  Extents sizes = GridOperands::numbers(Operands::dims_of(facts));
  const std::optional<std::int64_t> count = facts.rank() ? Grid::count_of_cells(sizes) : std::nullopt;
  if (facts.constant && is_float(facts.element) && count != 1) {
    // A stored mask has a row for each query and a column for each key. All else is a weight.
    const bool is_matrix = sizes.size() > 1 && sizes.back() > 1 && sizes[sizes.size() - 2] > 1;
    if (!is_matrix || (!count && sizes.size() != 4 && sizes.back() != sizes[sizes.size() - 2]))
      return Grid(Cell::near());
  }
  const auto numbers = count ? known_reals(model_, facts) : std::nullopt;
  if (!numbers || std::ssize(*numbers) != count) return Grid();
  std::vector<Cell> cells;
  for (const double number : *numbers) cells.push_back(std::isnan(number) ? Cell() : Cell::exactly(number));
  return {std::move(sizes), std::move(cells)};
}

Grid TokenFlow::filling_of(const Node& constant_of_shape) const {
  const Attribute* given = constant_of_shape.attribute("value");
  if (!given) return Grid(Cell::exactly(0));
  const auto numbers = given->tensor() ? read_reals(model_, *given->tensor(), 1) : std::nullopt;
  return numbers && numbers->size() == 1 && !std::isnan(numbers->front()) ? Grid(Cell::exactly(numbers->front()))
                                                                          : Grid();
}

void TokenFlow::look_for_blindness(const Node& node, const Grid& weights, std::int64_t queries, std::int64_t keys) {
  if (blind_attention_ || queries != scenario_.new_tokens || keys != scenario_.tokens.length) return;
  for (std::int64_t query = 0; query < queries; ++query) {
    const auto weight = [&](std::int64_t key) { return weights.at(std::array<std::int64_t, 4>{0, 0, query, key}); };
    if (weight(query).kind != Cell::Kind::near || !weight(query + 1).is(0) || !weight(keys - queries + query).is(0))
      return;
  }
  blind_attention_ = &node;
}

void TokenFlow::transfer(const Node& node) {
  const GridOperands operands(Operands(node, inference_, definitions_), lookup_, scenario_.tokens);
  const bool is_open =
      std::ranges::any_of(node.attributes, [](const Attribute& each) { return !each.reference.empty(); });
  for (std::size_t output = 0; output < node.outputs.size(); ++output) {
    if (!node.outputs[output]) continue;
    State grid;
    if (is_stored(operands.result_facts(output))) {
      set(node.outputs[output], grid);
      continue;
    }
    if (cells_left_ <= 0 || is_open || node.inputs.size() + node.outputs.size() > widest_node || !node.input(0)) {
      grid = Grid();
    } else if (node.is("Reshape") && scramble_at(node, declared_)) {
      grid = Grid(Cell::near());  // That is a fault of its own, from which nothing should cascade.
    } else if (node.is("ConstantOfShape")) {
      grid = filling_of(node);
    } else if (has_trait(node, Trait::attends) && output == 0) {
      Attended attended = attended_cells(operands);
      look_for_blindness(node, attended.weights, attended.queries, attended.keys);
      const bool has_all_tokens = attended.queries == scenario_.new_tokens && attended.keys == scenario_.tokens.length;
      if (!miscount_.node && has_all_tokens && attended.stated_keys && attended.stated_keys != attended.keys)
        miscount_ = {&node, attended.keys - attended.queries, attended.queries, *attended.stated_keys};
      cells_left_ -= attended.queries * attended.keys;
      grid = std::move(attended.result);
    } else if (grid = moved_cells(operands, output); !grid) {
      grid = computed_cells(operands, output);
    }
    if (const Extents sizes = node.is("Softmax") ? operands.sizes(0) : Extents(); sizes.size() > 2)
      look_for_blindness(node, *grid, sizes[sizes.size() - 2], sizes.back());
    cells_left_ -= std::ssize(grid->cells()) + (of(node.input(0)) ? std::ssize(of(node.input(0))->cells()) : 0);
    set(node.outputs[output], std::move(grid));
  }
}

}  // namespace onnxlint::axes
