#include "linter/shapes/inference.h"

#include "linter/shapes/interpreter.h"
#include "linter/shapes/loading.h"

namespace onnxlint {

Inference::Inference(Analyses& analyses) : model_(analyses.model()) {
  Progress& progress = *model_.progress;
  const char* caller = progress.activity;
  progress.begin("inferring shapes");
  Interpreter(analyses, results_, Knowledge::full).run();
  check_loading(analyses, results_);
  progress.begin(caller);
}

Inference::Inference(Analyses& analyses, GivenSizes sizes) : model_(analyses.model()) {
  results_.given = std::move(sizes);
  Interpreter(analyses, results_, Knowledge::full).run();
}

Inference::Inference(Analyses& analyses, Course course) : model_(analyses.model()) {
  results_.course = std::move(course);
  Interpreter(analyses, results_, Knowledge::full).run();
}

Inference::Inference(Analyses& analyses, const Reshaping& edited) : model_(analyses.model()) {
  Interpreter interpreter(analyses, results_, Knowledge::full);
  interpreter.suppose([&](const Node& node) -> std::optional<Facts> {
    const std::optional<std::vector<Expr>> dims = edited(node, *this);
    if (!dims) return std::nullopt;
    Facts facts = of(node.input(0));
    facts.shape = results_.arena.copy(*dims);
    return facts;
  });
  interpreter.run();
}

std::optional<std::vector<std::int64_t>> Inference::list(const Node& node, std::string_view name,
                                                         std::size_t index) const {
  if (node.input(index)) return integers(node.input(index));
  const Attribute* attribute = node.attribute(name);
  if (attribute && !attribute->reference.empty()) return std::nullopt;
  const std::span<const std::int64_t> items = attribute ? attribute->list<std::int64_t>() : std::span<std::int64_t>();
  return std::vector(items.begin(), items.end());
}

const Inference& inference_at_given_sizes(Analyses& analyses) {
  struct SizedInference : Inference {
    explicit SizedInference(Analyses& all) : Inference(all, all.model().given_sizes) {}
  };
  if (analyses.model().given_sizes.empty()) return analyses.get<Inference>();
  return analyses.get<SizedInference>();
}

}  // namespace onnxlint
