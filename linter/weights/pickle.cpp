#include "linter/weights/pickle.h"

#include <algorithm>
#include <cstdint>
#include <optional>

namespace onnxlint {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t longest_line = 128;

bool is_python_name(std::string_view name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
  return name.size() >= 2 && is_letter(name.front()) &&
         std::ranges::all_of(name, [&](char c) { return is_letter(c) || c == '.' || (c >= '0' && c <= '9'); });
}

// Steps through the opcodes, as `pickletools` does, without obeying any.
class Opcodes {
 public:
  enum class End : std::uint8_t { invalid, import, stop, cut_off };

  explicit Opcodes(std::string_view bytes) : rest_(bytes) {}

  End walk(std::size_t most) {
    for (; count_ < most && !rest_.empty(); ++count_) {
      if (const std::optional<End> end = step()) return *end;
    }
    return End::cut_off;
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view take(std::uint64_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_counted(std::size_t width) {
    std::uint64_t size = 0;
    take(width).copy(reinterpret_cast<char*>(&size), width);
    return take(size);
  }

  std::optional<std::string_view> take_line() {
    const std::size_t end = rest_.substr(0, longest_line).find('\n');
    if (end == std::string_view::npos) return std::nullopt;
    return take(end + 1).substr(0, end);
  }

  static End import_of(std::string_view module, std::string_view name) {
    const bool is_real = is_python_name(module) && is_python_name(name) && module.size() + name.size() >= 7;
    return is_real ? End::import : End::invalid;
  }

  std::optional<End> step() {
    const char opcode = take(1).front();
    const auto is = [&](std::string_view opcodes) { return opcodes.find(opcode) != std::string_view::npos; };
    if (opcode == '.') return End::stop;
    if (opcode == '\x93') return import_of(older_string_, newer_string_);
    if (is("ci")) {
      const std::string_view module = take_line().value_or("");
      return import_of(module, take_line().value_or(""));
    }
    if (is("\x8CX")) {
      older_string_ = newer_string_;
      newer_string_ = take_counted(opcode == 'X' ? 4 : 1);
    } else if (is("UC\x8A")) {
      take_counted(1);
    } else if (is("TB\x8B")) {
      take_counted(4);
    } else if (is("\x8D\x8E\x96")) {
      take_counted(8);
    } else if (is("\x80Khq")) {
      take(1);
    } else if (opcode == 'M') {
      take(2);
    } else if (is("Jjr")) {
      take(4);
    } else if (is("G\x95")) {
      take(8);
    } else if (is("FILSVgp")) {
      if (!take_line()) return End::invalid;
    } else if (!is("(012N)]}adelstu\x85\x86\x87\x88\x89\x8F\x90\x91\x94")) {
      return End::invalid;
    }
    return std::nullopt;
  }

  std::string_view rest_;
  std::string_view older_string_;
  std::string_view newer_string_;
  std::size_t count_ = 0;
};

// From protocol 4 on, a pickle starts with the length of its first frame.
bool is_framed(std::string_view bytes) {
  return bytes.size() > 11 && (bytes.starts_with("\x80\4\x95") || bytes.starts_with("\x80\5\x95")) &&
         bytes.substr(3, 3) != "\0\0\0"sv && bytes.substr(6, 5) == "\0\0\0\0\0"sv;
}

}  // namespace

bool starts_with_pickle(std::string_view bytes) {
  constexpr std::size_t most_opcodes = 48;
  Opcodes opcodes(bytes);
  const Opcodes::End end = opcodes.walk(most_opcodes);
  return end == Opcodes::End::import || (end != Opcodes::End::invalid && is_framed(bytes) && opcodes.count() >= 4);
}

bool is_pickle(std::string_view bytes) {
  const bool has_protocol = bytes.size() > 2 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5;
  Opcodes opcodes(bytes);
  const Opcodes::End end = opcodes.walk(bytes.size());
  const std::string_view rest = opcodes.rest();
  // The oldest protocol is text, and so is a list of words, one a line. A pickle goes on to call what it imported.
  if (!has_protocol) {
    const bool goes_on = rest.starts_with('(') || rest.starts_with("p0\n") || rest.starts_with("q\0"sv) ||
                         rest.starts_with("p1\n") || rest.starts_with(")R");
    return end == Opcodes::End::import && goes_on;
  }
  return end == Opcodes::End::import ||
         (end == Opcodes::End::stop && opcodes.count() >= 4 && rest.find_first_not_of('\0') == std::string_view::npos);
}

}  // namespace onnxlint
