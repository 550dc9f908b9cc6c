#include "linter/origin/stack_trace.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "linter/text/plain_text.h"

namespace onnxlint {
namespace {

constexpr std::size_t longest_trace = 64 << 10;
constexpr std::size_t longest_path = 1024;

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Zero if the text does not open with a line number.
std::uint32_t take_line_number(std::string_view& text) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc() ? number : 0;
}

std::optional<Frame> if_sound(const Frame& frame) {
  const bool is_sound = frame.line > 0 && !frame.path.empty() && frame.path.size() <= longest_path;
  return is_sound ? std::optional(frame) : std::nullopt;
}

// `File "models/net.py", line 14, in forward`
std::optional<Frame> python_frame(std::string_view line) {
  constexpr std::string_view after_path = "\", line ";
  if (!take_prefix(line, "File \"")) return std::nullopt;
  const std::size_t end = line.rfind(after_path);
  if (end == std::string_view::npos) return std::nullopt;
  Frame frame{.path = line.substr(0, end)};
  line.remove_prefix(end + after_path.size());
  frame.line = take_line_number(line);
  if (take_prefix(line, ", in ")) frame.function = line;
  return if_sound(frame);
}

// `models/net.py(14): forward`
std::optional<Frame> torchscript_frame(std::string_view line) {
  const std::size_t open = line.rfind('(');
  if (open == std::string_view::npos) return std::nullopt;
  Frame frame{.path = line.substr(0, open)};
  line.remove_prefix(open + 1);
  frame.line = take_line_number(line);
  // A description, which the same field may hold, can have a number in brackets too.
  const bool names_code = frame.path.ends_with(".py") || frame.path.starts_with('<');
  if (!names_code || !take_prefix(line, "): ")) return std::nullopt;
  frame.function = line;
  return if_sound(frame);
}

bool is_torch_part(std::string_view name) {
  constexpr auto parts = std::to_array<std::string_view>(
      {"amp", "ao", "autograd", "export", "functional.py", "fx", "jit", "nn", "onnx", "overrides.py"});
  return name.starts_with('_') || std::ranges::count(parts, name) > 0;
}

}  // namespace

std::vector<Frame> parse_stack_trace(std::string_view trace) {
  trace = trace.substr(0, longest_trace);
  // Under each frame, `torch.jit.script` quotes several lines around the one that is meant.
  const bool quotes_context = trace.find("<--- HERE") != std::string_view::npos;
  std::vector<Frame> outermost_first;
  std::vector<Frame> innermost_first;
  bool follows_frame = false;
  for (const std::string_view whole_line : lines_of(trace)) {
    const std::string_view line = trimmed(whole_line);
    const std::optional<Frame> frame = python_frame(line);
    if (frame) {
      outermost_first.push_back(*frame);
    } else if (follows_frame) {
      outermost_first.back().code = line;
    } else if (const std::optional<Frame> traced = torchscript_frame(line)) {
      innermost_first.push_back(*traced);
    }
    follows_frame = frame && !quotes_context;
  }
  if (outermost_first.empty()) return innermost_first;
  std::ranges::reverse(outermost_first);
  return outermost_first;
}

Author author_of(const Frame& frame) {
  const std::vector<std::string_view> parts = path_parts(frame.path);
  if (parts.empty() || frame.path.starts_with('<')) return Author::framework;
  const std::optional<std::size_t> in_package = parts_in_package(parts);
  for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
    if (parts[i] != "torch") continue;
    const bool traces = parts.back() == "_trace.py" || parts.back() == "__init__.py";
    if (parts[i + 1] == "onnx" || (parts[i + 1] == "jit" && traces)) return Author::tracer;
    if (is_torch_part(parts[i + 1]) || in_package == parts.size() - i) return Author::framework;
  }
  if (in_package) return Author::package;
  const auto opens_standard_library = [](std::string_view a, std::string_view b) {
    return (a.starts_with("lib") && b.starts_with("python3.")) || b == "Lib";
  };
  return std::ranges::adjacent_find(parts, opens_standard_library) == parts.end() ? Author::user : Author::framework;
}

std::vector<std::string_view> path_parts(std::string_view path) {
  std::vector<std::string_view> parts;
  for (const std::string_view part : parts_of(path, "/\\")) {
    if (part == "..") {
      parts.clear();
    } else if (part != ".") {
      parts.push_back(part);
    }
  }
  return parts;
}

std::optional<std::size_t> parts_in_package(const std::vector<std::string_view>& parts) {
  const auto found = std::find_if(parts.rbegin(), parts.rend(), [](std::string_view part) {
    return part == "site-packages" || part == "dist-packages";
  });
  if (found == parts.rend()) return std::nullopt;
  return found - parts.rbegin();
}

}  // namespace onnxlint
