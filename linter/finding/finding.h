#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/text/formatting.h"

namespace onnxlint {

enum class Severity : std::uint8_t { note, warning, error };

std::string_view in_words(Severity severity);
std::optional<Severity> parse_severity(std::string_view name);

/// Empty strings and zero lines mean "does not apply".
struct Location {
  std::string graph;
  std::string node;
  std::string op_type;
  std::string value;
  std::optional<std::uint64_t> byte_offset;  ///< In a binary model.
  std::uint64_t byte_length = 0;
  std::uint32_t line = 0;  ///< In a text model; counts from 1.
  std::uint32_t column = 0;
  std::string module;  ///< The PyTorch module that the node belongs to: `head.score`.
};

/// The line of Python behind a finding, from the exporter's stack trace.
struct Source {
  std::string path;  ///< From the working directory if `in_workspace`, else as recorded. Not yet printable.
  std::uint32_t line = 0;
  std::uint32_t column = 0;  ///< Only if `in_workspace`; in code points, from 1.
  std::string function;
  std::string code;  ///< Only if `in_workspace`: the line as it reads now, without its indentation.
  bool in_workspace = false;
  bool has_changed = false;  ///< The file no longer holds the line that was exported.
};

/// A few nodes around a finding, for reports that draw.
struct Picture {
  enum class Kind : std::uint8_t { node, input, output, constant, omitted };
  enum class Mark : std::uint8_t { none, trail, subject };
  struct Box {
    std::string title;
    std::string detail;
    Kind kind = Kind::node;
    Mark mark = Mark::none;
  };
  struct Arrow {
    std::uint32_t from = 0;  ///< Indices into `boxes`.
    std::uint32_t to = 0;
    std::string label;
  };

  std::vector<Box> boxes;
  std::vector<Arrow> arrows;
};

/// What a finding is about, by the ids of the model's parts, for the viewer.
struct Pointers {
  std::optional<std::uint32_t> graph;
  std::optional<std::uint32_t> node;
  std::optional<std::uint32_t> value;
  std::vector<std::uint32_t> trail;  ///< Nodes, in the order of the data.
};

/// A change to the model that mends a finding.
struct Fix {
  bool is_safe = true;      ///< It leaves the interface and every output bit as they were.
  std::string title;        ///< What it does; if it is unsafe, also what that changes.
  std::uint32_t edits = 0;  ///< While fixing: its index in `Settings::edits`.
};

struct AppliedFix {
  std::string rule;
  Fix fix;
};

/// Which of the values or nodes a subject is whose names differ only in a counter. Renumbering them leaves it as it is.
struct Ordinal {
  std::uint32_t position = 0;  ///< From 1; 0 if the name has no counter.
  std::uint32_t count = 0;

  auto operator<=>(const Ordinal&) const = default;
};

struct Finding {
  std::string rule;
  std::string category;
  Severity severity = Severity::warning;
  std::string message;
  std::vector<std::string> notes;
  std::string help;
  Location location;
  std::string excerpt;  ///< The node or declaration in ONNX's text syntax, on one line.
  std::string subject;  ///< What the finding is about, by a name that outlives a re-export.
  std::string fingerprint;
  std::optional<Source> source;
  Picture picture;
  std::optional<Fix> fix;
  Ordinal ordinal;
  std::vector<std::string> gist;  ///< What a baseline compares. If it is empty, the message and the notes are.
  Pointers pointers;              ///< Only if the report draws.
};

/// Something that was not checked in a file.
struct Omission {
  std::string check;  ///< One word for scripts, such as `weights`.
  /// What follows "not checked: ". It holds no text of the model's, so that files with one cause share one remark.
  std::string words;
  bool is_chosen = false;  ///< The user asked to leave it out.

  auto operator<=>(const Omission&) const = default;
};

struct Inventory;

struct FileReport {
  std::string path;      ///< As the user gave it, and so not yet printable.
  bool complete = true;  ///< False if the analysis did not finish.
  std::vector<Finding> findings;
  std::uint32_t allowed = 0;    ///< Findings dropped by `[[allow]]`.
  std::uint32_t baselined = 0;  ///< Findings dropped by the baseline.
  std::vector<Omission> skipped;
  bool is_model = true;                  ///< False for the configuration or the baseline, which can have findings too.
  std::shared_ptr<Inventory> inventory;  ///< Only if a report shows it.
  std::vector<AppliedFix> fixed;         ///< What `--fix` did before the file was linted.
  std::vector<std::string> rules_off;    ///< The rules that are on by default, but not for this file.
  std::optional<Severity> fail_on = Severity::warning;  ///< The least severity that fails the run, if any does.

  [[nodiscard]] bool is_failed_by(const Finding& finding) const { return fail_on && finding.severity >= *fail_on; }
};

/// Readies a file's findings for any reporter: sorts them by place, gives each its fingerprint, and makes all their
/// text printable. `stable_path` is the file's path however the user spelled it: normalised and relative.
void seal(std::vector<Finding>& findings, std::string_view stable_path);

}  // namespace onnxlint
