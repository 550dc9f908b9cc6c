#include "tests/fuzz/targets.h"

#include <array>

#include "linter/baseline/baseline_file.h"
#include "linter/config/read_config.h"
#include "linter/edit/rewrite.h"
#include "linter/engine/engine.h"
#include "linter/fix/passes.h"
#include "linter/load/load.h"
#include "linter/load/text/parse_model.h"
#include "linter/load/text/scanner.h"
#include "linter/origin/python_text.h"
#include "linter/origin/stack_trace.h"
#include "linter/targets/find_target.h"
#include "linter/text/user_error.h"
#include "plugins/process/protocol.h"
#include "plugins/toml/custom_rules.h"
#include "reporters/views/views.h"
#include "rules/registry.h"

namespace onnxlint::fuzz {
namespace {

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

std::unique_ptr<Model> load(std::string_view bytes) {
  Loaded loaded = load_model(std::make_shared<ByteSource>(std::string(bytes)));
  auto* const model = std::get_if<std::unique_ptr<Model>>(&loaded);
  return model ? std::move(*model) : nullptr;
}

bool wire(std::string_view bytes) {
  const std::unique_ptr<Model> model = load(bytes);
  if (!model) return false;
  for (const Graph* graph : model->graphs) {
    for (const Node& node : graph->nodes) require(node.place.end() <= model->bytes->size(), "a node lies in the file");
  }
  std::string copy;
  rewrite(Edits(*model), [&](std::string_view more) { copy += more; });
  require(copy == model->bytes->read(0, model->bytes->size()), "no edit changes no byte");
  return true;
}

bool text(std::string_view bytes) {
  const auto require_inside = [&](TextPlace place) {
    require(place.line >= 1 && place.line <= bytes.size() + 1 && place.column >= 1 && place.column <= bytes.size() + 1,
            "a place lies in the text");
  };
  try {
    for (const auto& [offset, place] : parse_onnx_syntax(bytes).places) require_inside(place);
    return true;
  } catch (const SyntaxError& error) {
    require_inside(error.place);
    return false;
  }
}

bool trace(std::string_view bytes) {
  const PythonText python{std::string(bytes)};
  const std::vector<Frame> frames = parse_stack_trace(bytes);
  for (const Frame& frame : frames) {
    require(!frame.path.empty() && frame.line >= 1, "a frame has a path and a line");
    const std::vector<std::string_view> parts = path_parts(frame.path);
    require(std::ranges::count(parts, "..") == 0, "no path climbs");
    require(author_of(frame) != Author::package || parts_in_package(parts) <= parts.size(), "a package is in the path");
    const std::optional<std::uint32_t> line = python.nearest(frame.code, frame.line);
    require(!line || python.code(*line) == frame.code, "the nearest line reads the same");
    const std::optional<std::uint32_t> definition = python.definition_around(frame.line, frame.function);
    const std::optional<TextPlace> parameter = definition ? python.parameter(*definition, "x") : std::nullopt;
    require(!parameter || parameter->line >= *definition, "a parameter follows its `def`");
  }
  return !frames.empty();
}

bool baseline(std::string_view bytes) {
  std::string written;
  try {
    written = format_baseline(parse_baseline(bytes, "baseline"));
  } catch (const UserError&) {
    return false;
  }
  require(format_baseline(parse_baseline(written, "baseline")) == written, "what is written reads back");
  return true;
}

bool protocol(std::string_view bytes) {
  try {
    plugins::protocol::parse_reply(bytes);
    return true;
  } catch (const plugins::protocol::Violation&) {
    return false;
  }
}

bool config(std::string_view bytes) {
  // A target may be a path, and a test should read no file that chance names.
  if (bytes.find("targets") != std::string_view::npos) return false;
  try {
    const std::optional<ConfigFile> file = ConfigFile::parse(bytes, "fuzz.toml", "/project");
    const std::unique_ptr<plugins::Plugin> custom = plugins::read_custom_rules(*file);
    const Catalogue catalogue{rules::all(), &rules::unreadable_model::rule, &rules::incomplete_analysis::rule};
    plan_for("/project/models/a.onnx", read_config(*file, catalogue), {}, catalogue);
    return true;
  } catch (const UserError&) {
    return false;
  }
}

bool load_and_lint(std::string_view bytes) {
  const std::unique_ptr<Model> model = load(bytes);
  if (!model) return false;
  static const Targets runtimes{find_target("onnxruntime", ".")};
  std::vector<Edits> fixes;
  Settings settings{.targets = runtimes, .draws = true, .edits = &fixes, .with_unsafe_fixes = true};
  for (const Rule* rule : rules::all()) settings.rules.push_back({.rule = rule});
  std::vector<Finding> findings;
  try {
    findings = lint(*model, settings);
  } catch (const FixRefused&) {
    return true;
  }
  seal(findings, "model.onnx");
  for (const Finding& finding : findings) {
    require(finding.message.find_first_of("\n\r\x1b") == std::string::npos, "a message is one printable line");
  }
  for (const Edits& edits : std::span(fixes).first(std::min<std::size_t>(fixes.size(), 8))) {
    require(try_out(edits)->graph != nullptr, "a fix leaves a model");
  }
  return !views::dump_text(*model).empty();
}

}  // namespace

std::span<const Target> targets() {
  static constexpr auto all = std::to_array<Target>({
      {"wire", wire},
      {"text", text},
      {"trace", trace},
      {"baseline", baseline},
      {"protocol", protocol},
      {"config", config},
      {"lint", load_and_lint},
  });
  return all;
}

}  // namespace onnxlint::fuzz
