#include "linter/workers/run_setup.h"

namespace onnxlint {

FilePlan RunSetup::plan(std::string_view absolute_path) const {
  const std::vector<const ModelEntry*> entries = entries_for(absolute_path, config);
  const std::scoped_lock lock(planning);
  auto known = known_plans.find(entries);
  if (known == known_plans.end())
    known = known_plans.emplace(entries, plan_for(absolute_path, config, flags, catalogue)).first;
  FilePlan made = known->second;
  if (workspace) made.settings.workspace = *workspace;
  made.settings.measured = measured;
  made.allows.clear();
  for (const std::size_t number : config.allow_index.matching(absolute_path))
    made.allows.push_back(&config.allows[number]);
  return made;
}

}  // namespace onnxlint
