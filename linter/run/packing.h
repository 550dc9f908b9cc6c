#pragma once

// Turns results into bytes and back, for their way out of a worker. Both ends are the same program, so there is no
// version and no byte order. A struct takes part through an overload of `fields`.

#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "linter/finding/finding.h"
#include "linter/load/load.h"

namespace onnxlint::packing {

// Each binds all members, so one that is added to its struct cannot be forgotten here.

inline auto fields(Location& location) {
  auto& [graph, node, op_type, value, byte_offset, byte_length, line, column, module] = location;
  return std::tie(graph, node, op_type, value, byte_offset, byte_length, line, column, module);
}

inline auto fields(Source& source) {
  auto& [path, line, column, function, code, in_workspace, has_changed] = source;
  return std::tie(path, line, column, function, code, in_workspace, has_changed);
}

inline auto fields(Picture::Box& box) {
  auto& [title, detail, kind, mark] = box;
  return std::tie(title, detail, kind, mark);
}

inline auto fields(Picture::Arrow& arrow) {
  auto& [from, to, label] = arrow;
  return std::tie(from, to, label);
}

inline auto fields(Picture& picture) {
  auto& [boxes, arrows] = picture;
  return std::tie(boxes, arrows);
}

inline auto fields(Fix& fix) {
  auto& [is_safe, title, edits] = fix;
  return std::tie(is_safe, title, edits);
}

inline auto fields(AppliedFix& applied) {
  auto& [rule, fix] = applied;
  return std::tie(rule, fix);
}

inline auto fields(Finding& finding) {
  auto& [rule, category, severity, message, notes, help, location, excerpt, subject, fingerprint, source, picture, fix,
         ordinal, gist] = finding;
  return std::tie(rule, category, severity, message, notes, help, location, excerpt, subject, fingerprint, source,
                  picture, fix, ordinal, gist);
}

inline auto fields(Omission& omission) {
  auto& [check, words, is_chosen] = omission;
  return std::tie(check, words, is_chosen);
}

inline auto fields(FileReport& report) {
  auto& [path, complete, findings, allowed, baselined, skipped, is_model, inventory, fixed, rules_off, fail_on] =
      report;
  return std::tie(path, complete, findings, allowed, baselined, skipped, is_model, fixed, rules_off, fail_on);
}

inline auto fields(Unreadable& unreadable) {
  auto& [message, notes, help, byte_offset, text_place] = unreadable;
  return std::tie(message, notes, help, byte_offset, text_place);
}

template <class First, class Second>
auto fields(std::pair<First, Second>& pair) {
  return std::tie(pair.first, pair.second);
}

struct Writer {
  std::string bytes;

  void transfer(const void* data, std::size_t size) { bytes.append(static_cast<const char*>(data), size); }
  void expect(std::size_t /*count*/) const {}
};

struct Reader {
  std::string_view bytes;

  void transfer(void* data, std::size_t size) {
    expect(size);
    std::memcpy(data, bytes.data(), size);
    bytes.remove_prefix(size);
  }
  void expect(std::size_t count) const {
    if (count > bytes.size()) throw std::runtime_error("a worker process sent a damaged result");
  }
};

/// Writes or reads `value`, as `archive` does.
template <class Archive, class T>
void transfer(Archive& archive, T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    archive.transfer(&value, sizeof value);
  } else if constexpr (requires { value.has_value(); }) {
    bool present = value.has_value();
    transfer(archive, present);
    if (present && !value) value = typename T::value_type{};
    if (present) transfer(archive, *value);
  } else if constexpr (requires { value.resize(0); }) {
    std::size_t size = value.size();
    transfer(archive, size);
    archive.expect(size);
    value.resize(size);
    if constexpr (std::is_same_v<T, std::string>) {
      archive.transfer(value.data(), size);
    } else {
      for (auto& item : value) transfer(archive, item);
    }
  } else {
    std::apply([&](auto&... field) { (transfer(archive, field), ...); }, fields(value));
  }
}

template <class T>
std::string pack(T value) {
  Writer writer;
  transfer(writer, value);
  return std::move(writer.bytes);
}

template <class T>
T unpack(std::string_view bytes) {
  Reader reader{bytes};
  T value{};
  transfer(reader, value);
  return value;
}

}  // namespace onnxlint::packing
