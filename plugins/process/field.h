#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "linter/engine/option.h"
#include "linter/text/mapped.h"
#include "linter/text/user_error.h"

namespace onnxlint::plugins::protocol {

using Json = nlohmann::json;

/// One member of an object. Null stands for one that is left out, and unknown members are ignored. All of it
/// throws `UserError`.
class Field {
 public:
  Field(const Json& object, const char* key) : key_(key) {
    if (const auto found = object.find(key); found != object.end() && !found->is_null()) json_ = &*found;
  }

  [[nodiscard]] bool is_present() const { return json_ != nullptr; }

  [[nodiscard]] const Field& required() const {
    if (!json_) throw UserError(fmt::format("`{}` is missing", key_));
    if (json_->is_string() && text().empty()) throw UserError(fmt::format("`{}` is empty", key_));
    return *this;
  }

  [[nodiscard]] std::string text() const { return json_ ? as_text(*json_) : ""; }
  [[nodiscard]] std::optional<std::uint64_t> index() const {
    return json_ ? std::optional(as_index(*json_)) : std::nullopt;
  }
  [[nodiscard]] std::vector<std::string> texts() const {
    return each([&](const Json& item) { return as_text(item); });
  }
  [[nodiscard]] std::vector<std::uint64_t> indices() const {
    return each([&](const Json& item) { return as_index(item); });
  }

  [[nodiscard]] bool flag(bool usual) const {
    expect(!json_ || json_->is_boolean(), "`true` or `false`");
    return json_ ? json_->get<bool>() : usual;
  }

  template <class Item>
  std::vector<Item> objects(Item (*read)(const Json&)) const {
    return each([&](const Json& item) {
      expect(item.is_object(), "objects");
      return read(item);
    });
  }

  [[nodiscard]] OptionValue option_value() const {
    expect(json_ && !json_->is_object(), "a boolean, a number, a string or a list of strings");
    if (json_->is_boolean()) return json_->get<bool>();
    if (json_->is_number_float()) return json_->get<double>();
    if (json_->is_number()) return json_->get<std::int64_t>();
    return json_->is_string() ? OptionValue(text()) : OptionValue(texts());
  }

  [[nodiscard]] std::optional<std::int64_t> integer() const { return json_ ? as_integer(*json_) : std::nullopt; }
  /// An item may be null.
  [[nodiscard]] std::vector<std::optional<std::int64_t>> integers() const {
    return each([&](const Json& item) { return as_integer(item); });
  }

  /// The position of its text among the names.
  template <class Choice>
  [[nodiscard]] Choice one_of(const std::vector<std::string_view>& names) const {
    return static_cast<Choice>(&find_named(fmt::format("`{}`", key_), required().text(), names) - names.data());
  }

  /// The keys of the object that it is.
  [[nodiscard]] std::vector<std::string> keys() const {
    std::vector<std::string> all;
    expect(!json_ || json_->is_object(), "an object");
    if (!json_) return all;
    for (const auto& member : json_->items()) all.push_back(member.key());
    return all;
  }

  template <class Read>
  std::vector<std::invoke_result_t<Read, const Json&>> each(const Read& read) const {
    if (!json_) return {};
    expect(json_->is_array(), "a list");
    return mapped(*json_, read);
  }

 private:
  [[nodiscard]] std::optional<std::int64_t> as_integer(const Json& json) const {
    expect(json.is_null() || json.is_number_integer(), "a whole number");
    return json.is_null() ? std::nullopt : std::optional(json.get<std::int64_t>());
  }

  void expect(bool holds, std::string_view what) const {
    if (!holds) throw UserError(fmt::format("`{}` takes {}", key_, what));
  }

  [[nodiscard]] std::string as_text(const Json& json) const {
    expect(json.is_string(), "text");
    return json.get<std::string>();
  }

  [[nodiscard]] std::uint64_t as_index(const Json& json) const {
    expect(json.is_number_unsigned(), "a whole number from 0 up");
    return json.get<std::uint64_t>();
  }

  const char* key_;
  const Json* json_ = nullptr;
};

}  // namespace onnxlint::plugins::protocol
