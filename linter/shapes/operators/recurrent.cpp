// RNN, GRU and LSTM.

#include <array>
#include <utility>

#include "linter/shapes/operators/shared_checks.h"
#include "linter/text/formatting.h"
#include "linter/text/spelling.h"

namespace onnxlint {
namespace {

enum RecurrentInput : std::uint8_t {
  sequence,
  weights,
  recurrence,
  bias,
  lengths,
  hidden_state,
  cell_state,
  peepholes
};

struct Cell {
  std::int64_t gates = 1;
  std::size_t activations = 1;  // For each direction.
};

Cell cell_of(const Call& call) {
  if (call.is("LSTM")) return {.gates = 4, .activations = 3};
  return call.is("GRU") ? Cell{.gates = 3, .activations = 2} : Cell{};
}

void check_activation(const Call& call, std::string_view name) {
  static constexpr std::array<std::string_view, 11> known{
      "Relu",       "Tanh",        "Sigmoid", "Affine",   "LeakyRelu", "ThresholdedRelu",
      "ScaledTanh", "HardSigmoid", "Elu",     "Softsign", "Softplus"};
  // ONNX Runtime ignores the case of the letters, except for a plain RNN.
  const auto* const match = std::ranges::find(known, lower_case(name), lower_case);
  if (match != known.end() && (*match == name || !call.is("RNN"))) return;
  Fault fault = call.fault(FaultKind::attribute, "{} has the unknown activation {}", call.node(), quote(name));
  if (const auto nearest = nearest_name(name, known)) throw std::move(fault).help("did you mean {}?", quote(*nearest));
  throw std::move(fault).help("use one of {}", separated(known, ", "));
}

void check_activations(const Call& call, std::size_t wanted) {
  if (!call.given("activations")) return;
  std::span<const std::string_view> names = call.items<std::string_view>("activations");
  // The default of a plain RNN has two, whatever the direction.
  if (call.is("RNN") && names.size() == 2) names = names.first(wanted);
  if (names.size() != wanted && (!names.empty() || call.is("RNN"))) {
    throw call
        .fault(FaultKind::attribute, "{} has {}, but needs {}", call.node(), count_of(names.size(), "activation"),
               wanted)
        .help("list {} for each direction", cell_of(call).activations);
  }
  for (const std::string_view name : names) check_activation(call, name);
}

}  // namespace

void shapes::recur(Call& call) {
  const Cell cell = cell_of(call);
  // The first version of GRU misspells its own default.
  const bool is_bidirectional =
      call.given("direction") &&
      call.require_one_of("direction", {"forward", "reverse", "bidirectional"}) == "bidirectional";
  const std::int64_t directions = is_bidirectional ? 2 : 1;
  check_activations(call, cell.activations * directions);
  if (call.real("clip") < 0) {
    call.report(
        call.fault(FaultKind::attribute, "`clip` of {} is {:g}, but must be positive", call.node(), call.real("clip"))
            .help("remove it to turn clipping off")
            .tolerated(call.is("RNN")));
  }
  const std::int64_t layout = call.integer("layout");
  if (layout != 0 && layout != 1) {
    throw call.fault(FaultKind::attribute, "`layout` of {} is {}, but must be 0 or 1", call.node(), layout)
        .help("use 0 if the sequence axis comes first, and 1 if the batch does");
  }

  const Dims input = call.require_rank(sequence, 3);
  const Expr steps = input[layout];
  const Expr batch = input[1 - layout];
  const Expr hidden = call.given("hidden_size") ? call.require_at_least("hidden_size", 1) : call.dim(recurrence, 2);
  const Expr rows = hidden * cell.gates;
  const auto axes = [&](std::int64_t multiple, std::string_view last) {
    return fmt::format("[directions,{}hidden_size{}]", multiple == 1 ? "" : fmt::format("{}*", multiple), last);
  };
  call.require_shape(weights, {directions, rows, input[2]}, axes(cell.gates, ",input size"));
  call.require_shape(recurrence, {directions, rows, hidden}, axes(cell.gates, ",hidden_size"));
  call.require_shape(bias, {directions, rows * 2}, axes(cell.gates * 2, ""));
  call.require_shape(peepholes, {directions, hidden * 3}, axes(3, ""));
  call.require_shape(lengths, {batch}, "[batch]");
  if (const auto length = first_outside(call, lengths, steps + 1)) {
    throw call
        .fault(FaultKind::index, "{} is given a sequence length of {} in {}, but its input has {} steps", call.node(),
               *length, call.name(lengths), steps)
        .help("keep each length from 0 to the number of steps");
  }

  const std::vector<Expr> state =
      layout == 0 ? std::vector<Expr>{directions, batch, hidden} : std::vector<Expr>{batch, directions, hidden};
  for (const RecurrentInput initial : {hidden_state, cell_state}) {
    call.require_shape(initial, state,
                       layout == 0 ? "[directions,batch,hidden_size]" : "[batch,directions,hidden_size]");
  }
  call.set_shape(0, {input[0], layout == 0 ? directions : steps, state[1], hidden});
  call.set_shape(1, state);
  call.set_shape(2, state);
}

}  // namespace onnxlint
