#include "linter/origin/workspace.h"

#include <algorithm>

#include "linter/load/hub_cache.h"
#include "linter/origin/stack_trace.h"
#include "linter/platform/descriptor.h"
#include "linter/platform/path.h"
#include "linter/platform/whole_file.h"
#include "linter/text/encoding.h"

namespace onnxlint {
namespace {

// What a model can make us spend on looking.
constexpr std::size_t most_paths = 256;
constexpr std::size_t most_parts = 16;
constexpr std::size_t most_mebibytes = 2;

// Empty if there is no such thing.
fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return path.empty() ? path : fs::canonical(path, ignored);  // On Windows, an empty one is the working directory.
}

}  // namespace

Workspace::Workspace(const std::string& folder, std::span<const std::string> source_roots,
                     const std::string& model_file) {
  const fs::path top = resolved(folder);
  if (top.empty()) return;
  const auto add_root = [&](const fs::path& root) {
    if (std::ranges::count(roots_, root.string()) == 0) roots_.push_back(root.string());
  };
  std::error_code ignored;
  for (const std::string& root : source_roots) {
    const fs::path stated = fs::absolute(root, ignored).lexically_normal();
    const fs::path real = resolved(root);
    // A root may lie elsewhere if the user says so, but not because a link in the workspace does.
    if (real.empty() || (is_inside(stated, top) && !is_inside(real, top))) continue;
    bounds_.push_back(real.string());
    add_root(real);
  }
  bounds_.push_back(top.string());
  // A script tends to lie near the model that it wrote.
  fs::path near = resolved(fs::absolute(model_file, ignored).parent_path());
  for (; !near.empty() && near != top && is_inside(near, top); near = near.parent_path()) add_root(near);
  add_root(top);
  if (const fs::path current = resolved("."); is_inside(current, top)) add_root(current);
}

const std::vector<Workspace::Match>& Workspace::matches(std::string_view recorded) {
  static const std::vector<Match> none;
  if (const auto known = matches_.find(recorded); known != matches_.end()) return known->second;
  if (matches_.size() >= most_paths) return none;
  return matches_.emplace(recorded, search(recorded)).first->second;
}

std::vector<Workspace::Match> Workspace::search(std::string_view recorded) {
  std::vector<Match> found;
  if (!recorded.ends_with(".py") || recorded.find('\0') != std::string_view::npos) return found;
  const std::vector<std::string_view> parts = path_parts(recorded);
  // An installed file is the user's only if the workspace holds it under the name of its package.
  const std::size_t fewest = parts_in_package(parts).value_or(1);
  for (std::size_t count = std::min(parts.size(), most_parts); count >= std::max<std::size_t>(fewest, 1); --count) {
    fs::path ending;
    for (const std::string_view part : std::span(parts).last(count)) ending /= part;
    for (const std::string& root : roots_) {
      const fs::path file = resolved(root / ending);
      const auto holds_file = [&](const std::string& bound) { return is_inside(file, bound); };
      if (file.extension() != ".py" || std::ranges::none_of(bounds_, holds_file)) continue;
      const bool folder_agrees = count > 1 || parts.size() == 1 || fs::path(root).filename() == parts[parts.size() - 2];
      if (const PythonText* text = read(file.string())) {
        found.push_back({file.lexically_proximate(resolved(".")).string(), text, !folder_agrees});
      }
    }
  }
  return found;
}

const PythonText* Workspace::read(const std::string& file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  if (std::error_code ignored; !is_new || !fs::is_regular_file(file, ignored)) return entry->second.get();
  try {
    entry->second = std::make_unique<PythonText>(decode_text(read_whole_file(file, most_mebibytes)));
  } catch (const IoError&) {
    return nullptr;  // The finding keeps the path that was recorded.
  }
  return entry->second.get();
}

}  // namespace onnxlint
