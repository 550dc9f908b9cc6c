#include "linter/cost/cost.h"

#include <algorithm>
#include <utility>

#include "linter/cost/meter.h"
#include "linter/shapes/interpreter.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

// A node may lack several things, and may do so in several calls. The first cause stands.
std::vector<Uncounted> once_each(std::span<const Uncounted> all) {
  std::vector<Uncounted> merged;
  std::unordered_map<const void*, std::size_t> places;
  for (const Uncounted& gap : all) {
    const void* subject = gap.node ? static_cast<const void*>(gap.node) : gap.value;
    const auto [place, is_new] = places.emplace(subject, merged.size());
    Uncounted& kept = is_new ? merged.emplace_back(gap) : merged[place->second];
    kept.lacks_macs = kept.lacks_macs || gap.lacks_macs;
    kept.lacks_flops = kept.lacks_flops || gap.lacks_flops;
    kept.lacks_memory = kept.lacks_memory || gap.lacks_memory;
  }
  return merged;
}

}  // namespace

Cost::Cost(Analyses& analyses, GivenSizes sizes) {
  Progress& progress = *analyses.model().progress;
  const char* caller = progress.activity;
  progress.begin("counting the cost");
  results_.given = std::move(sizes);
  Meter meter(analyses, results_);
  Interpreter interpreter(analyses, results_, Knowledge::full);
  interpreter.observe(meter);
  interpreter.run();
  bill_ = std::move(meter).bill();
  bill_.uncounted = once_each(bill_.uncounted);
  std::ranges::sort(bill_.worst_cases, {}, &Node::id);
  bill_.worst_cases.erase(std::ranges::unique(bill_.worst_cases).begin(), bill_.worst_cases.end());
  for (const Fault& fault : results_.faults) {
    if (fault.site.node && fault.is_certain) faults_.emplace(fault.site.node, &fault);
  }
  progress.begin(caller);
}

std::vector<std::string> Cost::free_dimensions() const {
  return mapped(results_.input_symbols, [](const InputSymbol& input) { return in_words(input.symbol); });
}

std::string Cost::reason(const Uncounted& gap) const {
  if (const auto fault = faults_.find(gap.node); fault != faults_.end()) return "it fails: " + fault->second->message;
  switch (gap.cause) {
    case Uncounted::Cause::no_rule:
      return "there is no rule for counting its operator";
    case Uncounted::Cause::unknown_size:
      if (results_.facts[gap.value->id].element == ElementType::string && !gap.lacks_flops)
        return fmt::format("{} holds strings, which have no fixed size", *gap.value);
      return fmt::format("the size of {} is not known", *gap.value);
    case Uncounted::Cause::unknown_rounds:
      return "the number of its rounds is not known, and only one is counted";
    case Uncounted::Cause::not_entered:
      return "the graph that it runs could not be followed";
    case Uncounted::Cause::needs_numbers:
      return "its count has no formula that onnxlint can write; give the sizes";
    case Uncounted::Cause::too_large:
      break;
  }
  return "its count is above 10^38";
}

std::string in_words(const Uncounted& gap) {
  return gap.node ? in_words(*gap.node) : fmt::format("input {}", *gap.value);
}

}  // namespace onnxlint
