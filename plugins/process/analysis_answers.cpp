#include "plugins/process/analysis_answers.h"

#include "linter/axes/verdict.h"
#include "linter/engine/range_premises.h"
#include "linter/sizes/size_law.h"
#include "linter/sizes/size_wording.h"
#include "plugins/knowledge.h"
#include "plugins/process/request.h"

namespace onnxlint::plugins::protocol {
namespace {

void write_accepted_sizes(JsonWriter& json, const AcceptedSizes& accepted) {
  json.key("dimensions").array([&] {
    for (std::size_t axis = 0; axis < accepted.symbols().size(); ++axis) {
      json.object([&] {
        json.key("name").string(valid_utf8(accepted.name_of(axis)));
        const SizeSet sizes = accepted.sizes_of(axis);
        json.key("text").string(sizes.is_empty() ? "no size" : in_words(SizeLaw(sizes)));
        json.key("stretches").objects(Layout::compact, sizes.stretches, [&](const SizeSet::Stretch& stretch) {
          json.key("first").number(stretch.first);
          json.key("pattern").string(stretch.pattern);
        });
        if (sizes.is_empty()) return;
        const SizeLaw law(sizes);
        json.key("min").number(law.least);
        if (law.most) json.key("max").number(*law.most);
        json.key("step").number(law.step);
      });
    }
  });
  json.key("relations").strings(links_of(accepted), [](const StatedLink& each) { return valid_utf8(each.text); });
}

void write_cost(JsonWriter& json, const CostSummary& cost) {
  const auto write = [&](std::string_view name, const Figure& figure) {
    if (figure.exact.empty() || figure.is_partial) return;
    figure.number ? json.key(name).literal(figure.exact) : json.key(name).string(valid_utf8(figure.exact));
  };
  write("macs", cost.macs);
  write("flops", cost.flops);
  write("peak_activation_bytes", cost.peak_activation_bytes);
}

void write_range(JsonWriter& json, const ValueRange& range) {
  const auto write = [&](std::string_view name, const Reals& reals) {
    if (reals.is_empty()) return;
    json.key(name).array([&] {
      write_real(json, reals.low);
      write_real(json, reals.high);
    });
  };
  write("bounds", range.bounds);
  write("reaches", range.reach.span);
  json.key("may_be_nan").boolean(range.bounds.has_nan);
}

void write_whereabouts(JsonWriter& json, const Whereabouts& found) {
  json.key("state").string(in_words(found.state));
  if (found.state == Whereabouts::State::apart) json.key("axis").number(found.axis);
  if (found.origin) json.key("origin").number(found.origin->id);
}

}  // namespace

std::string answer_to(const Question& question, const ModelMessage& parts, Context& context) {
  Analyses& analyses = context.analyses();
  const auto value = [&]() -> const Value& { return numbered(parts.values, *question.part, "value"); };
  return request("answer", [&](JsonWriter& json) {
    switch (question.about) {
      case Question::About::dimensions:
        write_accepted_sizes(json, analyses.get<AcceptedSizes>());
        break;
      case Question::About::cost:
        write_cost(json, cost_at(question.part ? &numbered(parts.nodes, *question.part, "node") : nullptr,
                                 question.sizes, analyses));
        break;
      case Question::About::range:
        write_range(json, ranges_under(context.settings(), analyses).of(&value()));
        break;
      case Question::About::placement:
        write_whereabouts(json, whereabouts_of(question.dimension, value(), analyses));
        break;
      case Question::About::batching:
        json.key("batching").string(axes::batching_of(analyses).word());
        break;
    }
  });
}

}  // namespace onnxlint::plugins::protocol
