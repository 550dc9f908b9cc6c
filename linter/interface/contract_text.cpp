#include "linter/interface/contract_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "linter/model/wording.h"
#include "linter/text/characters.h"
#include "linter/text/plain_text.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

bool is_word(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; });
}

std::string toml_string(std::string_view text) {
  if (!is_utf8(text)) {
    throw UserError(fmt::format("{} is not UTF-8, so no configuration can name it", quote(text)));
  }
  std::string literal = "\"";
  for (const char byte : text) {
    if (std::iscntrl(static_cast<unsigned char>(byte)) != 0) {
      literal += fmt::format("\\u{:04X}", static_cast<int>(byte));
    } else {
      literal += byte == '"' || byte == '\\' ? std::string{'\\', byte} : std::string(1, byte);
    }
  }
  return literal + '"';
}

std::string dimension_text(const std::string& name) {
  const bool reads_as_name = name.find_first_of("[], ") == std::string::npos && name != "?" &&
                             name.find_first_not_of("-0123456789") != std::string::npos &&
                             std::ranges::count(name, '(') == std::ranges::count(name, ')');
  return reads_as_name ? name : fmt::format("\"{}\"", name);
}

// A name promises that the size is dynamic, and arithmetic on names what it is. `?` promises nothing.
class Dimensions {
 public:
  explicit Dimensions(const Interface& interface)
      : axis_names_(interface.axis_names()), samples_(axis_names_.size(), interface.declared) {
    for (std::size_t axis = 0; axis < axis_names_.size(); ++axis) {
      std::ranges::replace(axis_names_[axis], '"', '_');
      names_.add(axis_names_[axis], Formula::of_axis(axis));
    }
  }

  [[nodiscard]] std::string of_input(const Port& port, const Axis& axis, std::size_t index) const {
    if (!axis.is_dynamic) return in_words(Axis{.size = axis.size});
    const std::optional<std::size_t> number = axis.formula.lone_axis();
    std::string name = number ? axis_names_[*number] : axis.name;
    if (name.find_first_not_of(" \t\r\n") == std::string::npos) name = unnamed_axis(port.name, index);
    std::ranges::replace(name, '"', '_');
    return dimension_text(name);
  }

  [[nodiscard]] std::string of_output(const Axis& axis) const {
    if (axis.size) return in_words(axis);
    if (!axis.is_dynamic && !axis.is_inferred) return "?";
    // An input's axis may have any name, and then the arithmetic on it need not read back as it was meant.
    const bool reads_back =
        axis.name.find('"') == std::string::npos &&
        samples_.compare(names_.read(axis.name), axis.formula).outcome == SizeComparison::Outcome::same;
    return reads_back ? dimension_text(axis.name) : "?";
  }

 private:
  std::vector<std::string> axis_names_;
  SizeNames names_;
  InputSamples samples_;
};

// Just the path: neither a pattern, nor a name that counts at any depth.
std::string exact_pattern(std::string_view path) {
  return (contains(path, "/") ? "" : "./") + replaced(path, {{"*", "[*]"}, {"?", "[?]"}, {"[", "[[]"}});
}

}  // namespace

std::string contract_text(const Interface& interface, std::string_view path, std::string_view table) {
  std::string head = fmt::format("\n[[{}]]\npath = {}\n", table, toml_string(exact_pattern(path)));
  std::string tables;
  const Dimensions dimensions(interface);
  for (const auto& [side, ports] : {std::pair{"inputs", &interface.inputs}, {"outputs", &interface.outputs}}) {
    std::vector<std::string> names;
    std::string types;
    bool are_typed = true;
    for (const Port& port : *ports) {
      if (port.is_optional) continue;
      names.push_back(toml_string(port.name));
      are_typed = are_typed && !port.opening.empty() && port.declared.starts_with(port.opening);
      const auto expected_axis = [&](const Axis& axis, std::size_t index) {
        return ports == &interface.inputs ? dimensions.of_input(port, axis, index) : dimensions.of_output(axis);
      };
      if (are_typed)
        types += fmt::format("{} = {}\n", is_word(port.name) ? port.name : names.back(),
                             toml_string(port.type(expected_axis)));
    }
    if (are_typed && !names.empty()) {
      tables += fmt::format("\n[{}.{}]\n{}", table, side, types);
    } else {
      head += fmt::format("{} = [{}]\n", side, separated(names, ", "));
    }
  }
  return head + tables;
}

}  // namespace onnxlint
