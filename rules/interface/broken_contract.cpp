#include "linter/analysis/baked_inputs.h"
#include "linter/engine/context.h"
#include "linter/engine/range_premises.h"
#include "linter/shapes/inference.h"
#include "rules/interface/contract_sizes.h"
#include "rules/interface/sizes/contract_dims.h"
#include "rules/listing.h"

namespace onnxlint::rules::broken_contract {
namespace {

using Outcome = SizeComparison::Outcome;

constexpr std::string_view mend = "mend the export, or update the contract and the callers";

// Holds the inputs, then the outputs, against the contract.
class Checker {
 public:
  explicit Checker(Context& context) : context_(context), graph_(*context.model().graph) {}

  void check_side(std::span<const ValueInfo> actual, const std::vector<ExpectedValue>& expected, bool is_input) {
    side_ = is_input ? "input" : "output";
    std::vector<const ValueInfo*> surplus;
    for (const ValueInfo& info : actual) {
      const auto wanted = std::ranges::find(expected, info.name, &ExpectedValue::name);
      if (wanted == expected.end()) {
        if (!is_input || info.value->is_required_input()) surplus.push_back(&info);
      } else if (wanted->type) {
        check_type(info, *wanted->type, is_input);
      }
    }
    std::vector<const ExpectedValue*> missing;
    for (const ExpectedValue& wanted : expected) {
      if (std::ranges::find(actual, wanted.name, &ValueInfo::name) == actual.end()) missing.push_back(&wanted);
    }

    if (missing.size() == 1 && surplus.size() == 1) {
      context_
          .report({graph_, *surplus[0]}, "the model has {} {} where {} is expected", side_, *surplus[0],
                  quote(missing[0]->name))
          .subject(missing[0]->name)
          .gist("{} {:?} in its place", side_, surplus[0]->name)
          .help("{}, or update the contract and the callers",
                is_pytorch() ? fmt::format("name it with `{}_names` when exporting", side_) : "rename it");
      return;
    }
    for (const ExpectedValue* wanted : missing) report_missing(*wanted, is_input, missing.size() == 1);
    for (const ValueInfo* info : surplus) {
      context_.report({graph_, *info}, "the model has {} {}, which is not expected", side_, *info)
          .help("leave it out of the export, or add it to the contract{}",
                is_input ? " and have the callers supply it" : "");
    }
  }

  // One finding, since one operator that inference does not know hides all that follows it.
  void report_unchecked() {
    if (unchecked_.empty()) return;
    const std::string names = listed_as(unchecked_, [](const Unchecked& each) { return in_words(*each.output); });
    Report report =
        context_.report({graph_, *unchecked_.front().output}, "the expected shape of {} {} was not checked in full",
                        unchecked_.size() == 1 ? "output" : "outputs", names);
    for (const auto& [output, axis, reason] : std::span(unchecked_).first(std::min(unchecked_.size(), most_reasons)))
      report.note("axis {} of {}: {}", axis, *output, reason);
    report.subject("unchecked")
        .lower_to(Severity::note)
        .help("test these sizes by running the model, or write `?` for them in the contract");
  }

 private:
  struct Unchecked {
    const ValueInfo* output;
    std::size_t axis;
    std::string reason;
  };
  static constexpr std::size_t most_reasons = 4;

  bool is_pytorch() { return context_.get<Exporter>().is_pytorch(); }

  // The baked branch that has the input's name or shape or, failing that, the only suspect.
  const BakedBranch* branch_for(const ExpectedValue& wanted, bool is_only_one_missing) {
    const std::span<const BakedBranch> branches = context_.get<BakedInputs>().branches();
    const auto is_its = [&](const BakedBranch& branch) {
      const Shape shape = context_.get<Inference>().of(*branch.constant).shape;
      const auto fits = [](const ExpectedDim& dim, const Expr& size) { return !dim.size || size.is(*dim.size); };
      return branch.module.find(wanted.name) != std::string::npos ||
             (wanted.type && wanted.type->shape && shape && std::ranges::equal(*wanted.type->shape, *shape, fits));
    };
    if (const auto found = std::ranges::find_if(branches, is_its); found != branches.end()) return &*found;
    return is_only_one_missing && branches.size() == 1 && !branches[0].evidence.empty() ? branches.data() : nullptr;
  }

