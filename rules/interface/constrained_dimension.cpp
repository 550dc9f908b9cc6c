#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "linter/axes/unrolling.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "linter/sizes/size_law.h"
#include "linter/sizes/size_wording.h"
#include "linter/text/plain_text.h"
#include "linter/text/spelling.h"
#include "rules/interface/sizes/dimension.h"
#include "rules/interface/sizes/stated_sizes.h"
#include "rules/listing.h"

namespace onnxlint::rules::constrained_dimension {
namespace {

constexpr std::size_t most_ties_shown = 4;

// Converters number the dimensions that have no name.
bool is_named_by_author(const InputSymbol& symbol) {
  return symbol.is_named && !in_words(symbol.symbol).starts_with("unk__");
}

bool is_batch(const InputSymbol& symbol, const Limit& limit) {
  const std::string name = lower_case(in_words(symbol.symbol));
  if (is_named_by_author(symbol)) return contains(name, "batch") || (symbol.axis == 0 && (name == "b" || name == "bs"));
  // Without a name, only what a flattening makes of a first axis tells.
  return symbol.axis == 0 && symbol.input->type->shape->size() > 2 &&
         limit.demand.constraint.relation == Relation::multiple;
}

// The limit that sets the most telling part of the law: its end, its step, or else its start.
const Limit& chief_limit(const Restriction& restriction) {
  if (restriction.is_only_empty) return *restriction.scenario->axes[restriction.axis].conflict;
  const std::vector<Limit>& limits = restriction.limits();
  const auto weight = [](const Limit& limit) {
    return std::tuple(-limit.allowed.greatest().value_or(SizeSet::horizon), SizeLaw(limit.allowed).step > 1,
                      limit.allowed.stretches.back().period() > 1 ? 0 : SizeLaw(limit.allowed).least);
  };
  return *std::ranges::max_element(limits, {}, weight);
}

// "`Slice` node `cut` of `positions`": what it is cut from is the more telling name.
std::string maker_text(const Node* maker) {
  const Value* source = has_trait(*maker, Trait::selects) ? maker->input(0) : nullptr;
  return source && source->is_initializer() ? fmt::format("{} of {}", *maker, *source) : in_words(*maker);
}

std::string advice_for_callers(const SizeLaw& law, const std::string& name, bool has_others) {
  std::vector<std::string> steps;
  const std::string likewise = has_others ? ", and the others likewise," : "";
  if (law.step > 1) {
    const std::int64_t remainder = law.remainders.front();
    const std::string shortfall = remainder == 0 ? "-" + name : fmt::format("({} - {})", remainder, name);
    steps.push_back(fmt::format("pad {} by {}{}{} before the call, and crop the result", quote(name),
                                quote(fmt::format("{} % {}", shortfall, law.step)),
                                law.least > law.step ? fmt::format(" and to at least {}", law.least) : "", likewise));
  } else if (law.least > 1) {
    steps.push_back(fmt::format("pad {} to at least {}{} before the call", quote(name), law.least, likewise));
  }
  if (law.most) steps.push_back(fmt::format("cut or split longer inputs to {}", *law.most));
  return steps.empty() ? "pass only such sizes" : separated(steps, "; ");
}

constexpr std::string_view cut_table = ". If the model was trained for more, its table was cut short during export";

std::string_view advice_for_exporters(const SizeLaw& law, const Demand& chief, std::span<const Node* const> makers,
                                      Context& context) {
  const auto is_made_by = [&](Trait traits) {
    return std::ranges::any_of(makers, [&](const Node* maker) { return has_trait(*maker, traits); });
  };
  if (law.most && law.step == 1 && is_made_by(Trait::pools))
    return ". If the pool was meant to cover the whole map, make it a global one";
  if (law.most && (is_made_by(Trait::selects) || has_trait(*chief.condition->node, Trait::looks_up))) return cut_table;
  if (law.step == 1) return "";
  if (!is_made_by(Trait::resizes)) return ". To take any size, do so inside the model";
  return context.choose(
      {.pytorch = ". To take any size, interpolate to `size=skip.shape[2:]` and not by a factor",
       .otherwise = ". To take any size, resize to the size of the skip connection and not by a factor"});
}

// Axes that one node limits alike, as it does height and width, share a finding.
void report_restrictions(Context& context, const std::vector<const Restriction*>& alike, const std::string& law) {
  const auto& accepted = context.get<AcceptedSizes>();
  const Restriction& first = *alike.front();
  const Limit& chief = chief_limit(first);
  const Condition& condition = *chief.demand.condition;
  const Dimension dimension(context, first.axis, condition);
  const std::string names =
      listed_as(alike, [&](const Restriction* each) { return quote(accepted.name_of(each->axis)); });
  const auto is_on_input = [&](const Restriction* each) {
    return carries(context.get<Inference>().of(dimension.input()), accepted.symbols()[each->axis].symbol);
  };
  Report report =
      context.report(*condition.node, "{}{} must {}be {}{}{}", names,
                     std::ranges::all_of(alike, is_on_input) ? fmt::format(" of input {}", dimension.input()) : "",
                     alike.size() > 1 ? "each " : "", law, first.when.empty() ? "" : ", ", first.when);
  report.subject(dimension.subject()).gist("{} must be {:?} {}", names, law, first.when);
  note_limits(report, context, first);
  const std::vector<const Node*> makers =
      condition.relation == Relation::at_most ? std::vector<const Node*>() : makers_of(chief.demand);
  if (!makers.empty()) report.note("{} gets its sizes from {}", *condition.node, listed_as(makers, maker_text));
  dimension.mark_way(report);
  const InputSymbol& symbol = accepted.symbols()[first.axis];
  // `unrolled-loop` warns of a loop that was traced for the example's batch.
  if (first.when.empty() && !first.sizes().has(1) && is_batch(symbol, chief) &&
      !context.get<axes::Unrolling>().has_loop_over(symbol.symbol)) {
    report.note("so a single sample does not run");
    report.help(
        "{}",
        chief.demand.constraint.relation != Relation::multiple
            ? "see whether the node was meant to work along another axis"
            : context.choose(
                  {.pytorch = "the `-1` stands for the batch, and the other sizes do not fit one sample: write "
                              "`x.flatten(1)`, and size the next layer to match",
                   .otherwise =
                       "the `-1` stands for the batch, and the other sizes do not fit one sample: correct them"}));
    return;
  }
  report.lower_to(Severity::note);
  if (first.is_only_empty || first.sizes().count() == 1) {
    report.help("pass only that size with that setting");
  } else {
    const SizeLaw sizes(first.sizes());
    report.help("{}{}", advice_for_callers(sizes, accepted.name_of(first.axis), alike.size() > 1),
                advice_for_exporters(sizes, chief.demand, makers, context));
  }
}

// `past` is at most 1023 because `past+seq` is at most 1024.
bool follows_from_sum(const Restriction& restriction) {
  const auto has_sum = [&](const Limit& limit) {
    return std::ranges::any_of(restriction.scenario->links, [&](const Link& link) {
      return link.kind == Link::Kind::bounded_sum && link.demand.condition->node == limit.demand.condition->node;
    });
  };
  return !restriction.is_only_empty && std::ranges::all_of(restriction.limits(), has_sum);
}

void check_axes(Context& context, const StatedSizes& stated) {
  const std::vector<Restriction> restrictions = restrictions_of(context);
  std::map<std::tuple<std::uint32_t, std::string, std::string>, std::vector<const Restriction*>> groups;
  for (const Restriction& restriction : restrictions) {
    // Where a contract gives the sizes, `broken-contract` says all that matters.
    if (restriction.pin || stated.of(restriction.axis) || follows_from_sum(restriction)) continue;
    const std::string law = restriction.is_only_empty ? "0" : in_words(SizeLaw(restriction.sizes()));
    groups[{chief_limit(restriction).demand.condition->node->id, law, restriction.when}].push_back(&restriction);
  }
  for (const auto& [key, alike] : groups) report_restrictions(context, alike, std::get<1>(key));
}

void check_links(Context& context, const StatedSizes& stated) {
  const auto is_stated = [&](std::size_t axis) { return stated.of(axis) != nullptr; };
  const auto& accepted = context.get<AcceptedSizes>();
  const auto is_named = [&](std::size_t axis) { return is_named_by_author(accepted.symbols()[axis]); };
  std::vector<StatedLink> ties;
  for (const auto& [link, text] : links_of(accepted)) {
    const std::vector<std::size_t> axes = link->demand.constraint.axes();
    if (link->demand.condition->pinned().is_known() || std::ranges::all_of(axes, is_stated) ||
        accepted.is_declared(*link))
      continue;
    if (link->kind == Link::Kind::tie) {
      if (std::ranges::all_of(axes, is_named)) ties.push_back({link, text});
      continue;
    }
    context.report(*link->demand.condition->node, "{}", text)
        .note("if {}, {}", point_text(accepted, link->failure, axes), refusal_text(link->demand, link->failure))
        .subject(accepted.name_of(axes.front()))
        .gist("{:?}", text)
        .lower_to(Severity::note)
        .help("{}", link->kind == Link::Kind::bounded_sum
                        ? fmt::format("stop, or drop the oldest positions, before they get there{}", cut_table)
                    : link->sure_step > 0
                        ? fmt::format("pad to a multiple of {} before the call, and crop the result", link->sure_step)
                        : "pad the inputs to sizes that fit, and try them with `--shape`");
  }
  if (ties.empty()) return;
  const Link& first = *ties.front().link;
  Report report = context.report(*first.demand.condition->node, "{}", ties.front().text);
  report.note("{} needs that", *first.demand.condition->node);
  for (const auto& [link, text] : std::span(ties).subspan(1, std::min(ties.size() - 1, most_ties_shown)))
    report.note("{}, for {}", text, *link->demand.condition->node);
  if (ties.size() - 1 > most_ties_shown)
    report.note("`onnxlint inspect` lists {}", count_of(ties.size() - 1 - most_ties_shown, "more relation"));
  report.subject(accepted.name_of(first.tied))
      .lower_to(Severity::note)
      .help("say so in the declaration: give equal dimensions one name, and call a sum `a + b`");
}

// Only the data can tell whether there are enough.
void check_counts(Context& context) {
  const InferenceResults& results = context.get<Inference>().results();
  std::set<const Node*> reported;
  for (const Condition& condition : results.conditions.all()) {
    if (condition.right.is_explicit()) continue;
    const auto count =
        std::ranges::find_if(results.counts, [&](const auto& each) { return each.first.is(condition.right); });
    if (!reported.insert(count->second).second) continue;
    context
        .report(*condition.node, "{} runs only if {} finds at least {}", *condition.node, *count->second,
                count_of(*condition.left.number(), "element"))
        .note("how many it finds depends on the data, and the model fails on an input that gives fewer")
        .lower_to(Severity::note)
        .advise(
            {.pytorch = "`min(k, x.shape[0])` is traced as a constant: compute it with tensors, as `torch.min` does",
             .otherwise = "take no more than there are, with a `Min` of the two numbers"});
  }
}

void check(const Model& /*model*/, Context& context) {
  const StatedSizes stated(context);
  check_axes(context, stated);
  check_links(context, stated);
  check_counts(context);
}

}  // namespace

extern const Rule rule{
    .id = "constrained-dimension",
    .category = Category::interface,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A dynamic dimension that works only from a minimum, up to a maximum, or in steps.",
            .why =
                "The model declares any size, and fails at some: a U-Net whose skip connections fit only at multiples "
                "of 32, a convolution without padding on a short clip, a text longer than the table of positions. "
                "The finding states the sizes that run, and the nodes that refuse the others. It also states what "
                "the dimensions of several inputs must be to each other, unless their names say so.\n\n"
                "Most such limits belong to the architecture, so this is a note. It is a warning if a batch cannot "
                "be 1."
                "\n\nSteps come from sizes that must match after strides, and from `Reshape`, `Split` and "
                "`SpaceToDepth`. A minimum comes from convolutions and pools without padding, a reflecting "
                "`Pad`, `TopK`, `STFT` or a constant index, and a maximum from a table or buffer of positions. A"
                " pool that is larger than its input is sized as ONNX Runtime sizes it, and fails if nothing is "
                "left.\n\nAn `If` that depends on sizes is followed down each branch. So is the first one that "
                "an input of one element chooses, and its limits are stated for each setting. One dimension is "
                "solved exactly. Whether a condition on several is a limit on each or on their sum is decided "
                "from a sample of their sizes.",
            .remedy =
                "Pad or cut the inputs as the finding says. To hold later exports to the sizes that you use, state "
                "them as `dims` in the model's contract.",
            .quiet = "A dimension whose sizes a contract states, and limits behind an operator whose shapes are "
                     "unknown. A dimension that a baked number forces to one size is left to `pinned-dimension`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[batch,1,length] x) => (float[batch,1,length] y) <float[3] twice = {1, 1, 2}> {
  half = MaxPool<kernel_shape = [2], strides = [2]>(x)
  up = Resize(half, "", twice)
  y = Add(x, up)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::constrained_dimension
