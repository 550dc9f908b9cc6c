// Finds two subgraphs that one node can compute, and fuses them. fusion.py does the same in Python.

#include <algorithm>
#include <cmath>
#include <onnxlint/plugin.hpp>

using namespace onnxlint::sdk;

namespace {

void check_gelu(const Match& match, Context& context) {
  Report report = context.report(match.root(), "{} nodes spell out GELU of {}", match.nodes().size(), match.value("x"));
  if (match.root().opset() < 20) return;
  report.unsafe_fix("use `Gelu`, which may round otherwise", [&](Editor& edit) {
    edit.replace(match.root().output(0), edit.add_node("Gelu", {match.value("x")}));
  });
}

const Rule spelled_out_gelu{
    .id = "fusion/spelled-out-gelu",
    .manual = {.summary = "GELU is spelled out in several nodes.",
               .fix = "Unsafe: from opset 20, puts one `Gelu` node in their place."},
    .pattern = "Mul(x, Add(Erf(Div(x, 1.4142) | Mul(x, 0.7071)), 1), 0.5)",
    .check_match = check_gelu,
};

std::vector<double> elements_of(const Value& value) {
  std::optional<std::vector<double>> elements = value.facts().tensor().reals(SIZE_MAX);
  if (!elements) throw std::runtime_error(format_text("{} cannot be read", value));
  return std::move(*elements);
}

bool can_fold(const Match& match) {
  const Facts weights = match.value("w").facts();
  const auto has_one_per_channel = [&](const char* name) {
    const Facts facts = match.value(name).facts();
    return facts.tensor() && facts.rank() == 1U && facts.dim(0).is(weights.dim(0));
  };
  return weights.tensor() && (!match.value("b") || has_one_per_channel("b")) &&
         std::ranges::all_of(std::array{"scale", "shift", "mean", "variance"}, has_one_per_channel);
}

void fold(const Match& match, Editor& edit) {
  const Value w = match.value("w");
  const std::vector<double> scale = elements_of(match.value("scale"));
  const std::vector<double> shift = elements_of(match.value("shift"));
  const std::vector<double> mean = elements_of(match.value("mean"));
  const std::vector<double> variance = elements_of(match.value("variance"));
  std::vector<double> weights = elements_of(w);
  std::vector<double> bias = match.value("b") ? elements_of(match.value("b")) : std::vector<double>(scale.size());
  for (std::size_t channel = 0; channel < scale.size(); ++channel) {
    const double gain = scale[channel] / std::sqrt(variance[channel] + match.root().real("epsilon").value_or(0));
    const std::size_t width = weights.size() / scale.size();
    for (double& weight : std::span(weights).subspan(channel * width, width)) weight *= gain;
    bias[channel] = ((bias[channel] - mean[channel]) * gain) + shift[channel];
  }

  Editor::Dims dims;
  for (const Size& size : w.facts().shape().value_or(Shape())) dims.push_back(size.number().value_or(0));
  const ElementType type = w.facts().element_type();
  const Node conv = match.node("conv");
  edit.set_input(conv, 1, edit.add_tensor(format_text("{}_folded", w.name()), type, dims, weights));
  edit.set_input(conv, 2, edit.add_tensor(format_text("{}_bias", w.name()), type, {std::ssize(bias)}, bias));
  edit.replace(match.root().output(0), match.value("y"));
}

void check_batch_norm(const Match& match, Context& context) {
  const Node& norm = match.root();
  const Node conv = match.node("conv");
  if (!match.is_exclusive() || norm.integer("training_mode") > 0 || norm.output(1)) return;
  Report report = context.report(norm, "{} follows {}", norm, conv).help("call `model.eval()` before exporting");
  if (!can_fold(match)) return;
  report.unsafe_fix(format_text("fold it into {}, which rounds otherwise", conv),
                    [&](Editor& edit) { fold(match, edit); });
}

const Rule conv_batch_norm{
    .id = "fusion/conv-batch-norm",
    .reads_weights = true,
    .manual = {.summary = "A batch normalization could be folded into the convolution before it.",
               .quiet = "A convolution whose result something else reads, and a normalization that is training.",
               .fix = "Unsafe: folds it into the weights and the bias, if all are stored."},
    .pattern = R"(
        y = [conv] Conv(x, const w, const b?)
        BatchNormalization(y, const scale, const shift, const mean, const variance))",
    .check_match = check_batch_norm,
};

}  // namespace

ONNXLINT_PLUGIN(registry) {
  registry.add(spelled_out_gelu);
  registry.add(conv_batch_norm);
}
