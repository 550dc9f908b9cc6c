#include "linter/analysis/baked_inputs.h"

#include <deque>
#include <unordered_set>
#include <utility>

#include "linter/analysis/value_patterns.h"
#include "linter/load/tensor_data.h"
#include "linter/model/wording.h"
#include "linter/origin/exporter.h"
#include "linter/origin/torch_metadata.h"
#include "linter/shapes/inference.h"
#include "linter/structure/chains.h"
#include "linter/structure/dependence.h"
#include "linter/structure/liveness.h"

namespace onnxlint {
namespace {

// An RGB image of 1024 by 1024. Larger tensors are judged by the graph alone.
constexpr std::size_t most_elements_sampled = 1 << 22;

bool is_layer(const Node& node) { return has_trait(node, Trait::layer); }

// What exporters and quantisers put between a weight and its layer.
bool prepares_weight(const Node& node) {
  return has_trait(node, Trait::dequantizes | Trait::unpacks | Trait::casts | Trait::copies) || node.is("Transpose");
}

// `/lidar/Conv` or `lidar.weight` gives `lidar`.
std::string module_of(std::string_view name, char separator) {
  const std::size_t end = name.rfind(separator);
  if (end == std::string_view::npos) return {};
  std::string module(name.substr(0, end));
  std::ranges::replace(module, '/', '.');
  return module.starts_with('.') ? module.substr(1) : module;
}

constexpr Advice uniform_noise{.pytorch = "`torch.rand`", .otherwise = "uniform noise"};
constexpr Advice normal_noise{.pytorch = "`torch.randn`", .otherwise = "standard normal noise"};

class Finder {
 public:
  explicit Finder(Analyses& analyses) : analyses_(analyses), kinds_(torch::tensor_kinds(*analyses.model().graph)) {}

  std::optional<BakedBranch> branch_from(const Value& value) {
    const Attribute* held =
        value.producer && value.producer->is("Constant") ? value.producer->attribute("value") : nullptr;
    const Tensor* tensor = held ? held->tensor() : value.initializer;
    if (!tensor || tensor->element_count() < 2) return std::nullopt;

    BakedBranch branch{.constant = &value};
    const bool is_captured = kinds_.get(value.name) == torch::TensorKind::constant;
    if (is_captured) branch.source_name = value.name;
    const bool is_folded = !held && !is_captured && read_folded_sources(branch);
    // A short vector of integers is a shape or a list of axes.
    const bool is_data = is_float(tensor->type) || tensor->dims.size() > 1;
    if (!is_data || (!held && !is_captured && !is_folded) || !analyses_.get<Liveness>().is_live(value))
      return std::nullopt;

    follow(branch, is_folded);
    if ((!branch.layer && !is_folded) || counts_up(*tensor)) return std::nullopt;
    if (is_folded &&
        std::ranges::any_of(value.uses, [](const Use& use) { return is_layer(*use.node) && use.input > 0; })) {
      return std::nullopt;  // A weight with a fixed mask, say.
    }
    weigh(branch, *tensor, is_folded);
    return branch;
  }

  // Nothing marks a registered buffer, or a constant that an optimizer has made an initializer. A learned tensor looks
  // the same, so both its values and its use must be those of an example input.
  std::optional<BakedBranch> branch_from_unmarked(const Value& value) {
    const Tensor* tensor = value.initializer;
    if (!tensor || value.input || !is_float(tensor->type) || tensor->dims.size() < 2 ||
        kinds_.get(value.name) == torch::TensorKind::parameter) {
      return std::nullopt;
    }
    BakedBranch branch{.constant = &value};
    follow(branch, false);
    if (!branch.layer || !branch.join || !is_fused_like_input(branch, *tensor)) return std::nullopt;
    const auto values = read_reals(analyses_.model(), *tensor, most_elements_sampled);
    if (!values || !noise_kind(*values)) return std::nullopt;
    weigh(branch, *tensor, false);
    return branch;
  }

 private:
  // Whether the optimizer computed it from both a captured tensor and a parameter.
  bool read_folded_sources(BakedBranch& branch) const {
    bool has_parameter = false;
    for (const std::string_view source : torch::folded_from(*branch.constant)) {
      if (kinds_.get(source) == torch::TensorKind::constant) branch.source_name = source;
      if (kinds_.get(source) != torch::TensorKind::parameter) continue;
      if (!std::exchange(has_parameter, true)) branch.module = module_of(source, '.');
    }
    return has_parameter && !branch.source_name.empty();
  }

  // Breadth first through what stays constant. Each value is passed once, whatever the number of constants.
  void follow(BakedBranch& branch, bool is_learned) {
    const auto& dependence = analyses_.get<Dependence>();
    std::deque<std::pair<const Value*, bool>> pending{{branch.constant, is_learned}};
    while (!pending.empty()) {
      const auto [value, after_layer] = pending.front();
      pending.pop_front();
      for (const Use& use : value->uses) {
        const Node& node = *use.node;
        const Value* output = node.first_output();
        if (!output || ignores_elements(node, use.input) || !analyses_.get<Liveness>().is_live(node)) continue;
        if (dependence.on_input(*output)) {
          if (after_layer && !branch.join) branch.join = &node;
          if (after_layer && node.is("MatMul")) branch.attends = true;
          continue;
        }
        const bool learns = is_layer(node) && use.input == 0 && stored_weight(node.input(1));
        const bool embeds = node.is("Gather") && use.input == 1 && is_embedding(node.input(0));
        if (!after_layer && !learns && !embeds && mixes_with_weights(node, use.input)) continue;
        if ((learns || embeds) && !branch.layer && !is_learned) set_layer(branch, node, node.input(learns ? 1 : 0));
        if (passed_.insert(output).second) pending.emplace_back(output, after_layer || learns || embeds);
      }
    }
  }

