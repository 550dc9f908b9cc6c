// Fourier transforms, windows and mel filters.

#include "linter/shapes/call.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

// ONNX Runtime's kernels take one element at any rank.
void require_one_number(Call& call, std::size_t input) {
  tolerating_if(!differ(call.in(input).count(), 1), [&] { call.require_scalar(input); });
}

// The value of a scalar input that counts something. `what` names it: "frame step".
Expr read_count(Call& call, std::size_t input, std::int64_t least, std::string_view what) {
  require_one_number(call, input);
  const Expr count = call.scalar(input);
  if (!is_at_most(count, least - 1)) return count;
  throw call.fault(FaultKind::shape, "the {} of {} is {}, but must be at least {}", what, call.node(), count, least)
      .help("pass {} or more as {}", least, call.name(input));
}

Expr unique_bins(const Expr& length) { return floor_div(length, 2) + 1; }

// ONNX Runtime takes any matrix for a batch of real signals.
void check_components(const Call& call) {
  const Expr components = call.dim(0, -1);
  if (!differ(components, 1) || !differ(components, 2)) return;
  throw call
      .fault(FaultKind::shape, "{} needs the last axis of {} to have size 1 (real) or 2 (complex), but its shape is {}",
             call.node(), call.name(0), shape_text(*call.shape(0)))
      .help("give a real signal a last axis of size 1, as with `Unsqueeze`")
      .tolerated(call.in(0).rank() == 2U);
}

std::size_t transformed_axis(const Call& call, std::int64_t axis, std::size_t rank) {
  if (const std::size_t index = call.require_axis(axis, rank, "the axis"); index + 1 < rank) return index;
  throw call
      .fault(FaultKind::index, "the axis of {} is {}, which holds the real and imaginary parts", call.node(), axis)
      .help("name the axis of the signal, such as -2");
}

void check_edge(Call& call, std::size_t input, const Expr& length, const Expr& rate) {
  require_one_number(call, input);
  const std::optional<std::vector<double>> hertz = call.reals(input);
  if (!hertz || hertz->size() != 1 || !length.number() || !rate.number()) return;
  const double bin = (static_cast<double>(*length.number()) + 1) * hertz->front() / static_cast<double>(*rate.number());
  // The margin allows for a runtime that computes in single precision.
  if (bin >= 0 && bin * (1 - 1e-6) < static_cast<double>(*unique_bins(length).number())) return;
  throw call
      .fault(FaultKind::index, "{} has an edge at {:g} Hz, outside the spectrum of a signal sampled at {} Hz",
             call.node(), hertz->front(), rate)
      .help("keep both edges between 0 and half the sample rate");
}

}  // namespace

void shapes::fourier(Call& call) {
  const bool is_onesided = call.integer("onesided") != 0;
  const bool is_inverse = call.integer("inverse") != 0;
  Expr length = read_count(call, 1, 1, "length");
  if (differ(call.in(2).count(), 1)) {
    throw call
        .fault(FaultKind::shape, "{} needs one axis, but {} has shape {}", call.node(), call.name(2),
               shape_text(*call.shape(2)))
        .help("pass a single number, with shape []")
        .tolerated();
  }
  call.require_rank_at_least(0, 2);
  if (!call.shape(0)) return;
  check_components(call);
  if (is_onesided && differ(call.dim(0, -1), is_inverse ? 2 : 1)) {
    throw call
        .fault(FaultKind::shape, "{} is one-sided, so its input must be {}, but {} has shape {}", call.node(),
               is_inverse ? "complex" : "real", call.name(0), shape_text(*call.shape(0)))
        .help("set `onesided = 0`, or give the last axis size {}", is_inverse ? 2 : 1)
        .tolerated();
  }
  // ONNX Runtime yields another shape for a matrix, and for the inverse of a one-sided transform, which it lacks.
  call.out(0).is_assumed = call.in(0).rank() == 2U || (is_onesided && is_inverse);
  std::vector<Expr> dims = to_vector(*call.shape(0));
  if (const auto axis = (call.has(2) ? call.scalar(2) : call.integer("axis", -2)).number()) {
    Expr& size = dims[transformed_axis(call, *axis, dims.size())];
    if (!call.has(1)) length = is_onesided && is_inverse ? (size - 1) * 2 : size;
    size = is_onesided && !is_inverse ? unique_bins(length) : length;
  } else if (is_onesided || call.has(1)) {
    dims = unknown_dims(dims.size());
  }
  dims.back() = is_onesided && is_inverse ? 1 : 2;
  call.set_shape(0, dims);
}

void shapes::short_time_fourier(Call& call) {
  if (call.in(0).rank() == 2U) {
    call.report(call.fault(FaultKind::shape, "{} needs its signal {} to have rank 3, but it has shape {}", call.node(),
                           call.name(0), shape_text(*call.shape(0)))
                    .note("`onnx.checker` refuses this from onnx 1.24 on")
                    .help("give the signal a last axis of size 1, with an `Unsqueeze` before the node")
                    .tolerated()
                    .settled());
  } else {
    call.require_rank(0, 3);
    check_components(call);
  }
  check_leniently(call, [&] { settling_if(true, [&] { check_range(call, "onesided", 0, 1); }); });
  if (call.integer("onesided") != 0 && call.in(0).rank() == 3U && call.dim(0, -1).is(2)) {
    call.report(call.fault(FaultKind::shape, "{} is one-sided, so its input must be real, but {} has shape {}",
                           call.node(), call.name(0), shape_text(*call.shape(0)))
                    .help("set `onesided = 0`, or give the last axis size 1")
                    .tolerated()
                    .settled());
  }
  // ONNX Runtime refuses a vector of one element only if it can read it from the file.
  settling_if(true, [&] { check_strictly_if(call.in(3).constant != nullptr, call, [&] { call.require_rank(3, 0); }); });
  const Expr step = read_count(call, 1, 1, "frame step");
  Expr frame = read_count(call, 3, 1, "frame length");
  call.require_rank(2, 1);
  frame = call.require_dim(2, 0, frame, "the frame length");
  const Expr samples = call.dim(0, 1);
  if (!call.has(2) && !call.has(3)) frame = samples;
  if (!call.fits(frame, samples, "needs {0} samples for a frame, and gets {1}")) {
    throw call
        .fault(FaultKind::shape, "a frame of {} has {} samples, but {} has only {}", call.node(), frame, call.name(0),
               samples)
        .help("pad the signal, or shorten the frame");
  }
  const Expr bins = call.integer("onesided") != 0 ? unique_bins(frame) : frame;
  call.set_shape(0, {call.dim(0, 0), floor_div(samples - frame, step) + 1, bins, 2});
}

void shapes::window(Call& call) {
  call.set_type(0, call.require_element_type("output_datatype", ElementType::float32));
  const Expr size = read_count(call, 0, 0, "size");
  if (size.is(0)) {
    throw call.fault(FaultKind::shape, "the size of {} is 0, but must be at least 1", call.node())
        .help("pass the length of a frame as {}", call.name(0))
        .tolerated();
  }
  call.set_shape(0, {size});
}

void shapes::mel_weights(Call& call) {
  call.set_type(0, call.require_element_type("output_datatype", ElementType::float32));
  const Expr bands = read_count(call, 0, 0, "number of mel bins");
  require_one_number(call, 1);
  Expr length;
  check_leniently(call, [&] { length = read_count(call, 1, 0, "transform length"); });
  const Expr rate = read_count(call, 2, 1, "sample rate");
  check_edge(call, 3, length, rate);
  check_edge(call, 4, length, rate);
  call.set_shape(0, {unique_bins(length), bands});
}

}  // namespace onnxlint
