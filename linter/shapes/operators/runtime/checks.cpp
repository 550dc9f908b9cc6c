#include "linter/shapes/operators/runtime/checks.h"

#include <bit>

#include "linter/shapes/operators/shared_checks.h"
#include "linter/text/mapped.h"
#include "linter/text/spelling.h"

namespace onnxlint {
namespace {

std::string parameter(const Call& call, std::size_t input) { return quote(call.schema()->inputs.at(input)->name); }

std::string role(const Call& call, std::size_t input) {
  const std::string name = call.name(input);
  return name == parameter(call, input) ? name : fmt::format("{} (its {})", name, parameter(call, input));
}

template <class Numbers>
std::string alternatives(const Numbers& numbers) {
  return listed(mapped(numbers, [](auto number) { return std::to_string(number); }), "or", 12);
}

}  // namespace

// A kernel looks for these only when it runs.
void require_input(const Call& call, std::size_t input, std::string_view when) {
  if (call.has(input) || !call.schema()->inputs.at(input)) return;
  throw call
      .fault(FaultKind::arity, "{} lacks its input {}, which it needs {}", call.node(), parameter(call, input), when)
      .help("pass it as input {}, counted from 0", input)
      .tolerated(!call.always_runs());
}

void require_output(const Call& call, std::size_t output, std::string_view when) {
  if (call.node().output(output) || !call.schema()->outputs.at(output)) return;
  throw call
      .fault(FaultKind::arity, "{} lacks its output {}, which it needs {}", call.node(),
             quote(call.schema()->outputs.at(output)->name), when)
      .help("name output {}, counted from 0, even if nothing reads it", output)
      .tolerated(!call.always_runs());
}

void require_no_input(const Call& call, std::size_t input, std::string_view when) {
  if (!call.has(input)) return;
  throw call.fault(FaultKind::arity, "{} is given {}, which it does not take {}", call.node(), role(call, input), when)
      .help("leave that input empty")
      .tolerated(!call.always_runs());
}

void require_both_or_neither(const Call& call, std::size_t a, std::size_t b) {
  if (call.has(a) == call.has(b)) return;
  require_input(call, call.has(a) ? b : a, fmt::format("together with {}", parameter(call, call.has(a) ? a : b)));
}

void require_rank_among(const Call& call, std::size_t input, std::initializer_list<std::size_t> ranks) {
  const Shape dims = call.shape(input);
  if (!dims || std::ranges::count(ranks, dims->size()) != 0) return;
  throw call
      .fault(FaultKind::shape, "{} needs {} to have rank {}, but it has shape {}", call.node(), role(call, input),
             alternatives(ranks), shape_text(*dims))
      .help("reshape {} to {} axes", call.name(input), alternatives(ranks));
}

void require_same_shape(Call& call, std::size_t input, std::size_t other) {
  if (!call.shape(other)) return;
  call.require_shape(input, to_vector(*call.shape(other)), fmt::format("[that of {}]", parameter(call, other)));
}

void require_shape_among(const Call& call, std::size_t input, const std::vector<std::vector<Expr>>& shapes,
                         std::string_view why) {
  const auto may_equal = [](const Expr& a, const Expr& b) { return !differ(a, b, Sizes::may_be_zero); };
  const auto fits = [&](const std::vector<Expr>& dims) {
    return std::ranges::equal(*call.shape(input), dims, may_equal);
  };
  if (!call.shape(input) || std::ranges::any_of(shapes, fits)) return;
  std::vector<std::string> texts;
  for (const std::vector<Expr>& dims : shapes) {
    if (std::ranges::count(texts, shape_text(dims)) == 0) texts.push_back(shape_text(dims));
  }
  throw call.fault(FaultKind::shape, "{} needs {} to have shape {}, that is {}, but it has {}", call.node(),
                   role(call, input), why, listed(texts, "or", 8), shape_text(*call.shape(input)));
}

void require_count(const Call& call, std::size_t input, const Expr& count, std::string_view why) {
  if (!differ(call.in(input).count(), count, Sizes::may_be_zero)) return;
  throw call.fault(FaultKind::shape, "{} needs the number of elements of {} to be {} ({}), but its shape is {}",
                   call.node(), role(call, input), count, why, shape_text(*call.shape(input)));
}

void require_multiple(const Call& call, const Expr& size, const Expr& factor, std::string_view what) {
  if (!size.number() || !differ(floor_div(size, factor) * factor, size)) return;
  throw call
      .fault(FaultKind::shape, "{} needs its {} to be a multiple of {}, but it is {}", call.node(), what, factor, size)
      .help("check the node's attributes against the layer, or keep this layer in standard operators");
}

void require_values_within(Call& call, std::size_t input, const Expr& least, const Expr& most, std::string_view what) {
  const Expr highest = call.in(input).extremes ? call.in(input).extremes->most : call.scalar(input);
  if (!call.in(input).constant && !call.fits(highest, most, "is given {0} in {2}, and takes none above {1}", input)) {
    throw call
        .fault(FaultKind::index, "{} is given the {} {} in {}, but takes none above {}", call.node(), what, highest,
               role(call, input), most)
        .help("shorten the sequences, or build the model for the longest");
  }
  for (const std::int64_t value : call.integers(input).value_or(std::vector<std::int64_t>())) {
    const bool is_low = is_at_most(Expr(value) + 1, least, Sizes::may_be_zero);
    if (!is_low && !is_at_most(most + 1, value, Sizes::may_be_zero)) continue;
    throw call
        .fault(FaultKind::index, "{} is given the {} {} in {}, but takes none {} {}", call.node(), what, value,
               role(call, input), is_low ? "below" : "above", is_low ? least : most)
        .help("correct the values of {}", call.name(input));
  }
}

std::int64_t require_among(const Call& call, std::string_view attribute, std::initializer_list<std::int64_t> allowed,
                           std::int64_t fallback) {
  const std::int64_t value = call.integer(attribute, fallback);
  if (std::ranges::count(allowed, value) != 0) return value;
  throw call
      .fault(FaultKind::attribute, "attribute {} of {} is {}, but must be {}", quote(attribute), call.node(), value,
             alternatives(allowed))
      .help("set it to one of those values")
      .tolerated(std::ranges::count(allowed, static_cast<int>(value)) != 0);  // Kernels drop the upper bits.
}

std::string_view require_word(const Call& call, std::string_view attribute,
                              std::initializer_list<std::string_view> allowed) {
  for (const std::string_view word : allowed) {
    if (lower_case(call.string(attribute)) == lower_case(word)) return word;
  }
  return call.require_one_of(attribute, allowed);
}

void require_epsilon(const Call& call) {
  if (call.real("epsilon") >= 0) return;
  throw call
      .fault(FaultKind::attribute, "`epsilon` of {} is {:g}, but must be 0 or more", call.node(), call.real("epsilon"))
      .help("use a small positive number, such as 1e-5");
}

std::int64_t require_block_size(const Call& call) {
  const std::int64_t size = call.integer("block_size");
  if (size >= 16 && std::has_single_bit(static_cast<std::uint64_t>(size))) return size;
  throw call
      .fault(FaultKind::quantization, "`block_size` of {} is {}, but must be a power of two and at least 16",
             call.node(), size)
      .help("quantize again with a block size such as 32 or 128");
}

void require_window_lists(const Call& call) {
  // It knows no rank that the file does not lead to, and its kernels overlook what is left over.
  if (call.in(0).rank() < 3U || !has_stated_shapes(call, 1)) return;
  const Expr axes = std::ssize(*call.shape(0)) - 2;
  for (const std::string_view name : {"strides", "dilations"}) {
    if (call.given(name)) check_length(call, name, axes, "one value for each spatial axis");
  }
  if (call.given("pads")) check_length(call, "pads", axes * 2, "a start and an end for each spatial axis");
}

Expr head_size(const Call& call, const Expr& hidden, const Expr& heads, std::string_view attribute) {
  const Expr size = floor_div(hidden, heads);
  if (!size.number() || (size * heads).is(hidden)) return size;
  throw call.fault(FaultKind::shape, "{} cannot divide a hidden size of {} among {} heads", call.node(), hidden, heads)
      .help("set {} to the model's number of attention heads; the optimizer may have been told another",
            quote(attribute));
}

std::optional<std::vector<Expr>> with_last_size(const Call& call, std::size_t input, const Expr& size) {
  if (call.in(input).rank().value_or(0) == 0) return std::nullopt;
  std::vector<Expr> dims = to_vector(*call.shape(input));
  dims.back() = size;
  return dims;
}

}  // namespace onnxlint
