#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint {

/// `lines` puts each member or item on a line of its own, so that reports can be searched and compared.
enum class Layout : std::uint8_t { compact, lines };

/// Writes a JSON document as it goes; building a library's tree for each finding takes several times as long.
/// Strings must be valid UTF-8, as printable text is.
class JsonWriter {
 public:
  /// Names the next value.
  JsonWriter& key(std::string_view name);

  void string(std::string_view text);
  void number(std::integral auto value) { literal(std::to_string(value)); }
  void boolean(bool value) { literal(value ? "true" : "false"); }
  /// A value that is already JSON.
  void literal(std::string_view json);
  /// A member that is left out if it is empty.
  void optional(std::string_view name, std::string_view text);

  void object(Layout layout, std::invocable auto write_members) {
    open('{', layout);
    write_members();
    close('}');
  }
  void object(std::invocable auto write_members) { object(Layout::compact, write_members); }

  void array(Layout layout, std::invocable auto write_items) {
    open('[', layout);
    write_items();
    close(']');
  }
  void array(std::invocable auto write_items) { array(Layout::compact, write_items); }

  /// An array of the items, or of what `spell` makes of them.
  template <class Items, class Spell = std::identity>
  void strings(const Items& items, const Spell& spell = {}, Layout layout = Layout::compact) {
    array(layout, [&] {
      for (const auto& item : items) string(std::invoke(spell, item));
    });
  }

  /// An array with a compact object for each item.
  void objects(Layout layout, const auto& items, const auto& write_members) {
    array(layout, [&] {
      for (const auto& item : items) object([&] { write_members(item); });
    });
  }

  [[nodiscard]] std::string finish() &&;

 private:
  struct Container {
    Layout layout;
    bool empty = true;
  };

  void open(char bracket, Layout layout);
  void close(char bracket);
  void separate();
  void break_line();

  std::string out_;
  std::vector<Container> open_;
  std::size_t indent_ = 0;
  bool after_key_ = false;
};

/// One of our own documents: an object that opens with the version of its format.
std::string json_document(std::invocable<JsonWriter&> auto write_members) {
  JsonWriter json;
  json.object(Layout::lines, [&] {
    json.key("version").number(1);
    write_members(json);
  });
  return std::move(json).finish();
}

}  // namespace onnxlint