  void report_missing(const ExpectedValue& wanted, bool is_input, bool is_only_one_missing) {
    const BakedBranch* branch = is_input ? branch_for(wanted, is_only_one_missing) : nullptr;
    const auto namesake = std::ranges::find(graph_.values, wanted.name, &Value::name);
    Report report = context_.report(branch ? Site(*branch->constant) : Site(graph_), "expected {} {} is missing{}",
                                    side_, quote(wanted.name), branch ? ": it was baked into the graph" : "");
    report.subject(wanted.name);
    if (branch && branch->layer)
      report.note("{} reads the constant {} in its place", *branch->layer, *branch->constant);
    if (branch && !branch->layer) report.note("the exporter folded its branch into the constant {}", *branch->constant);
    if (namesake != graph_.values.end()) {
      report.note("{} bears that name, but is no {}", (*namesake)->is_initializer() ? "an initializer" : "a value",
                  side_);
    }
    if (!is_pytorch()) {
      report.help("export the model with that {}, or update the contract and the callers", side_);
    } else if (is_input) {
      report.help(
          "pass {} among the example arguments of the export, and have `forward` use it as a tensor; an "
          "exporter drops an input that it cannot trace to an output",
          quote(wanted.name));
    } else {
      report.help("return it from `forward`, and name it in `output_names`");
    }
  }

  void check_type(const ValueInfo& info, const ExpectedType& wanted, bool is_input) {
    // What an output really is counts for more than what it is declared to be.
    const Facts& facts = context_.get<Inference>().of(*info.value);
    std::optional<std::string> difference = kind_difference(info.type, wanted);
    if (!difference && wanted.shape) difference = shape_difference(info.type, facts, *wanted.shape);
    if (difference) {
      report_type(info, type_of(info, facts), wanted).note("{}", *difference).help("{}", mend);
    } else if (wanted.shape && !is_input) {
      check_sizes(info, wanted, *wanted.shape);
    }
  }

  void check_sizes(const ValueInfo& output, const ExpectedType& wanted, std::span<const ExpectedDim> dims) {
    if (!sizes_) sizes_.emplace(context_);
    Outcome worst = Outcome::same;
    std::vector<std::string> differences;
    std::optional<Unchecked> unchecked;
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      const auto [outcome, reason] = sizes_->judge(output, axis, dims[axis]);
      worst = std::max(worst, outcome);
      if (outcome == Outcome::unknown && !unchecked) unchecked = {&output, axis, reason};
      if (outcome > Outcome::unknown) differences.push_back(fmt::format("axis {}: {}", axis, reason));
    }
    if (differences.empty()) {
      if (unchecked) unchecked_.push_back(*unchecked);
      return;
    }
    Report report = report_type(output, sizes_->type_of(output), wanted);
    for (const std::string& difference : differences) report.note("{}", difference);
    report.help("{}", mend);
    if (worst != Outcome::differs) report.lower_to(Severity::warning);
  }

  static std::string type_of(const ValueInfo& info, const Facts& facts) {
    const bool shows_inferred =
        !info.value->input && facts.rank() && std::ranges::all_of(*facts.shape, &Expr::is_explicit);
    if (shows_inferred) return in_words(facts);
    return info.type ? in_words(*info.type) : "without a type";
  }

  Report report_type(const ValueInfo& info, const std::string& actual, const ExpectedType& wanted) {
    Report report =
        context_.report({graph_, info}, "{} {} is {}, but {} is expected", side_, info, actual, wanted.text);
    return report.gist("{} is {}, not {}", side_, actual, wanted.text);
  }

  static std::optional<std::string> kind_difference(const Type* actual, const ExpectedType& wanted) {
    if (!actual) return std::nullopt;
    if (actual->kind != wanted.kind) return "it is another kind of value";
    if (actual->element != wanted.element)
      return fmt::format("its elements are {}, not {}", actual->element, wanted.element);
    if (wanted.item.empty()) return std::nullopt;
    const ExpectedType& item = wanted.item.front();
    const std::optional<std::string> difference = kind_difference(actual->item, item);
    return difference || !item.shape ? difference : shape_difference(actual->item, {}, *item.shape);
  }

