// Einsum.

#include <map>
#include <utility>

#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

constexpr char ellipsis = '.';

// Each term is a string of labels, in which one character stands for the ellipsis.
struct Equation {
  std::vector<std::string> operands;
  std::string result;
};

struct Label {
  Expr size;
  std::size_t operand = 0;  // The last that has it.
};

struct Bindings {
  std::map<char, Label> labels;
  Shape ellipsis_dims = Dims();
};

bool has(std::string_view term, char label) { return term.find(label) != std::string_view::npos; }

Fault bad_equation(const Call& call, std::string_view problem) {
  return call
      .fault(FaultKind::attribute, "the equation {} of {} {}", quote(call.string("equation")), call.node(), problem)
      .settled();
}

std::string parse_term(const Call& call, std::string_view text) {
  std::string term;
  while (!text.empty()) {
    const char next = text.front();
    const bool is_letter = (next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z');
    if (!is_letter && (!text.starts_with("...") || has(term, ellipsis))) {
      throw bad_equation(call, fmt::format("is malformed at {}", quote(text)))
          .help("write each term as letters and at most one `...`, as in `bij,bjk->bik`");
    }
    term += next;
    text.remove_prefix(is_letter ? 1 : 3);
  }
  return term;
}

// Without an arrow, the result has the ellipsis and then the labels that occur once, in alphabetical order.
std::string implied_result(std::string labels) {
  std::ranges::sort(labels);
  std::string result = has(labels, ellipsis) ? std::string(1, ellipsis) : "";
  for (auto run = labels.begin(); run != labels.end();) {
    const auto end = std::upper_bound(run, labels.end(), *run);
    if (*run != ellipsis && end - run == 1) result += *run;
    run = end;
  }
  return result;
}

void check_result(const Call& call, std::string_view result, std::string_view labels) {
  for (std::size_t i = 0; i < result.size(); ++i) {
    const std::string_view label = result.substr(i, 1);
    if (result[i] != ellipsis && !has(labels, result[i])) {
      throw bad_equation(call, fmt::format("has the label {} in its result, but in no operand", quote(label)))
          .help("use only the operands' labels; add a new axis with `Unsqueeze`");
    }
    if (has(result.substr(0, i), result[i])) {
      throw bad_equation(call, fmt::format("has the label {} twice in its result", quote(label)))
          .help("name each axis of the result once");
    }
  }
}

Equation parse_equation(const Call& call) {
  std::string text(call.string("equation"));
  std::erase(text, ' ');
  const std::size_t arrow = text.find("->");
  const std::string_view left = std::string_view(text).substr(0, arrow);
  Equation equation;
  std::string labels;
  for (std::size_t start = 0; start <= left.size();) {
    const std::size_t end = std::min(left.find(',', start), left.size());
    labels += equation.operands.emplace_back(parse_term(call, left.substr(start, end - start)));
    start = end + 1;
  }
  if (equation.operands.size() != call.input_count()) {
    throw bad_equation(call, fmt::format("has {}, but the node has {}", count_of(equation.operands.size(), "operand"),
                                         count_of(call.input_count(), "input")))
        .help("write one term for each input, separated by commas");
  }
  equation.result = arrow == std::string::npos ? implied_result(labels) : parse_term(call, text.substr(arrow + 2));
  check_result(call, equation.result, labels);
  return equation;
}

void bind_label(Call& call, Bindings& bindings, char name, const Label& use) {
  const auto [found, is_new] = bindings.labels.emplace(name, use);
  if (is_new) return;
  Label& label = found->second;
  if (const std::optional<Expr> size = call.broadcast(label.size, use.size)) {
    label = {*size, use.operand};
    return;
  }
  throw call
      .fault(FaultKind::shape, "the label {} of {} has size {} in {}, but {} in {}", quote({&name, 1}), call.node(),
             label.size, call.name(label.operand), use.size, call.name(use.operand))
      .note("the equation is {}", quote(call.string("equation")))
      .help("axes with one label must have the same size, or size 1");
}

void bind_ellipsis(Call& call, Bindings& bindings, std::size_t operand, Dims dims, bool is_first) {
  if (!bindings.ellipsis_dims) return;
  const Dims before = *bindings.ellipsis_dims;
  const std::optional<std::vector<Expr>> common = call.broadcast(before, dims);
  if (!common || (!is_first && before.size() != dims.size())) {
    // ONNX Runtime's kernel passes over an ellipsis that stands for no axes. libonnx overruns the first one.
    throw call
        .fault(FaultKind::shape, "`...` in the equation of {} stands for {} in {}, but for {} before that", call.node(),
               shape_text(dims), call.name(operand), shape_text(before))
        .help("it must stand for equally many axes in each operand, with sizes that broadcast")
        .tolerated((before.empty() || dims.empty()) && !has_stated_shapes(call, call.input_count()))
        .settled(before.size() < dims.size());
  }
  bindings.ellipsis_dims = call.arena().copy(*common);
}

// A label that one operand repeats takes a diagonal, which does not broadcast.
void check_diagonals(Call& call, std::size_t operand, std::string_view letters, Dims dims) {
  for (std::size_t axis = 0; axis < letters.size(); ++axis) {
    const std::size_t first = letters.find(letters[axis]);
    if (call.unify(dims[first], dims[axis])) continue;
    throw call
        .fault(FaultKind::shape, "{} takes the diagonal {} of {}, whose sizes {} and {} differ", call.node(),
               quote(letters.substr(axis, 1)), call.name(operand), dims[first], dims[axis])
        .help("a label that a term repeats must name axes of one size");
  }
}

void bind_operand(Call& call, Bindings& bindings, std::size_t operand, std::string letters, bool& has_seen_ellipsis) {
  const std::size_t gap = letters.find(ellipsis);
  const bool has_gap = std::erase(letters, ellipsis) > 0;
  const Shape shape = call.shape(operand);
  if (shape && (has_gap ? shape->size() < letters.size() : shape->size() != letters.size())) {
    throw call
        .fault(FaultKind::shape, "the equation {} of {} names {} of {}, which has shape {}",
               quote(call.string("equation")), call.node(), count_of(letters.size(), "axis", "axes"),
               call.name(operand), shape_text(*shape))
        .help("give the term one label for each axis, or use `...`");
  }
  std::vector<Expr> dims = shape ? to_vector(*shape) : unknown_dims(letters.size());
  if (has_gap && shape) {
    const Dims skipped = shape->subspan(gap, shape->size() - letters.size());
    bind_ellipsis(call, bindings, operand, skipped, !std::exchange(has_seen_ellipsis, true));
    const auto from = dims.begin() + static_cast<std::ptrdiff_t>(gap);
    dims.erase(from, from + std::ssize(skipped));
  } else if (has_gap) {
    bindings.ellipsis_dims.reset();
  }
  check_diagonals(call, operand, letters, dims);
  for (std::size_t axis = 0; axis < letters.size(); ++axis) {
    bind_label(call, bindings, letters[axis], {dims[axis], operand});
  }
}

}  // namespace

void shapes::einsum(Call& call) {
  const Equation equation = parse_equation(call);
  Bindings bindings;
  bool has_seen_ellipsis = false;
  for (std::size_t i = 0; i < equation.operands.size(); ++i) {
    bind_operand(call, bindings, i, equation.operands[i], has_seen_ellipsis);
  }
  const Shape skipped = bindings.ellipsis_dims;
  if (skipped && !skipped->empty() && !has(equation.result, ellipsis)) {
    throw call
        .fault(FaultKind::shape, "the equation {} of {} leaves `...`, which stands for {}, out of its result",
               quote(call.string("equation")), call.node(), shape_text(*skipped))
        .help("keep `...` in the result, and sum over those axes with `ReduceSum`");
  }
  std::vector<Expr> dims;
  for (const char label : equation.result) {
    if (label != ellipsis) {
      dims.push_back(bindings.labels.at(label).size);
    } else if (skipped) {
      dims.insert(dims.end(), skipped->begin(), skipped->end());
    } else {
      return;
    }
  }
  call.set_shape(0, dims);
}

}  // namespace onnxlint
