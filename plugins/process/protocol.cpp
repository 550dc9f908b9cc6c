#include "plugins/process/protocol.h"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "linter/config/read_config.h"
#include "linter/model/wording.h"
#include "linter/text/mapped.h"
#include "linter/text/user_error.h"

namespace onnxlint::plugins::protocol {
namespace {

using Json = nlohmann::json;

// One member of an object. Null stands for one that is left out, and unknown members are ignored.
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

 private:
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

  template <class Read>
  std::vector<std::invoke_result_t<Read, const Json&>> each(const Read& read) const {
    if (!json_) return {};
    expect(json_->is_array(), "a list");
    return mapped(*json_, read);
  }

  const char* key_;
  const Json* json_ = nullptr;
};

std::optional<Severity> read_severity(const Json& json) {
  const Field severity(json, "severity");
  return severity.is_present() ? std::optional(parse_rule_severity(severity.text())) : std::nullopt;
}

OptionDescription read_option(const Json& json) {
  return {Field(json, "name").required().text(), Field(json, "default").option_value(), Field(json, "help").text()};
}

RuleDescription read_rule(const Json& json) {
  const Field category(json, "category");
  return {.id = Field(json, "id").required().text(),
          .category = category.is_present() ? parse_plugin_category(category.text()) : Category::custom,
          .severity = read_severity(json).value_or(Severity::warning),
          .on_by_default = Field(json, "default").flag(true),
          .reads_weights = Field(json, "reads_weights").flag(false),
          .summary = Field(json, "summary").required().text(),
          .why = Field(json, "why").text(),
          .remedy = Field(json, "remedy").text(),
          .quiet = Field(json, "quiet").text(),
          .example = Field(json, "example").text(),
          .options = Field(json, "options").objects(read_option),
          .operators = Field(json, "operators").texts()};
}

Rules read_rules(const Json& json) {
  if (const std::uint64_t spoken = *Field(json, "protocol").required().index(); spoken != version) {
    throw Violation(
        fmt::format("it speaks version {} of the protocol, and this onnxlint speaks version {}", spoken, version));
  }
  return {Field(json, "rules").required().objects(read_rule)};
}

Found read_finding(const Json& json) {
  return {.node = Field(json, "node").index(),
          .value = Field(json, "value").index(),
          .graph = Field(json, "graph").index(),
          .message = Field(json, "message").required().text(),
          .notes = Field(json, "notes").texts(),
          .help = Field(json, "help").text(),
          .subject = Field(json, "subject").text(),
          .severity = read_severity(json),
          .trail = Field(json, "trail").indices()};
}

Reply read_reply(const Json& json) {
  if (!json.is_object()) throw UserError("that is not a JSON object");
  const std::string type = Field(json, "type").required().text();
  if (type == "rules") return read_rules(json);
  if (type == "finding") return read_finding(json);
  if (type == "read") return TensorQuestion{*Field(json, "tensor").required().index(), false};
  if (type == "measure") return TensorQuestion{*Field(json, "tensor").required().index(), true};
  if (type == "done") return Done{};
  if (type == "error") return Failed{Field(json, "message").required().text(), Field(json, "notes").texts()};
  throw unknown_name("type", type,
                     std::to_array<std::string_view>({"rules", "finding", "read", "measure", "done", "error"}));
}

}  // namespace

Reply parse_reply(std::string_view line) {
  try {
    return read_reply(Json::parse(line, nullptr, /*allow_exceptions=*/false));
  } catch (const UserError& error) {
    throw Violation(fmt::format("it broke the protocol with {}: {}", quote(line), error.what()));
  }
}

}  // namespace onnxlint::plugins::protocol