  [[nodiscard]] const Value* stored_weight(const Value* operand) const {
    const Value* stored = prepared_.of(operand);
    return stored && stored->initializer ? stored : nullptr;
  }

  // Position ids.
  [[nodiscard]] bool counts_up(const Tensor& tensor) const {
    const auto ids = read_integers(analyses_.model(), tensor);
    return ids && std::ranges::adjacent_find(*ids, [](std::int64_t a, std::int64_t b) { return a >= b; }) == ids->end();
  }

  [[nodiscard]] bool is_embedding(const Value* table) const {
    const Value* stored = stored_weight(table);
    return stored && stored->initializer->dims.size() == 2 && stored->name.ends_with("weight");
  }

  // The constant only shapes or scales a parameter, such as a learned query.
  bool mixes_with_weights(const Node& node, std::size_t own_input) const {
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      const Value* stored = i == own_input ? nullptr : stored_weight(node.inputs[i]);
      const bool is_norm = has_trait(node, Trait::normalizes);
      if (stored && !is_norm && is_float(stored->initializer->type) && stored->initializer->dims.size() > 1 &&
          kinds_.get(stored->name) != torch::TensorKind::constant) {
        return true;
      }
    }
    return own_input > 0 && (node.is("Gather") || node.is("Reshape") || node.is("Expand") || is_layer(node));
  }

  void set_layer(BakedBranch& branch, const Node& layer, const Value* weight) const {
    branch.layer = &layer;
    branch.module = module_of(stored_weight(weight)->name, '.');
    if (branch.module.empty() && layer.name.starts_with('/')) branch.module = module_of(layer.name, '/');
  }

  // If the branch was folded, `tensor` is its result.
  void weigh(BakedBranch& branch, const Tensor& tensor, bool is_folded) {
    const Model& model = analyses_.model();
    const auto values = read_reals(model, tensor, most_elements_sampled);
    if (std::ranges::none_of(model.graph->inputs,
                             [](const ValueInfo& input) { return input.value->is_required_input(); })) {
      branch.evidence.emplace_back("the model has no inputs at all");
    }
    const auto noise = values && !is_folded ? noise_kind(*values) : std::nullopt;
    if (noise) {
      branch.evidence.push_back(
          fmt::format("its values look like {}, as example inputs do",
                      analyses_.get<Exporter>().choose(noise == Noise::uniform ? uniform_noise : normal_noise)));
    }
    if (branch.source_name.find("lifted_tensor") != std::string_view::npos) {
      branch.evidence.push_back(fmt::format(
          "the exporter calls it {}: a tensor that is no attribute of any module, such as a default argument",
          quote(branch.source_name)));
    }
    const bool is_lookup = branch.layer && branch.layer->is("Gather");  // Segment ids are often fixed by design.
    if (!branch.join || is_lookup) return;
    if (values && (is_folded ? varies_smoothly(tensor, *values) : is_computed_table(tensor, *values))) return;
    if (branch.join->is("Concat")) {
      branch.evidence.push_back(
          fmt::format("{} puts the result side by side with features of the real inputs", *branch.join));
    } else if (!branch.attends && meets_its_like(*branch.join)) {
      branch.evidence.push_back(fmt::format("{} merges the result with features of the same shape", *branch.join));
    }
  }

  // Learned tokens and prompts are appended to a sequence or added to it, and are often repeated for each sample.
  // A second input has the batch axis from the start, and is put beside the features or added to their map.
  bool is_fused_like_input(const BakedBranch& branch, const Tensor& tensor) {
    const Node& join = *branch.join;
    const Shape joined = analyses_.get<Inference>().of(join.output(0)).shape;
    if (branch.attends || !joined || joined->size() < 2 || differ(joined->front(), tensor.dims.front())) return false;
    const bool convolves = has_trait(*branch.layer, Trait::convolves);
    if (!join.is("Concat")) return convolves && meets_its_like(join);
    const std::int64_t rank = std::ssize(*joined);
    const Attribute* given = join.attribute("axis");
    const std::int64_t axis = given ? given->integer().value_or(0) : 0;
    return (axis < 0 ? axis + rank : axis) == (convolves ? 1 : rank - 1);
  }

  // A table is broadcast over the batch; a second input has a batch of its own.
  bool meets_its_like(const Node& join) {
    if (!has_trait(join, Trait::arithmetic | Trait::clamps)) return false;
    const auto& inference = analyses_.get<Inference>();
    const Shape left = inference.of(join.input(0)).shape;
    const Shape right = inference.of(join.input(1)).shape;
    return left && right && std::ranges::equal(*left, *right, [](const Expr& a, const Expr& b) { return a.is(b); });
  }

  Analyses& analyses_;
  NameMap<torch::TensorKind> kinds_;
  ChainStarts prepared_{prepares_weight};
  std::unordered_set<const Value*> passed_;
};

}  // namespace

BakedInputs::BakedInputs(Analyses& analyses) {
  Finder finder(analyses);
  for (const Value* value : analyses.model().graph->values) {
    if (std::optional<BakedBranch> branch = finder.branch_from(*value)) branches_.push_back(std::move(*branch));
  }
  // Second, since a value is followed only once.
  for (const Value* value : analyses.model().graph->values) {
    if (auto branch = finder.branch_from_unmarked(*value)) branches_.push_back(std::move(*branch));
  }
}

}  // namespace onnxlint
