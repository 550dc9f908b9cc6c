#include "linter/ranges/sources.h"

#include <cctype>
#include <initializer_list>

#include "linter/analysis/constants.h"
#include "linter/ranges/premises.h"
#include "linter/shapes/inference.h"
#include "linter/text/plain_text.h"

namespace onnxlint {
namespace {

constexpr double mildest_mask = -9984;  // -1e4 in bfloat16.

bool is_named_like(const Value& input, std::initializer_list<std::string_view> words) {
  std::string name(input.name);
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return std::ranges::any_of(words, [&](std::string_view word) { return contains(name, word); });
}

// Sound or a picture, unlike a row of features, a size or a mask.
bool holds_signal(const Value& input, const Facts& facts) {
  constexpr std::int64_t longest_row_of_features = 4096;
  if (!is_float(facts.element) && facts.element != ElementType::uint8 && facts.element != ElementType::int16)
    return false;
  if (!facts.rank() || facts.shape->empty()) return false;
  if (is_named_like(input, {"mask", "weight", "shape", "size", "scale", "len", "rate", "box", "emb", "hidden"}))
    return false;
  if (facts.rank() >= 4 ||
      is_named_like(input, {"audio", "wav", "signal", "speech", "pcm", "spec", "mel", "image", "img", "pixel"}))
    return true;
  const std::optional<std::int64_t> last = facts.shape->back().number();
  return !last || *last > longest_row_of_features || (facts.rank() == 3 && (*facts.shape)[1].is(1));
}

}  // namespace

ValueRange range_of_stored(const Value& value, Analyses& analyses) {
  const TensorStats* stats = analyses.get<Constants>().stats(&value, analyses.get<Premises>().may_read_weights);
  const ElementType type = analyses.get<Inference>().of(value).element;
  ValueRange range = ValueRange::within(values_of(type));
  range.is_constant = true;
  if (!stats) return range;

  const Reals finite = stats->finite > 0 ? Reals{stats->min, stats->max} : Reals();
  range.bounds = finite;
  range.bounds.has_nan = stats->nans > 0;
  if (stats->positive_infinities > 0) range.bounds = hull(range.bounds, Reals::point(infinity));
  if (stats->negative_infinities > 0) range.bounds = hull(range.bounds, Reals::point(-infinity));
  range.blank.span = range.bounds;
  range.reach = {.span = finite,
                 .origin = &value,
                 .is_even = range.is_number(),
                 .is_mask = is_float(type) && finite.low <= mildest_mask && finite.high <= 1};
  const double size = std::hypot(stats->mean, stats->deviation);
  if (!range.reach.is_mask && size < 1e30) range.typical.size = static_cast<float>(size);
  range.nature.is_whole = range.is_number() && finite.low == std::floor(finite.low);
  return range;
}

ValueRange range_of_input(const Value& value, Analyses& analyses) {
  const Facts& facts = analyses.get<Inference>().of(value);
  const ElementType type = facts.element;
  if (!facts.is_tensor()) return {};
  ValueRange range =
      ValueRange::within(epsilon_of(type) > 0 ? Reals::around_zero(largest_finite(type)) : values_of(type));
  const bool is_signal = holds_signal(value, facts);

  Reals stated;
  const auto& contract = analyses.get<Premises>().inputs;
  if (const auto found = contract.find(value.name); found != contract.end()) {
    const Reals allowed = intersection(found->second, range.bounds);
    if (!allowed.is_empty()) range.bounds = stored_as(allowed, type);
    for (const double end : {found->second.low, found->second.high}) {
      if (std::isfinite(end) && allowed.contains(end)) stated = hull(stated, Reals::point(end));
    }
  } else if (type == ElementType::boolean || (is_integer(type) && is_signal)) {
    stated = range.bounds;
  } else if (is_integer(type) && is_named_like(value, {"mask"})) {
    stated = {0, 1};
  }
  range.reach = {.span = stated, .origin = &value, .sources = source_bit(&value), .is_even = true};

  range.blank.span = range.bounds;
  if (range.bounds.contains(0)) range.blank = {.span = Reals::point(0), .input = &value, .is_ordinary = is_signal};
  if (stated.width() > 0 && stated.magnitude() < 1e30) {
    range.typical.size = static_cast<float>(stated.magnitude() / 2);
  } else if (is_float(type)) {
    range.typical = {.size = 1, .is_guess = true};
  }
  range.nature.is_position = is_integer(type) && is_named_like(value, {"position", "pos_id"});
  range.nature.grows = range.nature.is_position && !contract.contains(value.name);
  return range;
}

}  // namespace onnxlint
