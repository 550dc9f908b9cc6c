#include "reporters/views/dimensions.h"

#include "linter/model/wording.h"
#include "linter/sizes/size_law.h"
#include "linter/sizes/size_wording.h"
#include "reporters/views/shown.h"

namespace onnxlint::views {
namespace {

constexpr std::size_t most_other_sizes = 256;

std::string law_in(const Scenario& scenario, std::size_t axis) {
  if (scenario.has_fault) return "no size";
  const std::size_t holder = AcceptedSizes::holder_of(scenario, axis);
  if (!scenario.axes[holder].conflict) return in_words(SizeLaw(scenario.region.sizes[holder]));
  return AcceptedSizes::runs_only_empty(scenario.axes[holder], scenario.axes.size()) ? "0" : "no size";
}

std::string law_of(const AcceptedSizes& accepted, std::size_t axis) {
  const Scenario& first = accepted.scenarios().front();
  const Scenario& last = accepted.scenarios().back();
  if (law_in(first, axis) == law_in(last, axis)) return law_in(first, axis);
  return fmt::format("{} {}; {} {}", law_in(first, axis), first.when, law_in(last, axis), last.when);
}

}  // namespace

std::vector<Row> dimension_rows(Analyses& analyses) {
  const auto& accepted = analyses.get<AcceptedSizes>();
  std::vector<Row> rows;
  for (std::size_t axis = 0; axis < accepted.symbols().size(); ++axis)
    rows.push_back({accepted.name_of(axis), law_of(accepted, axis)});
  for (StatedLink& each : links_of(accepted)) rows.push_back({"", std::move(each.text)});
  const Node* blind = rows.empty() ? nullptr : first_blind_node(analyses.model(), analyses.get<Inference>());
  if (blind) rows.push_back({"", fmt::format("there may be more limits after {}, whose shapes are unknown", *blind)});
  return rows;
}

void write_dimensions(JsonWriter& json, Analyses& analyses) {
  const auto& accepted = analyses.get<AcceptedSizes>();
  const auto write_numbers = [&](std::string_view key, const std::vector<std::int64_t>& numbers) {
    json.key(key).literal(fmt::format("[{}]", separated(numbers, ", ")));
  };
  json.key("dimensions").array(Layout::lines, [&] {
    for (std::size_t axis = 0; axis < accepted.symbols().size(); ++axis) {
      json.object([&] {
        json.key("name").string(shown(accepted.name_of(axis)));
        json.key("text").string(shown(law_of(accepted, axis)));
        const SizeSet sizes = accepted.sizes_of(axis);
        if (sizes.is_empty()) {
          json.key("max").number(0);
          return;
        }
        const SizeLaw law(sizes);
        if (law.least > 1 || law.step > 1) json.key("min").number(law.least);
        if (law.most) json.key("max").number(*law.most);
        if (law.step > 1) json.key("step").number(law.step);
        if (law.remainders.size() > 1) write_numbers("remainders", law.remainders);
        if (!law.others.is_empty()) write_numbers("also", law.others.first(most_other_sizes));
      });
    }
  });
  json.key("relations")
      .strings(links_of(accepted), [](const StatedLink& each) { return shown(each.text); }, Layout::lines);
}

}  // namespace onnxlint::views
