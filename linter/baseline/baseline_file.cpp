#include "linter/baseline/baseline_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <nlohmann/json.hpp>
#include <sstream>
#include <tuple>

#include "linter/text/encoding.h"
#include "linter/text/mapped.h"
#include "linter/text/printable.h"
#include "linter/text/spelling.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

using nlohmann::json;

constexpr int current_version = 2;
constexpr int entry_depth = 2;
constexpr int greatest_depth = 32;
constexpr auto keys =
    std::to_array<std::string_view>({"version", "onnxlint", "findings", "path", "rule", "graph", "subject", "op_type",
                                     "ordinal", "severity", "message", "notes", "gist"});

class Parser {
 public:
  Parser(std::string_view bytes, std::string_view name) : text_(decode_text(bytes)), stream_(text_), name_(name) {}

  std::vector<BaselineEntry> parse() && {
    const json document = read_document();
    if (!document.is_object() || !document.contains("version")) fail_as_other_file();
    const json& version = document["version"];
    if (!version.is_number_integer() || version < 1 || version > current_version) {
      const bool is_newer = version.is_number_integer() && version > current_version;
      throw UserError(fmt::format("the baseline `{}` has version {}, but this onnxlint reads versions 1 to {}{}", name_,
                                  version.dump(), current_version, is_newer ? "; upgrade onnxlint" : ""));
    }
    if (!document.contains("findings") || !document["findings"].is_array()) fail_as_other_file();
    if (!document["findings"].empty()) {
      throw UserError(fmt::format("{}: each of the `findings` must be an object", name_));
    }
    std::vector<BaselineEntry> entries;
    entries.reserve(objects_.size());
    // An entry that names no release is held to today's words, which is the stricter.
    const bool is_of_this_release = !document.contains("onnxlint") || document["onnxlint"] == ONNXLINT_VERSION;
    for (const auto& [line, object] : objects_) {
      entries.emplace_back(entry_of(object, line)).finding.is_of_this_release = is_of_this_release;
    }
    return entries;
  }

 private:
  // The entries are set aside as they come, since the finished document no longer knows their lines.
  json read_document() {
    bool in_findings = false;
    std::uint32_t line = 0;
    const auto on_event = [&](int depth, json::parse_event_t event, json& parsed) {
      if (depth > greatest_depth) fail_as_other_file();
      if (event == json::parse_event_t::key) refuse_other_case(parsed.get_ref<const std::string&>());
      if (depth == 1 && event == json::parse_event_t::key) in_findings = parsed == "findings";
      if (depth != entry_depth || !in_findings) return true;
      if (event == json::parse_event_t::object_start) line = current_line();
      if (event != json::parse_event_t::object_end) return true;
      objects_.emplace_back(line, std::move(parsed));
      return false;
    };
    try {
      return json::parse(stream_, on_event);
    } catch (const json::parse_error& error) {
      fail_as_damaged(error);
    } catch (const json::exception&) {
      fail_as_other_file();
    }
  }

  // Other unknown keys are ignored.
  void refuse_other_case(const std::string& key) {
    const std::string lower = lower_case(key);
    if (lower == key || std::ranges::count(keys, lower) == 0) return;
    fail(current_line(), fmt::format("write the key `{}` in lower case", key));
  }

  std::uint32_t current_line() { return line_at(static_cast<std::size_t>(stream_.tellg())); }

  // Offsets never go down from one call to the next.
  std::uint32_t line_at(std::size_t offset) {
    for (; counted_ < std::min(offset, text_.size()); ++counted_) line_ += text_[counted_] == '\n' ? 1U : 0U;
    return line_;
  }

  [[noreturn]] void fail(std::uint32_t line, std::string_view message) const {
    throw UserError(fmt::format("{}:{}: {}", name_, line, message));
  }

  [[noreturn]] void fail_as_other_file() const {
    throw UserError(fmt::format("`{}` is not a baseline, which has a `version` and a list of `findings`", name_));
  }

  [[noreturn]] void fail_as_damaged(const json::parse_error& error) {
    if (text_.find_first_not_of(" \t\r\n") == std::string::npos) {
      throw UserError(fmt::format("the baseline `{}` is empty; `onnxlint baseline` writes one", name_));
    }
    const std::uint32_t line = line_at(std::max<std::size_t>(error.byte, 1) - 1);
    if (const std::optional<std::string_view> fault = encoding_fault(text_)) fail(line, *fault);
    if (text_.find("\n<<<<<<< ") != std::string::npos) {
      fail(line, "the baseline has a merge conflict; keep either side, then run `onnxlint baseline` again");
    }
    const std::string_view what = error.what();
    const std::size_t dash = what.find(" - ");
    fail(line, fmt::format("the baseline is not valid JSON: {}",
                           dash == std::string_view::npos ? what : what.substr(dash + 3)));
  }

