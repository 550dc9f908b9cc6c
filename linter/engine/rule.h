#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "linter/engine/option.h"
#include "linter/finding/finding.h"

namespace onnxlint {

class Analyses;
class Context;
struct Graph;
struct Model;
struct Node;

enum class Category : std::uint8_t {
  file,
  interface,
  opset,
  export_,  // `export` is a keyword.
  waste,
  validity,
  numerics,
  target,
  security,
  config,
  custom,  // For a plugin's rule that names no other.
};

constexpr int category_count = static_cast<int>(Category::custom) + 1;
std::string_view in_words(Category category);

/// A rule in preview may still change what it reports, so it runs only for those who select it by its id.
enum class Stability : std::uint8_t { stable, preview };

constexpr std::string_view in_words(Stability stability) {
  return stability == Stability::stable ? "stable" : "preview";
}

/// A rule's page in `explain`, in the rule reference and in SARIF. Paragraphs are Markdown, each on one line.
struct Manual {
  std::string_view summary;  ///< One sentence.
  std::string_view why;      ///< The harm, and what decides the severity.
  std::string_view remedy;
  std::string_view fix;      ///< What `--fix` does, and whether that is safe. Set if and only if the rule offers fixes.
  std::string_view quiet;    ///< What looks alike but is not reported. Optional.
  std::string_view example;  ///< A whole model in ONNX's text syntax that the rule reports. A test lints it.
};

/// All that there is to a rule. The engine walks the model once and calls whichever checks are set.
struct Rule {
  std::string_view id;  ///< Ends in a null, and lives as long as the process.
  Category category;
  Severity severity;          ///< The usual level, and the highest: a finding may lower its own.
  bool on_by_default = true;  ///< Once it is stable.
  Stability stability = Stability::stable;
  bool reads_weights = false;  ///< Whether `--skip-weights` turns it off.
  Manual manual;
  std::vector<const OptionSpec*> options;

  /// The operators that `check_node` wants, as `Relu` or `com.microsoft.Gelu`; all of them if empty.
  std::vector<std::string_view> operators;
  void (*check_node)(const Node&, Context&) = nullptr;
  /// Called for the main graph, subgraphs, function bodies and training graphs.
  void (*check_graph)(const Graph&, Context&) = nullptr;
  void (*check_model)(const Model&, Context&) = nullptr;
  /// Called before any rule checks anything, to begin work that can go on beside them.
  void (*start)(Analyses&) = nullptr;

  std::string_view plugin;  ///< The one that it comes from; empty if it is built in.

  [[nodiscard]] bool is_preview() const { return stability == Stability::preview; }
  /// Whether it runs without being selected.
  [[nodiscard]] bool is_default() const { return on_by_default && !is_preview(); }
};

}  // namespace onnxlint
