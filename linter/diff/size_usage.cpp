#include "linter/diff/size_usage.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/text/phrases.h"
#include "linter/text/user_error.h"

namespace onnxlint {

SizeUsage::SizeUsage(const GivenSizes& wanted) : wanted_(wanted) {
  for (std::string& flag : flags_of(wanted)) untaken_.push_back({std::move(flag)});
}

void SizeUsage::note(const std::string& label, const SizeFit& fit) {
  const auto misfit_of = [&](const Untaken& size) {
    return std::ranges::find(fit.misfits, size.flag, &SizeFit::Misfit::flag);
  };
  std::erase_if(untaken_, [&](const Untaken& size) { return misfit_of(size) == fit.misfits.end(); });
  for (Untaken& size : untaken_) size.reasons.push_back(fmt::format("In {}, {}", label, misfit_of(size)->reason));
}

void SizeUsage::check(std::span<const Input> others, const RunSetup& run) {
  if (untaken_.empty()) return;
  const auto outcomes = size_fit_job.run_on(others, run, wanted_);
  for (std::size_t index = 0; index < others.size(); ++index) {
    const std::optional<SizeFit>& fit = outcomes[index].result;
    if (!fit) return;  // They may be meant for this one.
    note(quote(others[index].path), *fit);
  }
  if (untaken_.empty() || untaken_.front().reasons.empty()) return;
  constexpr std::size_t most_models = 4;
  auto& [flag, reasons] = untaken_.front();
  reasons.resize(std::min(reasons.size(), most_models));
  throw UserError(fmt::format("{} fits none of the models. {}", flag, separated(reasons, ". ")));
}

}  // namespace onnxlint