  [[nodiscard]] std::optional<std::vector<std::string>> texts_of(const json& object, const char* key,
                                                                 std::uint32_t line) const {
    const auto found = object.find(key);
    if (found == object.end()) return std::nullopt;
    if (!found->is_array() || !std::ranges::all_of(*found, &json::is_string))
      fail(line, fmt::format("the `{}` of this entry must be a list of strings", key));
    return mapped(*found, [](const json& text) { return printable(text.get_ref<const std::string&>()); });
  }

  [[nodiscard]] Ordinal ordinal_of(const json& object, std::uint32_t line) const {
    const auto found = object.find("ordinal");
    if (found == object.end()) return {};
    if (!found->is_array() || found->size() != 2 || !std::ranges::all_of(*found, &json::is_number_unsigned))
      fail(line, "the `ordinal` of this entry must be two whole numbers, such as [2, 5]");
    return {found->front().get<std::uint32_t>(), found->back().get<std::uint32_t>()};
  }

  [[nodiscard]] BaselineEntry entry_of(const json& object, std::uint32_t line) const {
    const auto text = [&](const char* key, bool is_required = false) {
      const auto found = object.find(key);
      if (found == object.end()) {
        if (is_required) fail(line, fmt::format("this entry needs a `{}`", key));
        return std::string();
      }
      if (!found->is_string()) fail(line, fmt::format("the `{}` of this entry must be a string", key));
      return printable(found->get_ref<const std::string&>());
    };
    BaselineEntry entry{.path = text("path", true),
                        .finding = {.rule = text("rule", true),
                                    .graph = text("graph"),
                                    .subject = text("subject"),
                                    .op_type = text("op_type"),
                                    .message = text("message"),
                                    .ordinal = ordinal_of(object, line),
                                    .notes = texts_of(object, "notes", line),
                                    .gist = texts_of(object, "gist", line)},
                        .line = line};
    // No path is written with one, but the `\f` of "models\fusion.onnx" has become a form feed.
    const auto is_control = [](unsigned char byte) { return std::iscntrl(byte) != 0; };
    if (std::ranges::any_of(object["path"].get_ref<const std::string&>(), is_control)) {
      fail(line, "the `path` of this entry has an escape such as `\\t` in it; write it with slashes");
    }
    const std::optional<Severity> severity = parse_severity(text("severity", true));
    if (!severity) fail(line, "the `severity` of this entry must be `error`, `warning` or `note`");
    entry.finding.severity = *severity;
    return entry;
  }

  std::string text_;
  std::istringstream stream_;
  std::string_view name_;
  std::vector<std::pair<std::uint32_t, json>> objects_;
  std::size_t counted_ = 0;
  std::uint32_t line_ = 1;
};

std::string format_entry(const BaselineEntry& entry) {
  const FindingRecord& finding = entry.finding;
  std::string members = "\"path\": " + json(entry.path).dump();
  for (const auto& [key, value] :
       std::initializer_list<std::pair<std::string_view, std::string_view>>{{"rule", finding.rule},
                                                                            {"graph", finding.graph},
                                                                            {"subject", finding.subject},
                                                                            {"op_type", finding.op_type},
                                                                            {"severity", in_words(finding.severity)},
                                                                            {"message", finding.message}}) {
    if (!value.empty()) members += fmt::format(", \"{}\": {}", key, json(value).dump());
  }
  if (finding.ordinal != Ordinal())
    members += fmt::format(", \"ordinal\": [{},{}]", finding.ordinal.position, finding.ordinal.count);
  if (finding.notes) members += ", \"notes\": " + json(*finding.notes).dump();
  if (finding.gist) members += ", \"gist\": " + json(*finding.gist).dump();
  return '{' + members + '}';
}

}  // namespace

std::vector<BaselineEntry> parse_baseline(std::string_view bytes, std::string_view name) {
  return Parser(bytes, name).parse();
}

std::string format_baseline(std::vector<BaselineEntry> entries) {
  std::ranges::sort(entries, {}, [](const BaselineEntry& entry) { return std::tie(entry.path, entry.finding); });
  std::string list;
  for (const BaselineEntry& entry : entries) list += (list.empty() ? "\n    " : ",\n    ") + format_entry(entry);
  return fmt::format("{{\n  \"version\": {},\n  \"onnxlint\": \"{}\",\n  \"findings\": [{}{}]\n}}\n", current_version,
                     ONNXLINT_VERSION, list, list.empty() ? "" : "\n  ");
}

}  // namespace onnxlint
