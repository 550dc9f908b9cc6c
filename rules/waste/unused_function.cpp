#include <set>

#include "linter/analysis/learned.h"
#include "linter/edit/edits.h"
#include "linter/engine/context.h"
#include "linter/structure/call_graph.h"
#include "rules/listing.h"

namespace onnxlint::rules::unused_function {
namespace {

void check(const Model& model, Context& context) {
  const auto& calls = context.get<CallGraph>();
  // Of two definitions of one name only the last is called, which is for `invalid-function` to say.
  std::set<std::string> called;
  for (const Function& function : model.functions) {
    if (calls.is_called(function)) called.insert(qualified_name(function));
  }
  std::vector<const Function*> unused;
  std::uint64_t bytes = 0;
  for (const Function& function : model.functions) {
    if (called.contains(qualified_name(function))) continue;
    unused.push_back(&function);
    bytes += function.place.length;
  }
  if (unused.empty()) return;
  std::ranges::sort(unused, {},
                    [](const Function* each) { return std::tie(each->domain, each->name, each->overload); });
  const Function& first = *unused.front();
  Report report = context.report(first, "{} is never called", first);
  note_others(report, unused, [](const Function* function) { return quote(qualified_name(*function)); });
  report.subject(qualified_name(first))
      .help("remove {} from `model.functions`, to save {}", unused.size() == 1 ? "it" : "them", byte_size(bytes));
  const std::string title =
      unused.size() == 1 ? fmt::format("remove {}", first) : fmt::format("remove {} functions", unused.size());
  const auto remove = [&](Edits& edits) {
    for (const Function* function : unused) edits.remove(function->place);
  };
  const auto trained = std::ranges::find_if(
      unused, [&](const Function* function) { return holding_of(*function, model) != Holding::bookkeeping; });
  if (trained == unused.end()) {
    report.fix(title, remove);
  } else {
    report.unsafe_fix(fmt::format("{}; what {} may have learned is lost", title, **trained), remove);
  }
}

}  // namespace

extern const Rule rule{
    .id = "unused-function",
    .category = Category::waste,
    .severity = Severity::note,
    .manual =
        {
            .summary = "Functions of the model that nothing calls.",
            .why = "They add to the file, and a runtime that does not support functions may refuse the model for"
                   " them. Inlining and cutting leave them behind. The model gets one finding.",
            .remedy = "Remove them from `model.functions`.",
            .fix = "Removes them. That is unsafe if one holds anything that may have been learned.",
            .quiet = "A function that only another called function, a subgraph or a training graph calls.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17, "local" : 1]>
g (float[N,3] x) => (float[N,3] y) {
  y = Relu(x)
}
<domain: "local", opset_import: ["" : 17]>
Twice (a) => (b) {
  b = Add(a, a)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::unused_function
