#include "plugins/process/protocol.h"

#include <fmt/format.h>

#include <array>

#include "linter/config/read_config.h"
#include "linter/model/wording.h"
#include "linter/text/mapped.h"
#include "linter/text/user_error.h"
#include "plugins/process/read_steps.h"

namespace onnxlint::plugins::protocol {
namespace {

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
          .operators = Field(json, "operators").texts(),
          .fix = Field(json, "fix").text(),
          .pattern = Field(json, "pattern").text()};
}

OfferedOperator read_operator(const Json& json) {
  Signature signature{.name = Field(json, "name").required().text(),
                      .since = Field(json, "since").integer().value_or(1),
                      .version = Field(json, "version").integer().value_or(1),
                      .inputs = Field(json, "inputs").texts(),
                      .outputs = Field(json, "outputs").texts(),
                      .attributes = Field(json, "attributes").texts()};
  for (const std::string& variable : Field(json, "types").keys()) {
    signature.types.emplace_back(variable, separated(Field(json["types"], variable.c_str()).texts(), " "));
  }
  return {std::move(signature), Field(json, "infers").flag(false)};
}

Rules read_rules(const Json& json) {
  if (const std::uint64_t spoken = *Field(json, "protocol").required().index(); spoken != version) {
    throw Violation(
        fmt::format("it speaks version {} of the protocol, and this onnxlint speaks version {}", spoken, version));
  }
  return {Field(json, "rules").required().objects(read_rule), Field(json, "operators").objects(read_operator)};
}

std::optional<OfferedFix> read_fix(const Json& finding) {
  if (Field(finding, "fix").keys().empty()) return std::nullopt;
  const Json& json = finding["fix"];
  return OfferedFix{Field(json, "title").required().text(), Field(json, "safe").flag(false),
                    Field(json, "steps").objects(read_fix_step), Field(json, "failure").text()};
}

Question read_question(const Json& json) {
  using enum Question::About;
  Question question{
      Field(json, "about").one_of<Question::About>({"dimensions", "cost", "range", "placement", "batching"})};
  const bool needs_value = question.about == range || question.about == placement;
  question.part = needs_value ? Field(json, "value").required().index() : Field(json, "node").index();
  question.dimension = Field(json, "dimension").text();
  for (const std::string& name : Field(json, "sizes").keys()) {
    question.sizes.push_back({name, *Field(json["sizes"], name.c_str()).required().integer()});
  }
  return question;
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
          .trail = Field(json, "trail").indices(),
          .fix = read_fix(json)};
}

Reply read_reply(const Json& json) {
  if (!json.is_object()) throw UserError("that is not a JSON object");
  const std::string type = Field(json, "type").required().text();
  if (type == "rules") return read_rules(json);
  if (type == "finding") return read_finding(json);
  if (type == "read") return TensorQuestion{*Field(json, "tensor").required().index(), false};
  if (type == "measure") return TensorQuestion{*Field(json, "tensor").required().index(), true};
  if (type == "ask") return read_question(json);
  if (type == "shapes") return Shapes{Field(json, "steps").objects(read_shape_step)};
  if (type == "done") return Done{};
  if (type == "error") return Failed{Field(json, "message").required().text(), Field(json, "notes").texts()};
  throw unknown_name(
      "type", type,
      std::to_array<std::string_view>({"rules", "finding", "read", "measure", "ask", "shapes", "done", "error"}));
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
