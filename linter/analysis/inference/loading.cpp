#include "linter/analysis/inference/loading.h"

#include <unordered_set>

#include "linter/analysis/inference/interpreter.h"

namespace onnxlint {

void check_loading(Analyses& analyses, InferenceResults& results) {
  const auto is_doubtful = [](const Fault& fault) { return fault.site.node && !fault.is_certain; };
  if (results.dormant_faults.empty() && std::ranges::none_of(results.faults, is_doubtful)) return;

  InferenceResults at_load;
  Interpreter loader(analyses, at_load, Knowledge::at_load);
  for (const Fault& fault : results.faults) {
    if ((fault.is_certain || fault.is_settled) && fault.site.node) loader.avoid(*fault.site.node);
  }
  for (const Fault& fault : results.dormant_faults) {
    if (fault.is_settled && fault.site.node) loader.avoid(*fault.site.node);
  }
  loader.run();
  std::unordered_set<const Node*> refused;
  for (const Fault& fault : at_load.faults) {
    if (fault.is_certain) refused.insert(fault.site.node);
  }

  for (Fault& fault : results.dormant_faults) {
    if (refused.contains(fault.site.node)) results.faults.push_back(std::move(fault));
  }
  for (Fault& fault : results.faults) {
    if (!is_doubtful(fault) || !refused.contains(fault.site.node)) continue;
    fault.is_certain = true;
    if (!fault.notes.empty()) fault.notes.emplace_back("ONNX Runtime refuses to load the model all the same");
  }
}

}  // namespace onnxlint
