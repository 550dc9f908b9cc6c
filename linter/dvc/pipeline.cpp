#include "linter/dvc/pipeline.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/platform/descriptor.h"
#include "linter/platform/path.h"
#include "linter/text/encoding.h"
#include "linter/text/phrases.h"

namespace onnxlint::dvc {
namespace {

using Scopes = std::vector<YAML::Node>;

// The values of a list or a map, each under the name that DVC gives it.
using Named = std::vector<std::pair<std::string, YAML::Node>>;

YAML::Node child(const YAML::Node& parent, const std::string& key) {
  for (std::size_t index = 0; parent.IsSequence() && index < parent.size(); ++index) {
    if (std::to_string(index) == key) return parent[index];
  }
  return member(parent, key);
}

// `models.small[0]`. Null if no scope has it.
YAML::Node look_up(std::string name, const Scopes& scopes) {
  std::erase_if(name, [](char byte) { return byte == ']' || byte == ' '; });
  for (YAML::Node node : scopes) {
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = name.find_first_of(".[", start);
      node.reset(child(node, name.substr(start, end - start)));
    }
    if (!node.IsNull()) return node;
  }
  return {};
}

// With each `${name}` replaced. Absent if one is not known.
std::optional<std::string> interpolated(std::string_view text, const Scopes& scopes) {
  std::string result;
  for (std::size_t open = 0; (open = text.find("${")) != std::string_view::npos;) {
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos) break;
    const YAML::Node value = look_up(std::string(text.substr(open + 2, close - open - 2)), scopes);
    if (!value.IsScalar()) return std::nullopt;
    result.append(text.substr(0, open)).append(value.Scalar());
    text.remove_prefix(close + 1);
  }
  return result.append(text);
}

// A list or a map, written out or given as `${name}`.
YAML::Node collection(const YAML::Node& node, const Scopes& scopes) {
  const std::string& text = node.Scalar();
  return text.starts_with("${") && text.ends_with('}') ? look_up(text.substr(2, text.size() - 3), scopes) : node;
}

// Of a list, a scalar goes by its own text, and any other value by `prefix` and its index.
Named named_items(const YAML::Node& list, const std::string& prefix) {
  Named items;
  for (std::size_t index = 0; list.IsSequence() && index < list.size(); ++index) {
    const YAML::Node item = list[index];
    items.emplace_back(item.IsScalar() ? item.Scalar() : prefix + std::to_string(index), item);
  }
  return items;
}

YAML::Node item_of_foreach(const YAML::Node& items, const std::string& key) {
  for (const auto& [name, item] : named_items(items, "")) {
    if (name == key) return item;
  }
  return child(items, key);
}

// The key joins one value of each axis with dashes. The longest that fits is taken, since a value may hold a dash.
YAML::Node item_of_matrix(const YAML::Node& axes, std::string key, const Scopes& scopes) {
  YAML::Node item(YAML::NodeType::Map);
  key += '-';
  for (const auto& axis : axes) {
    const Named values = named_items(collection(axis.second, scopes), axis.first.Scalar());
    const auto fit = [&](const auto& value) { return key.starts_with(value.first + '-') ? value.first.size() + 1 : 0; };
    const auto best = std::ranges::max_element(values, {}, fit);
    if (best == values.end() || fit(*best) == 0) return {};
    item[axis.first.Scalar()] = best->second;
    key.erase(0, fit(*best));
  }
  return key.empty() ? item : YAML::Node();
}

std::set<fs::path> left_out_of(const YAML::Node& stage, const Scopes& scopes) {
  std::set<fs::path> paths;
  const auto add = [&](const YAML::Node& name) {
    if (const auto path = interpolated(name.Scalar(), scopes)) paths.insert(fs::path(*path).lexically_normal());
  };
  for (const std::string kind : {"outs", "metrics", "plots"}) {
    for (const auto& [name, entry] : named_items(member(stage, kind), "")) {
      if (entry.IsScalar() && kind != "outs") add(entry);
      if (!entry.IsMap()) continue;
      for (const auto& described : entry) {
        if (kind != "outs" || is_uncached(described.second)) add(described.first);
      }
    }
  }
  return paths;
}

}  // namespace

Pipeline::Pipeline(fs::path folder, const ReadFile& read)
    : folder_(std::move(folder)), read_(read), root_(load("dvc.yaml")), variables_(variables_of(root_)) {
  variables_.push_back(load("params.yaml"));
}

YAML::Node Pipeline::load(const std::string& name) const {
  try {
    return YAML::Load(decode_text(read_((folder_ / name).lexically_normal()).value_or("")));
  } catch (const YAML::Exception& error) {
    throw IoError(fmt::format("Its pipeline's {} is not valid YAML on line {}", quote(name), error.mark.line + 1));
  }
}

// Each of `vars` is a map, or the name of a file, which may be followed by the keys to take: `sizes.yaml:small`.
Scopes Pipeline::variables_of(const YAML::Node& owner) const {
  Scopes scopes;
  for (const auto& [name, entry] : named_items(member(owner, "vars"), "")) {
    const std::string file = name.substr(0, name.find(':'));
    const bool is_yaml = file.ends_with(".yaml") || file.ends_with(".yml") || file.ends_with(".json");
    scopes.push_back(is_yaml ? load(file) : entry);
  }
  return scopes;
}

std::optional<Stage> Pipeline::stage(const std::string& name) const {
  if (root_.IsNull()) return Stage{.folder = folder_};
  const std::size_t at = name.find('@');
  const YAML::Node group = member(member(root_, "stages"), name.substr(0, at));
  if (!group.IsMap()) return std::nullopt;
  const YAML::Node definition = group["do"] ? group["do"] : group;

  Scopes scopes = variables_of(definition);
  std::ranges::copy(variables_, std::back_inserter(scopes));
  if (at != std::string::npos) {
    const std::string key = name.substr(at + 1);
    const YAML::Node axes = member(group, "matrix");
    const YAML::Node items = collection(member(group, "foreach"), scopes);
    const YAML::Node item = axes.IsMap() ? item_of_matrix(axes, key, scopes) : item_of_foreach(items, key);
    if (item.IsNull() && (items.IsSequence() || items.IsMap())) return std::nullopt;
    YAML::Node own;
    own["key"] = key;
    own["item"] = item;
    scopes.push_back(own);
  }
  const std::optional<std::string> folder = interpolated(text_of(definition, "wdir"), scopes);
  if (!folder) {
    throw IoError(fmt::format("The `wdir` of its stage {} uses a variable that no YAML file defines", quote(name)));
  }
  return Stage{.folder = folder_ / *folder, .left_out = left_out_of(definition, scopes)};
}

}  // namespace onnxlint::dvc
