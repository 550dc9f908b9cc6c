#include "linter/cost/peak.h"

#include <algorithm>
#include <functional>

namespace onnxlint {

void Peak::add(Moment moment) {
  constexpr std::size_t most_moments = 32;
  const double estimate = moment.bytes.estimate();
  for (std::size_t i = 0; i < moments_.size() && estimates_[i] >= estimate; ++i) {
    if (!moments_[i].bytes.covers(moment.bytes)) continue;
    if (moment.is_sure && !moments_[i].is_sure && moment.bytes.covers(moments_[i].bytes)) moments_[i] = moment;
    return;
  }
  const auto first_less = std::ranges::lower_bound(estimates_, estimate, std::greater()) - estimates_.begin();
  for (std::ptrdiff_t i = std::ssize(moments_); i-- > first_less;) {
    if (!moment.bytes.covers(moments_[i].bytes)) continue;
    moments_.erase(moments_.begin() + i);
    estimates_.erase(estimates_.begin() + i);
  }
  moments_.insert(moments_.begin() + first_less, std::move(moment));
  estimates_.insert(estimates_.begin() + first_less, estimate);
  if (moments_.size() <= most_moments) return;
  moments_.pop_back();
  estimates_.pop_back();
  is_whole_ = false;
}

bool Peak::add_within(const Peak& inner, const Amount& held, bool is_sure) {
  is_whole_ = is_whole_ && inner.is_whole_;
  return std::ranges::all_of(inner.moments_, [&](const Moment& moment) {
    const Amount bytes = moment.bytes + held;
    if (bytes.is_known()) add({bytes, moment.node, moment.is_sure && is_sure});
    return bytes.is_known();
  });
}

}  // namespace onnxlint