  // Inferred sizes, with declared numbers where inference cannot tell.
  static std::optional<std::vector<Expr>> sizes_of(const Type* type, const Facts& facts) {
    const auto declared = type ? type->shape : std::nullopt;
    if (!facts.rank() && !declared) return std::nullopt;
    std::vector<Expr> sizes(facts.rank() ? *facts.rank() : declared->size());
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
      if (facts.rank() && (*facts.shape)[axis].is_explicit()) {
        sizes[axis] = (*facts.shape)[axis];
      } else if (declared && declared->size() == sizes.size() && (*declared)[axis].is_fixed()) {
        sizes[axis] = *(*declared)[axis].size;
      }
    }
    return sizes;
  }

  static std::optional<std::string> shape_difference(const Type* type, const Facts& facts,
                                                     const std::vector<ExpectedDim>& wanted) {
    const std::optional<std::vector<Expr>> sizes = sizes_of(type, facts);
    if (!sizes) return std::nullopt;
    if (sizes->size() != wanted.size()) return fmt::format("its rank is {}, not {}", sizes->size(), wanted.size());
    for (std::size_t axis = 0; axis < wanted.size(); ++axis) {
      const Expr& size = (*sizes)[axis];
      if (!size.is_known()) continue;
      if (wanted[axis].size && !size.is(*wanted[axis].size) && (size.number() || is_unbounded(size))) {
        return fmt::format("axis {} is {}, not {}", axis, size.number() ? in_words(size) : "dynamic",
                           *wanted[axis].size);
      }
      if (!wanted[axis].name.empty() && size.number())
        return fmt::format("axis {} is fixed at {}, and not dynamic", axis, size);
    }
    return std::nullopt;
  }

  Context& context_;
  const Graph& graph_;
  std::string_view side_;
  std::optional<ContractSizes> sizes_;
  std::vector<Unchecked> unchecked_;
};

void check(const Model& model, Context& context) {
  Checker checker(context);
  const Contract& contract = context.contract();
  if (contract.inputs) checker.check_side(model.graph->inputs, *contract.inputs, true);
  if (contract.outputs) checker.check_side(model.graph->outputs, *contract.outputs, false);
  checker.report_unchecked();
  check_contract_dims(context);
  for (const ExpectedRange* range : ranges_without_input(model, contract)) {
    context
        .report(*model.graph, "the contract gives a range for {}, but the model has no such input", quote(range->name))
        .subject(range->name)
        .note("its inputs are {}",
              listed(mapped(model.graph->inputs, [](const ValueInfo& each) { return quote(each.name); })))
        .help("correct the name in `ranges`, or mend the export");
  }
}

}  // namespace

extern const Rule rule{
    .id = "broken-contract",
    .category = Category::interface,
    .severity = Severity::error,
    .manual =
        {
            .summary = "The inputs, the outputs or the sizes that run are not those that you said to expect.",
            .why = "Callers written for the expected interface fail or, if an input was lost in the export, get "
                   "results that ignore it. A contract is the only reliable check for a lost input, because many leave "
                   "no trace. State one in a `[[model]]` table, or with `--expect-inputs` and `--expect-outputs`.\n\n"
                   "In an expected shape, a number must be that size, a name must be dynamic, and `?` may be anything. "
                   "In an output, the name of an input's axis, or arithmetic such as `past+seq`, must be what the "
                   "graph computes. It is a warning if the two differ only at some sizes, or if only a declaration "
                   "differs. A note says which sizes inference cannot tell, and so were not checked.\n\n"
                   "Every size in `dims` must run, and the finding gives the smallest that does not. It is a warning "
                   "if only one "
                   "branch of the model refuses that size."
                   "\n\nAn output's size is compared with the expected one at 400 sets of input sizes, leaving out "
                   "those that a node is known to refuse. An input's axis that the contract does not name goes by "
                   "the model's name for it. A name that only outputs bear may be any size that is not fixed, but "
                   "is the same wherever it recurs. Where inputs must agree, as a mask does with the tokens, `dims`"
                   " covers only the calls in which they do.",
            .remedy = "Mend the export. If the change is intended, update the contract together with the callers.",
            .quiet = "Another order of inputs or outputs, another name for a dynamic dimension, and extra inputs that "
                     "have an initializer.",
            .example = R"(# inputs: image, lidar
<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] image) => (float[N,3] y) {
  y = Relu(image)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::broken_contract
