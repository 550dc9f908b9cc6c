#include "linter/model/exporter_names.h"

#include "linter/text/characters.h"

namespace onnxlint {

// A number after a dot or a letter in the middle of a name is the author's, as in `blocks.3/fc1.weight`, and stays.
std::string without_counters(std::string_view name) {
  std::string stem;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t end = at + leading_run(name.substr(at), is_ascii_digit).size();
    if (end == at) {
      stem += name[at++];
      continue;
    }
    const bool stands_alone = at == 0 || name[at - 1] == '_' || name[at - 1] == '/';
    if (end == name.size() || (stands_alone && !is_ascii_alnum(name[end]))) {
      while (stem.ends_with('_') || (end == name.size() && (stem.ends_with('.') || stem.ends_with(':'))))
        stem.pop_back();
    } else {
      stem += name.substr(at, end - at);
    }
    at = end;
  }
  return stem;
}

bool is_made_up_by_exporter(std::string_view name) {
  const std::string stem = without_counters(name);
  return stem.empty() || name.starts_with("onnx::") || (stem.size() < name.size() && name[stem.size()] == '.');
}

}  // namespace onnxlint
