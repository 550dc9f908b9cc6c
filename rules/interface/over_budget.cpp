#include "linter/cost/heaviest.h"
#include "linter/cost/summary.h"
#include "linter/engine/context.h"
#include "linter/shapes/inference.h"
#include "linter/shapes/input_sizes.h"
#include "linter/structure/shortfalls.h"
#include "linter/targets/explain.h"
#include "linter/targets/partition.h"
#include "linter/text/mapped.h"
#include "rules/interface/sizes/stated_sizes.h"

namespace onnxlint::rules::over_budget {
namespace {

constexpr std::size_t most_named = 3;

// What `--shape` and `--dim` leave open is as large as `dims` allows.
GivenSizes largest_sizes(const Model& model, Context& context) {
  GivenSizes sizes = model.given_sizes;
  const StatedSizes stated(context);
  const std::vector<InputSymbol>& symbols = context.get<Inference>().results().input_symbols;
  for (std::size_t axis = 0; axis < symbols.size(); ++axis) {
    const InputSymbol& each = symbols[axis];
    if (stated.of(axis) && stated.of(axis)->max && !given_size(*model.graph, model.given_sizes, *each.input, each.axis))
      sizes.dimensions.push_back({in_words(each.symbol), *stated.of(axis)->max});
  }
  return sizes;
}

std::string sizes_text(const GivenSizes& sizes) {
  std::vector<std::string> parts = mapped(sizes.inputs, [](const GivenSizes::Input& input) {
    return fmt::format("{} of shape {}", quote(input.name), list_text(input.sizes));
  });
  for (const auto& [name, size] : sizes.dimensions) parts.push_back(fmt::format("{} = {}", quote(name), size));
  return listed(parts);
}

// One of the budget's limits, and what the model needs of it.
struct Item {
  std::string_view key;
  Measure measure;
  double limit;
  Figure figure;
  std::vector<Amount> amounts;  // The need is the largest of these.
  bool is_surely_over;
  bool Uncounted::* lacks;

  [[nodiscard]] std::string text(double number) const {
    const std::string rounded = number_text(number, measure);
    return measure == Measure::bytes ? rounded : rounded + (number < 999.5 ? " FLOPs" : "FLOPs");
  }
};

class Audit {
 public:
  Audit(const Model& model, Context& context)
      : context_(context), sizes_(largest_sizes(model, context)), cost_(context.analyses(), sizes_) {}

  void check_flops(double limit) {
    const Amount& sure = bill().sure_flops;
    const Item item{"flops",
                    Measure::flops,
                    limit,
                    summary_of(cost_).flops,
                    {bill().total.flops},
                    sure.is_number() && sure.estimate() > limit,
                    &Uncounted::lacks_flops};
    std::optional<Report> report = judge(item, context_.model(), "");
    if (!report) return;
    const std::vector<HeavyNode> nodes = heaviest_nodes(bill());
    for (const auto& [node, work] : std::span(nodes).first(std::min(most_named, nodes.size())))
      report->note("{} takes {}", *node, item.text(work.flops.estimate()));
    report->help(
        "lower the sizes, make the model lighter, or raise `flops`; `onnxlint inspect` shows where the work is");
  }

  void check_memory(double limit) {
    const std::span<const Moment> moments = bill().peak.moments();
    const Moment& fullest = moments.front();
    const Item item{"activation-mib",
                    Measure::bytes,
                    limit,
                    summary_of(cost_).peak_activation_bytes,
                    mapped(moments, &Moment::bytes),
                    fullest.is_sure,
                    &Uncounted::lacks_memory};
    const Site site = fullest.node ? Site(*fullest.node) : Site(context_.model());
    std::optional<Report> report = judge(item, site, " for its activations");
    if (!report) return;
    report->note("the peak is {}", fullest.node ? "at " + in_words(*fullest.node) : "in the inputs alone");
    report->help("lower the sizes, use a narrower type or fused attention, or raise `activation-mib`");
  }

  void check_acceleration(double least) {
    const Targets& named = context_.settings().targets;
    for (const auto& target : named) {
      if (target->fallback()) check_share(*target, least);
    }
    if (std::ranges::any_of(named, [](const auto& target) { return target->fallback() != nullptr; })) return;
    context_.get<Shortfalls>().add("budget", "the budget, since no target has an accelerator");
    context_.report(context_.model(), "the budget for `accelerated` cannot be checked")
        .subject("accelerated")
        .lower_to(Severity::warning)
        .help("name a target that falls back to the CPU, such as `qnn` or `coreml`, in `targets`");
  }

