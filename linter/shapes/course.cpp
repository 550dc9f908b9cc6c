// The choices of a pass that follows one `Course`.

#include "linter/ops/traits.h"
#include "linter/shapes/call.h"
#include "linter/shapes/interpreter.h"
#include "linter/structure/dependence.h"

namespace onnxlint {

// A flag reaches its `If` through casts, and perhaps a comparison with a constant.
void Call::note_flag() {
  const auto& dependence = interpreter_.analyses_.get<Dependence>();
  const auto varies = [&](const Value* value) { return value && !dependence.is_constant(*value); };
  Flag flag{&node_, node_.input(0), true};
  for (const Node* step = flag.input->producer; step; step = flag.input->producer) {
    if (step->graph != node_.graph || !step->captures().empty() || step->id >= node_.id ||
        std::ranges::count_if(step->inputs, varies) != 1) {
      return;
    }
    const Value* source = *std::ranges::find_if(step->inputs, varies);
    if (!interpreter_.results_.facts[source->id].count().is(1) ||
        (source->producer && source->producer->id >= step->id))
      return;
    flag = {&node_, source, flag.is_direct && has_trait(*step, Trait::rearranges | Trait::casts)};
  }
  if (flag.input->graph == model().graph && flag.input->is_required_input()) interpreter_.results_.flag = flag;
}

Expr Call::decide_branch() {
  const Expr condition = may_be_precise() ? scalar(0) : Expr();
  if (condition.number() || !may_be_precise() || !always_runs() || reads_assumed_) return condition;
  InferenceResults& results = interpreter_.results_;
  if (!condition.is_explicit() && !results.flag && varies_with_data(0)) note_flag();
  const bool is_flagged = results.flag && results.flag->node->input(0) == node_.input(0);
  if (!is_flagged && !condition.is_explicit()) return condition;
  results.needs_course = true;
  if (!results.course) return condition;
  if (is_flagged) return results.course->flag ? 1 : 0;

  const auto met = std::ranges::find_if(results.forks, [&](const Expr& fork) { return fork.is(condition); });
  const auto number = static_cast<std::size_t>(met - results.forks.begin());
  const bool turn = number < results.course->turns.size() && results.course->turns[number];
  if (met == results.forks.end()) {
    results.forks.push_back(condition);
    interpreter_.guard_ = min(interpreter_.guard_, turn ? condition : 1 - condition);
  }
  return turn ? 1 : 0;
}

bool Call::is_at_given_sizes() const { return !interpreter_.results_.given.empty(); }

bool Call::follows_runtime() const { return interpreter_.results_.course || is_at_given_sizes(); }

void Call::note_runtime_differs() {
  interpreter_.results_.needs_course = interpreter_.results_.needs_course || always_runs();
}

}  // namespace onnxlint
