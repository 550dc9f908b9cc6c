#include <unordered_map>

#include "linter/analysis/baked_inputs.h"
#include "linter/engine/context.h"
#include "linter/shapes/inference.h"

namespace onnxlint::rules::constant_folded_input {
namespace {

constexpr Advice if_it_should_vary{
    .pytorch = "pass it to `forward` as an example argument",
    .tensorflow = "add it to the `input_signature`",
    .otherwise = "make it an input of the model",
};
constexpr Advice keep_it_an_input{
    .pytorch =
        "pass it among the example arguments of the export, and keep it a tensor inside `forward`: tracing "
        "cannot follow `.numpy()`, `.data`, `.item()`, a buffer or a default argument",
    .tensorflow = "make it an argument of the function that you convert, and add it to the `input_signature`",
    .otherwise = "export again with it among the model's inputs",
};

std::string layers_of(const BakedBranch& branch) {
  if (!branch.module.empty()) return fmt::format("the {} branch", quote(branch.module));
  return branch.layer ? in_words(*branch.layer) : "a branch of learned layers";
}

// The exporter hands out `input_names` in order, and goes on to the weights when the inputs run out.
void note_misnamed_weight(const Model& model, Report& report) {
  for (const Node& node : model.graph->nodes) {
    const Value* weight = node.is("Conv") || node.is("Gemm") ? node.input(1) : nullptr;
    const Value* bias = node.input(2);
    if (!weight || !weight->initializer || !bias || !bias->name.ends_with(".bias")) continue;
    if (weight->name.find_first_of(".:/") != std::string_view::npos || weight->name.starts_with("val_")) continue;
    report.note("the weight beside {} is called {}: `input_names` had a name too many, so that input was lost", *bias,
                *weight);
    return;
  }
}

// The shortest way from the constant to where its branch meets the inputs. Empty if that is far off.
std::vector<const Node*> way_to_join(const BakedBranch& branch) {
  constexpr std::size_t most_visited = 4096;
  std::unordered_map<const Node*, const Node*> previous;
  std::deque<const Node*> pending;
  const auto enqueue_readers = [&](const Value* value, const Node* producer) {
    for (std::size_t i = 0; value && i < value->uses.size() && previous.size() < most_visited; ++i) {
      if (previous.emplace(value->uses[i].node, producer).second) pending.push_back(value->uses[i].node);
    }
  };
  for (enqueue_readers(branch.constant, nullptr); !pending.empty(); pending.pop_front()) {
    if (previous.contains(branch.join)) break;
    enqueue_readers(pending.front()->first_output(), pending.front());
  }
  std::vector<const Node*> way;
  for (const Node* node = branch.join; previous.contains(node); node = previous[node]) way.push_back(node);
  std::ranges::reverse(way);
  return way;
}

void check(const Model& model, Context& context) {
  for (const BakedBranch& branch : context.get<BakedInputs>().branches()) {
    const bool is_suspect = !branch.evidence.empty();
    Report report =
        is_suspect ? context.report(*branch.constant, "the input of {} was baked into the graph as a constant",
                                    layers_of(branch))
                   : context.report(*branch.constant, "{} works on a constant, not on an input", layers_of(branch));
    if (context.settings().draws && branch.join) report.trail(way_to_join(branch));
    const Facts& facts = context.get<Inference>().of(*branch.constant);
    report.gist("{} is a {}", *branch.constant, facts);
    if (branch.layer) {
      report.note("{} is a {} captured during export, so {} gives the same result on every run", *branch.constant,
                  facts, *branch.layer);
    } else {
      report.note("the exporter ran the branch once on {}, and stored the result as {}, a {}",
                  quote(branch.source_name), *branch.constant, facts);
    }
    for (const std::string& evidence : branch.evidence) report.note("{}", evidence);
    if (!is_suspect) {
      report.lower_to(Severity::note)
          .help("if it is a fixed table, all is well; if it should vary, {}", context.choose(if_it_should_vary));
      continue;
    }
    if (context.get<Exporter>().is_pytorch() && &branch == context.get<BakedInputs>().branches().data())
      note_misnamed_weight(model, report);
    report.advise(keep_it_an_input);
  }
}

}  // namespace

extern const Rule rule{
    .id = "constant-folded-input",
    .category = Category::interface,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A branch of learned layers that is fed by a tensor captured at export.",
            .why =
                "An exporter that loses track of an input stores the example value in its place. The model then "
                "passes a test on the example and ignores that input for ever.\n\n"
                "A correct model can look the same, as when a sine table goes through a learned projection. So this "
                "is a warning only with further evidence: the values look like noise, they are no computed table and "
                "the branch is concatenated or merged with live features, the exporter marks the tensor as a default "
                "argument, or no input is left. Otherwise it is a note. What you called the tensor plays no part.",
            .remedy =
                "Pass the tensor among the example arguments, and do not take it through NumPy, `.data` or `.item()` "
                "inside `forward`. To be sure, state the inputs that you expect in a `[[model]]` contract or with "
                "`--expect-inputs`: some lost inputs leave no trace at all.",
            .quiet =
                "Learned queries, class tokens and registered buffers, unless they hold noise and their branch joins "
                "the features as a second input's would; and constants such as anchor grids that meet no learned "
                "layer.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[1,2] image) => (float[1,3] y) <float[2,1] "lidar.weight" = {0.3, -0.8}> {
  sweep = Constant<value = float[1,2] {0.52, -1.37}>()
  lidar = MatMul(sweep, "lidar.weight")
  y = Concat<axis = 1>(image, lidar)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::constant_folded_input
