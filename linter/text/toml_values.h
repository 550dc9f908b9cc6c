#pragma once

// Typed access to TOML, where every complaint has its place. All of it throws `UserError`.

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "linter/text/mapped.h"
#include "linter/text/toml_library.h"
#include "linter/text/user_error.h"

namespace onnxlint::toml_values {

[[noreturn]] void fail(const toml::source_region& where, std::string_view message);

/// A value, with the key that it stands under.
struct Entry {
  const toml::key* key;
  const toml::node* node;
  bool is_item = false;  ///< One of the list under the key.

  [[nodiscard]] std::string_view name() const { return key->str(); }
  /// "`select` takes a list of strings, not a string".
  [[noreturn]] void fail_expecting(std::string_view expected) const;
  /// Its key is none of the `known` names of this `kind`.
  [[noreturn]] void fail_unknown(std::string_view kind, std::span<const std::string_view> known,
                                 std::string_view hint = {}) const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::int64_t count() const;
  [[nodiscard]] double amount() const;
  [[nodiscard]] double real() const;
  [[nodiscard]] const std::string& string() const;
  [[nodiscard]] std::vector<Entry> list(std::string_view expected = "a list of strings") const;
  [[nodiscard]] std::vector<Entry> string_or_list() const;
  /// In the order of the file.
  [[nodiscard]] std::vector<Entry> table() const;
  /// The tables of `[[name]]`.
  [[nodiscard]] std::vector<Entry> repeated_tables() const;
};

/// Calls `read`, and gives the place to what it throws.
template <class Read>
decltype(auto) at(const toml::source_region& where, const Read& read) {
  try {
    return read();
  } catch (const UserError& error) {
    fail(where, error.what());
  } catch (const std::invalid_argument& error) {
    fail(where, error.what());
  }
}

/// What `parse` makes of the entry's string.
template <class Parse>
decltype(auto) parsed(const Entry& entry, const Parse& parse) {
  const std::string& text = entry.string();
  return at(entry.node->source(), [&]() -> decltype(auto) { return parse(text); });
}

template <class Parse>
auto parsed_each(const std::vector<Entry>& entries, const Parse& parse) {
  return mapped(entries, [&](const Entry& entry) { return parsed(entry, parse); });
}

/// `text` is UTF-8.
toml::table parse_document(std::string_view text, const std::string& file);

}  // namespace onnxlint::toml_values
