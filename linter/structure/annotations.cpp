#include "linter/structure/annotations.h"

#include "linter/load/read_data.h"

namespace onnxlint {

Annotations::Annotations(Analyses& analyses) {
  constexpr std::uint32_t annotation_tag = bytes_tag(14);
  constexpr std::uint32_t parameter_tag = bytes_tag(2);
  const Model& model = analyses.model();
  Arena arena;
  for (const Graph* graph : model.graphs) {
    if (graph->role == GraphRole::function_body) continue;
    for (WireMessage field(*model.bytes, graph->place, 0); field.next();) {
      if (field.tag() != annotation_tag) continue;
      for (WireMessage part = field.message(); part.next();) {
        if (part.tag() == parameter_tag) names_.emplace(read_entry(part.message(), arena).value);
      }
    }
  }
}

}  // namespace onnxlint