 private:
  void check_share(const Target& target, double least) {
    const targets::Partition partition = targets::partition_of(target, context_.analyses(), cost_);
    const double share = partition.macs_share.value_or(partition.node_share());
    if (share >= least) return;
    Report report = context_.report(context_.model(), "{} takes {} of the {}, and the budget demands {}",
                                    target.title(), targets::share_text(share), partition.macs_share ? "MACs" : "nodes",
                                    targets::share_text(least));
    report.subject("accelerated on " + target.id())
        .gist("{} on the fallback", count_of(partition.left_nodes.size(), "node"));
    for (const targets::Cut& cut : std::span(partition.cuts).first(std::min(most_named, partition.cuts.size())))
      report.note("{}: {}", targets::gain_text(cut), cut.message);
    report.note("{}", targets::basis_note(target)).help("{}", partition.cuts.front().help);
    if (partition.is_estimate && share > 0) {
      report.lower_to(Severity::warning).note("the share rests on free sizes, or on work that was not counted in full");
    }
  }

  [[nodiscard]] const Bill& bill() const { return cost_.bill(); }

  // Returns the finding if the model is over the limit.
  std::optional<Report> judge(const Item& item, const Site& site, std::string_view purpose) {
    const Figure& figure = item.figure;
    if (!(figure.number > item.limit)) {
      if (!figure.number || figure.is_partial) report_unchecked(item);
      return std::nullopt;
    }
    const std::string_view verb = !item.is_surely_over ? "may take" : figure.is_partial ? "takes at least" : "takes";
    Report report = context_.report(site, "a call {} {}{}, and the budget is {}", verb, item.text(*figure.number),
                                    purpose, item.text(item.limit));
    report.subject(item.key).gist("{} over {:.0f}", figure.exact, item.limit);
    report.note("the count is {}{}", figure.exact, sizes_.empty() ? "" : ", with " + sizes_text(sizes_));
    if (item.is_surely_over) return report;
    report.lower_to(Severity::warning)
        .note(
            "it rests on a branch or on rounds of a loop that may not run, or on a shape that the file only declares");
    return report;
  }

  void report_unchecked(const Item& item) {
    context_.get<Shortfalls>().add("budget", "the budget, since the cost is not known in full");
    Report report = context_.report(context_.model(), "the budget for {} cannot be checked", quote(item.key));
    report.subject(item.key).lower_to(Severity::warning);
    if (item.figure.number)
      report.note("what could be counted takes {} of {}", item.text(*item.figure.number), item.text(item.limit));

    std::vector<std::string> open;
    for (const Amount& amount : item.amounts) {
      for (const std::string& name : amount.dimensions()) {
        if (std::ranges::count(open, quote(name)) == 0) open.push_back(quote(name));
      }
    }
    if (!open.empty()) {
      report
          .note("the cost depends on {}, and no largest size is stated for {}", listed(open),
                open.size() == 1 ? "it" : "them")
          .help("give each a `max` in `dims`, or a size with `--dim`");
      return;
    }
    std::size_t gaps = 0;
    for (const Uncounted& gap : bill().uncounted) {
      if (gap.*item.lacks && ++gaps <= most_named) report.note("{} is not counted: {}", gap, cost_.reason(gap));
    }
    if (gaps > most_named) report.note("`onnxlint inspect` lists {} more", gaps - most_named);
    report.help(
        "give every input a shape with `dims` or `--shape`; if the rest is known to be small, allow this finding");
  }

  Context& context_;
  GivenSizes sizes_;
  Cost cost_;
};

void check(const Model& model, Context& context) {
  const std::optional<Budget>& budget = context.contract().budget;
  if (!budget) return;
  Audit audit(model, context);
  if (budget->flops) audit.check_flops(*budget->flops);
  if (budget->activation_mebibytes) audit.check_memory(*budget->activation_mebibytes * 0x1p20);
  if (budget->accelerated) audit.check_acceleration(*budget->accelerated);
}

}  // namespace

extern const Rule rule{
    .id = "over-budget",
    .category = Category::interface,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A call takes more arithmetic or memory than the configuration allows.",
            .why = "A model that has grown too heavy for its device still runs on the machine that exported it. State "
                   "`budget = { flops = 2e10, activation-mib = 512 }` in a `[[model]]` table. It must hold at the "
                   "largest sizes in `dims`, except where `--shape` or `--dim` gives a size. With `accelerated = "
                   "0.95`, each target that falls back to the CPU must take that share of the multiply-accumulates.\n\n"
                   "It is a warning if the excess lies in a branch or in rounds of a loop that may not run. A budget "
                   "that cannot be checked is a warning too: a dimension has no largest size, or some nodes could not "
                   "be counted."
                   "\n\nFor a model without multiply-accumulates, `accelerated` is a share of the nodes. It is a "
                   "warning if that share is an estimate, or if no target has a fallback. The finding's subject, "
                   "for `[[allow]]`, is `flops`, `activation-mib`, or one such as `accelerated on qnn:2.7`.",
            .remedy = "Lower the sizes or make the model lighter; `onnxlint inspect` shows the heaviest nodes and "
                      "modules. If the cost is intended, raise the budget.",
            .quiet = "A model without a budget. Weights, which are no activations.",
            .example = R"(# budget: flops = 1e6
<ir_version: 8, opset_import: ["" : 17]>
g (float[512,64] q, float[64,512] k) => (float[512,512] scores) {
  scores = MatMul(q, k)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::over_budget
