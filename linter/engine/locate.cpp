#include "linter/engine/locate.h"

#include "linter/origin/source_map.h"

namespace onnxlint {

Location locate(const Model& model, const Site& site) {
  Location location;
  if (site.graph) location.graph = site.graph->path();
  if (site.node) {
    location.node = site.node->name;
    location.op_type = site.node->op->type;
    location.module = module_path(*site.node);
  }
  if (site.graph) location.value = site.value ? site.value->name : site.name;
  if (site.place && !model.is_text) {
    location.byte_offset = site.place->offset;
    location.byte_length = site.place->length;
  }
  // The model as a whole stands at offset 0, where no part of it can.
  if (const auto found = model.text_places.find(site.place ? site.place->offset : 0);
      found != model.text_places.end()) {
    location.line = found->second.line;
    location.column = found->second.column;
  }
  return location;
}

}  // namespace onnxlint
