#include "plugins/declared/signature.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/load/text/scanner.h"
#include "linter/model/wording.h"
#include "linter/text/mapped.h"
#include "linter/text/plain_text.h"
#include "linter/text/user_error.h"
#include "plugins/declared/shape_rule.h"

namespace onnxlint::plugins {
namespace {

template <class Read>
auto read_line(std::string_view line, const Read& read) try {
  Scanner in(line);
  auto result = read(in);
  if (!in.at_end()) in.fail_expecting("the end");
  return result;
} catch (const std::runtime_error& error) {
  throw UserError(fmt::format("in {}: {}", quote(line),
                              replaced(error.what(), {{"the file ends, as if truncated", "the text ends"}})));
}

StatedShape read_shape(Scanner& in, std::string_view line) {
  StatedShape shape;
  // A column is near enough to an offset for the text of a message.
  const auto offset = [&] { return std::min<std::size_t>(in.place().column - 1, line.size()); };
  in.list("]", [&] {
    if (!in.accept("...")) {
      const std::size_t start = offset();
      shape.sizes.push_back(parse_size_term(in));
      shape.texts.emplace_back(trimmed(line.substr(start, offset() - start)));
    } else if (std::exchange(shape.rest, shape.sizes.size())) {
      in.fail("a shape has `...` only once");
    }
  });
  return shape;
}

// `seq(tensor(float))`.
std::string read_type_name(Scanner& in) {
  std::string name(in.identifier());
  if (name.empty()) in.fail_expecting("a type");
  for (std::size_t depth = 0; in.peek() == '(' || depth > 0;) {
    if (in.accept("(")) {
      ++depth;
      name += '(' + in.name("a type");
    } else {
      in.expect(")");
      --depth;
      name += ')';
    }
  }
  return name;
}

void read_types(Scanner& in, const Signature& signature, DeclaredParameter& parameter) {
  do {
    const std::string name = read_type_name(in);
    const auto variable = std::ranges::find(signature.types, name, &std::pair<std::string, std::string>::first);
    if (variable != signature.types.end() && parameter.types.empty()) {
      std::tie(parameter.type_variable, parameter.types) = *variable;
      if (parameter.types == "any") parameter.types.clear();
      return;
    }
    if (name == "any" && parameter.types.empty()) return;
    if (!name.ends_with(')') && !parse_element_type(name)) {
      throw unknown_name("type", name, element_type_names(), "name an element type, `any`, or a key of `types`");
    }
    parameter.types += name + ' ';
  } while (in.accept("|"));
}

// `X: T[N, C]`, `bias?: float`, `more...: T`.
ShapeRule::Shapes read_parameters(const std::vector<std::string>& lines, const Signature& signature,
                                  std::vector<DeclaredParameter>& parameters) {
  return mapped(lines, [&](const std::string& line) {
    return read_line(line, [&](Scanner& in) {
      DeclaredParameter& parameter = parameters.emplace_back(DeclaredParameter{in.name("a name")});
      if (in.accept("?")) parameter.presence = static_cast<int>(Presence::optional);
      if (parameter.presence == 0 && in.accept("...")) parameter.presence = static_cast<int>(Presence::variadic);
      in.expect(":");
      read_types(in, signature, parameter);
      return in.accept("[") ? std::optional(read_shape(in, line)) : std::nullopt;
    });
  });
}

void read_default(Scanner& in, DeclaredAttribute& attribute) {
  using enum AttributeType;
  const auto kind = static_cast<AttributeType>(attribute.type);
  const auto read_item = [&] {
    if (kind == integer || kind == integers) {
      attribute.integers.push_back(in.number<std::int64_t>());
    } else if (kind == real || kind == reals) {
      attribute.reals.push_back(in.number<float>());
    } else if (kind == string || kind == strings) {
      attribute.strings.push_back(in.string());
    } else {
      in.fail("only numbers, strings and lists of them can be defaults");
    }
  };
  if (kind == integers || kind == reals || kind == strings) {
    in.expect("[");
    in.list("]", read_item);
  } else {
    read_item();
  }
}

// `tile: int`, `tile?: int`, `tile: int = 2`.
DeclaredAttribute read_declared_attribute(Scanner& in) {
  DeclaredAttribute attribute{in.name("a name")};
  const bool is_optional = in.accept("?");
  in.expect(":");
  std::vector<AttributeType> types;
  for (int type = 1; type <= static_cast<int>(AttributeType::types); ++type)
    types.push_back(static_cast<AttributeType>(type));
  attribute.type = static_cast<int>(
      find_named("attribute type", in.identifier(), types, [](AttributeType type) { return in_words(type); }));
  attribute.has_default = in.accept("=");
  attribute.required = !is_optional && !attribute.has_default;
  if (attribute.has_default) read_default(in, attribute);
  return attribute;
}

}  // namespace

void declare_operator(DomainBuilder& builder, const Signature& signature, std::function<void(Call&)> then) {
  const std::size_t dot = signature.name.rfind('.');
  if (dot == std::string::npos) {
    throw UserError(
        fmt::format("operator {} needs its domain, as in `com.acme.{}`", quote(signature.name), signature.name));
  }
  DeclaredOperator op{.name = signature.name.substr(dot + 1), .since = signature.since};
  std::optional<ShapeRule> rule;
  try {
    if (signature.outputs.empty()) throw UserError("it has no `outputs`");
    op.attributes =
        mapped(signature.attributes, [](const std::string& line) { return read_line(line, read_declared_attribute); });
    ShapeRule::Shapes inputs = read_parameters(signature.inputs, signature, op.inputs);
    ShapeRule::Shapes outputs = read_parameters(signature.outputs, signature, op.outputs);
    rule.emplace(op, std::move(inputs), std::move(outputs));
  } catch (const UserError& error) {
    throw UserError(fmt::format("operator {}: {}", quote(signature.name), error.what()));
  }
  CustomDomain& domain =
      builder.reach_domain(signature.name.substr(0, dot), std::max(signature.since, signature.version));
  builder.add_operator(domain, op, [rule = std::move(*rule), then = std::move(then)](Call& call) {
    rule(call);
    if (then) then(call);
  });
}

}  // namespace onnxlint::plugins
