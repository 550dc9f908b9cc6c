#pragma once

// Helpers that spell protobuf's wire format by hand, and load the result.

#include <catch2/catch_test_macros.hpp>
#include <string>

#include "linter/load/load.h"

namespace onnxlint::wire_bytes {

inline std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7U) bytes += static_cast<char>(value | 0x80U);
  return bytes + static_cast<char>(value);
}

inline std::string tag(std::uint32_t number, unsigned wire_type) { return varint(number << 3U | wire_type); }
inline std::string number(std::uint32_t field, std::uint64_t value) { return tag(field, 0) + varint(value); }
inline std::string field(std::uint32_t number, const std::string& content) {
  return tag(number, 2) + varint(content.size()) + content;
}

/// A ModelProto around the fields of a graph.
inline std::string model_of(const std::string& graph) {
  return number(1, 8) + field(2, "pytorch") + field(7, graph) + field(8, number(2, 17));
}

/// The fields of a graph whose subgraphs nest `levels` deep.
inline std::string nested_graph(int levels) {
  std::string graph;
  for (int level = 0; level < levels; ++level) graph = field(1, field(4, "If") + field(5, field(6, graph)));
  return graph;
}

inline Loaded load_bytes(std::string bytes) { return load_model(std::make_shared<ByteSource>(std::move(bytes))); }

inline std::unique_ptr<Model> must_load(std::string bytes) {
  Loaded loaded = load_bytes(std::move(bytes));
  if (const auto* unreadable = std::get_if<Unreadable>(&loaded)) FAIL(unreadable->message);
  return std::get<std::unique_ptr<Model>>(std::move(loaded));
}

inline Unreadable must_refuse(std::string bytes) {
  Loaded loaded = load_bytes(std::move(bytes));
  REQUIRE(std::holds_alternative<Unreadable>(loaded));
  return std::get<Unreadable>(std::move(loaded));
}

inline std::string encoding_of(const Model& model) { return std::string(model.bytes->read(0, model.bytes->size())); }

/// ASCII or Latin-1 as little-endian UTF-16 with a byte order mark.
inline std::string as_utf16(std::string_view text) {
  std::string wide = "\xFF\xFE";
  for (const char byte : text) wide += {byte, '\0'};
  return wide;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace onnxlint::wire_bytes
