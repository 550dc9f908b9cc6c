#include "linter/origin/source_map.h"

#include <ranges>

#include "linter/origin/stack_trace.h"
#include "linter/origin/torch_metadata.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "linter/text/secrets.h"

namespace onnxlint {
namespace {

constexpr std::size_t longest_shown = 240;
constexpr std::size_t longest_searched = 4096;
constexpr std::size_t most_readers_tried = 8;

std::vector<Frame> frames_of(const Node& node) {
  return parse_stack_trace(node.metadata().find("pkg.torch.onnx.stack_trace").value_or(node.doc()));
}

// The frames that may be the user's, innermost first. Those that started the export count only for a model that is
// all library code: otherwise a file that is missing would put the blame on the call of `export`.
std::vector<Frame> candidates_in(const std::vector<Frame>& frames, bool with_callers) {
  std::vector<Frame> candidates;
  bool has_user = false;
  for (const Frame& frame : frames) {
    const Author author = author_of(frame);
    if (author == Author::tracer && (has_user || !with_callers)) break;
    if (author == Author::user || author == Author::package) candidates.push_back(frame);
    has_user = has_user || author == Author::user;
  }
  return candidates;
}

struct Line {
  const Workspace::Match* file = nullptr;
  std::uint32_t number = 0;
  bool has_changed = false;
  std::string_view code;  // From the trace, and only if the line still reads so.
};

// The recorded code identifies a line best, even one that has moved; failing that, the function around it does.
std::optional<Line> line_of(const Frame& frame, Workspace& workspace) {
  const std::vector<Workspace::Match>& files = workspace.matches(frame.path);
  for (const Workspace::Match& file : files) {
    if (const auto number = file.text->nearest(frame.code, frame.line)) {
      return Line{.file = &file, .number = *number, .code = frame.code};
    }
  }
  for (const Workspace::Match& file : files) {
    if (file.text->code(frame.line).empty()) continue;
    const bool has_name = !frame.function.empty() && !frame.function.starts_with('<');
    const bool fits = !has_name || file.text->definition_around(frame.line, frame.function);
    if (fits || !file.by_name_alone) {
      return Line{.file = &file, .number = frame.line, .has_changed = !fits || !frame.code.empty()};
    }
  }
  return std::nullopt;
}

// A trace may name any line of any file, so the file gives a position and never text.
Source source_at(std::string_view function, const Line& line, std::uint32_t column) {
  return {.path = line.file->path,
          .line = line.number,
          .column = column,
          .function = shortened(function, longest_shown),
          .code = shortened(without_secrets(line.code.substr(0, longest_searched)), longest_shown),
          .in_workspace = true,
          .has_changed = line.has_changed};
}

std::optional<Source> source_of_node(const Node& node, Workspace& workspace) {
  std::optional<Source> elsewhere;
  for (const Frame& frame : candidates_in(frames_of(node), /*with_callers=*/true)) {
    if (const std::optional<Line> line = line_of(frame, workspace)) {
      return source_at(frame.function, *line, line->file->text->start(line->number).column);
    }
    if (!elsewhere && author_of(frame) == Author::user) {
      elsewhere = {
          .path = std::string(frame.path), .line = frame.line, .function = shortened(frame.function, longest_shown)};
    }
  }
  return elsewhere;
}

const Node* first_traced(const Model& model) {
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) {
      if (!frames_of(node).empty()) return &node;
    }
  }
  return nullptr;
}

// Dynamo's scopes read `['', 'head', 'head.score', 'linear']`: the modules from the outside in, then the operation.
std::string_view innermost_module(std::string_view scopes) {
  const std::size_t end = scopes.rfind("', '");
  if (end == std::string_view::npos) return {};
  scopes = scopes.substr(0, end);
  return scopes.substr(scopes.rfind('\'') + 1);
}

}  // namespace

