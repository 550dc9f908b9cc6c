#include "linter/dvc/differences.h"

namespace onnxlint::dvc {
namespace {

void add_unmatched(const Outputs& own, const Outputs& other, const Outputs::Paths& changed_records,
                   Outputs::Paths& found) {
  for (const auto& [path, output] : own.all()) {
    const auto twin = other.all().find(path);
    const bool has_same_sum = twin != other.all().end() && twin->second.md5 == output.md5;
    if (has_same_sum && (!output.md5.empty() || !changed_records.contains(output.record))) continue;
    const Listing* files = own.listing(output);
    if (!files) {
      if (output.md5.empty() || other.md5_of(path) != output.md5) found.insert(path);
      continue;
    }
    const std::string folder = path + '/';
    for (const auto& [name, md5] : *files) {
      if (md5.empty() || other.md5_of(folder + name) != md5) found.insert(folder + name);
    }
  }
}

}  // namespace

Outputs::Paths differences(const Outputs& before, const Outputs& after, const Outputs::Paths& changed_records) {
  Outputs::Paths found;
  add_unmatched(before, after, changed_records, found);
  add_unmatched(after, before, changed_records, found);
  return found;
}

}  // namespace onnxlint::dvc