std::string module_path(const Node& node) {
  if (const auto scopes = node.metadata().find("pkg.torch.onnx.name_scopes")) {
    return shortened(innermost_module(*scopes), longest_shown);
  }
  if (!node.name.starts_with('/') || node.name.size() > longest_shown * 4) return {};
  // TorchScript repeats a container's name in its items: `/layer1/layer1.0/conv1/Conv` is in `layer1.0.conv1`.
  std::string path;
  std::string_view previous;
  for (const std::string_view scope : parts_of(node.name.substr(0, node.name.rfind('/')), "/")) {
    const bool is_item =
        !previous.empty() && scope.starts_with(previous) && scope.substr(previous.size()).starts_with('.');
    if (!is_item && !path.empty()) path += '.';
    path += is_item ? scope.substr(previous.size()) : scope;
    previous = scope;
  }
  return path;
}

SourceMap::SourceMap(Analyses& analyses) : model_(analyses.model()), first_traced_(first_traced(model_)) {}

const Value* SourceMap::value_at(const Site& site) const {
  if (site.value) return site.value;
  if (site.declaration) return site.declaration->value;
  if (site.node || site.graph != model_.graph) return nullptr;
  if (!initializers_) {
    initializers_.emplace();
    for (const Value* value : model_.graph->values) {
      if (value->is_initializer()) (*initializers_)[value->name] = value;
    }
  }
  return initializers_->get(site.name);
}

// No trace belongs to an input, but the outermost frame of any lies in the `forward` that takes it.
SourceMap::Signature SourceMap::find_forward() const {
  const std::vector<Frame> frames = candidates_in(frames_of(*first_traced_), /*with_callers=*/false);
  const std::optional<Line> line = frames.empty() ? std::nullopt : line_of(frames.back(), *workspace_);
  if (!line) return {};
  const auto definition = line->file->text->definition_around(line->number, frames.back().function);
  return definition ? Signature{line->file, frames.back().function, *definition} : Signature{};
}

std::optional<Source> SourceMap::of_input(const ValueInfo& input) const {
  if (!forward_) forward_ = find_forward();
  if (!forward_->file) return std::nullopt;
  const auto place = forward_->file->text->parameter(forward_->line, torch::original_name(input).value_or(input.name));
  if (!place) return std::nullopt;
  return source_at(forward_->function, {.file = forward_->file, .number = place->line}, place->column);
}

std::optional<Source> SourceMap::of_readers(const Value& value) const {
  for (const Use& use : value.uses | std::views::take(most_readers_tried)) {
    if (const std::optional<Source>& source = of_node(*use.node)) return source;
  }
  return std::nullopt;
}

const std::optional<Source>& SourceMap::of_node(const Node& node) const {
  const auto [entry, is_new] = by_node_.try_emplace(&node);
  if (is_new) entry->second = source_of_node(node, *workspace_);
  return entry->second;
}

std::vector<Source> SourceMap::stack_of(const Node& node, const std::string& workspace,
                                        std::span<const std::string> source_roots) const {
  std::vector<Source> stack;
  if (!first_traced_) return stack;
  if (!workspace_) workspace_.emplace(workspace, source_roots, model_.file_path);
  for (const Frame& frame : candidates_in(frames_of(node), /*with_callers=*/false)) {
    if (const std::optional<Line> line = line_of(frame, *workspace_))
      stack.push_back(source_at(frame.function, *line, 1));
  }
  return stack;
}

std::optional<Source> SourceMap::find(const Site& site, const std::string& workspace,
                                      std::span<const std::string> source_roots) const {
  if (!first_traced_) return std::nullopt;
  if (!workspace_) workspace_.emplace(workspace, source_roots, model_.file_path);
  const Value* value = value_at(site);
  const Node* node = site.node || !value ? site.node : value->producer;
  if (!node && value && value->is_required_input() && value->graph == model_.graph) {
    return of_input(*value->input);
  }
  std::optional<Source> source = node ? of_node(*node) : std::nullopt;
  if (!source && value && (!node || node->is("Constant"))) source = of_readers(*value);
  for (const Graph* graph = site.graph; !source && graph && graph->owner; graph = graph->parent()) {
    source = of_node(*graph->owner);
  }
  return source;
}

}  // namespace onnxlint
