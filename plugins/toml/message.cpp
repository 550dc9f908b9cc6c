#include "plugins/toml/message.h"

#include "linter/shapes/inference.h"
#include "plugins/toml/match.h"

namespace onnxlint::plugins::custom {
namespace {

using Quote = Message::Quote;

const Names node_fields{"name", "op", "domain", "graph", "attributes", "inputs", "outputs"};
const Names value_fields{"name", "type", "rank", "shape", "size", "elements", "producer"};

// Takes the text up to the next dot off the front.
std::string_view take_step(std::string_view& path) {
  const std::string_view step = path.substr(0, path.find('.'));
  path.remove_prefix(std::min(step.size() + 1, path.size()));
  return step;
}

Quote of_node(std::function<std::string(const Node&, Context&)> quote_it) {
  return [quote_it = std::move(quote_it)](const Part& part, Context& context) {
    return part.node ? quote_it(*part.node, context) : "?";
  };
}

Quote of_value(std::function<std::string(const Value&, Context&)> quote_it) {
  return [quote_it = std::move(quote_it)](const Part& part, Context& context) {
    return part.value ? quote_it(*part.value, context) : "?";
  };
}

void expect_end(std::string_view field, std::string_view rest) {
  if (!rest.empty()) throw UserError(fmt::format("{} has no field {}", quote(field), quote(rest)));
}

Quote read_value_path(std::string_view path);

Quote read_node_path(std::string_view path) {
  if (path.empty()) return of_node([](const Node& node, Context&) { return in_words(node); });
  const std::string_view field = take_step(path);
  if (std::ranges::count(node_fields, field) == 0) throw unknown_name("field of a node", field, node_fields);
  if (field == "attributes") {
    if (path.empty()) throw UserError("name the attribute, as in `{attributes.group}`");
    return of_node([name = std::string(path)](const Node& node, Context& context) {
      return in_words(attribute_of(node, name, context));
    });
  }
  if (field == "inputs" || field == "outputs") {
    const std::optional<std::int64_t> position = parse_position(take_step(path));
    if (!position) throw UserError(fmt::format("give a position, as in `{{{}.0}}`", field));
    const auto side = field == "inputs" ? &Node::inputs : &Node::outputs;
    return of_node([side, position, rest = read_value_path(path)](const Node& node, Context& context) {
      const Value* const* const value = item_at(node.*side, *position);
      return rest({.value = value ? *value : nullptr}, context);
    });
  }
  expect_end(field, path);
  return of_node([field = std::string(field)](const Node& node, Context&) {
    if (field == "graph") return in_words(*node.graph);
    if (field == "op") return qualified_name(*node.op);
    return std::string(field == "name" ? node.label() : domain_name(node.op->domain));
  });
}

Quote read_value_path(std::string_view path) {
  if (path.empty()) return of_value([](const Value& value, Context&) { return in_words(value); });
  const std::string_view field = take_step(path);
  if (std::ranges::count(value_fields, field) == 0) throw unknown_name("field of a value", field, value_fields);
  if (field == "producer") {
    return of_value([rest = read_node_path(path)](const Value& value, Context& context) {
      return rest({.node = value.producer}, context);
    });
  }
  expect_end(field, path);
  return of_value([field = std::string(field)](const Value& value, Context& context) {
    const Facts& facts = context.get<Inference>().of(value);
    if (field == "name") return std::string(value.name);
    if (field == "type") return type_text(facts);
    if (field == "elements") return in_words(elements_of(facts, context.model()));
    if (field == "rank") return in_words(rank_of(facts));
    return in_words(field == "shape" ? shape_of(facts) : size_of(facts));
  });
}

// Takes the name of a capture off the front, if it is there.
std::size_t take_capture(std::string_view& path, std::span<const CaptureName> names) {
  if (names.empty()) throw UserError("a policy's text has no placeholders; write a brace twice, as `{{`");
  std::string_view rest = path;
  const std::string_view first = take_step(rest);
  if (const auto found = std::ranges::find(names, first, &CaptureName::name); found != names.end()) {
    path = rest;
    return static_cast<std::size_t>(found - names.begin());
  }
  Names known = names.front().is_node ? node_fields : value_fields;
  if (std::ranges::count(known, first) > 0) return 0;
  for (const CaptureName& name : names) known.emplace_back(name.name);
  throw unknown_name("placeholder", first, known);
}

}  // namespace

Message::Message(std::string_view text, std::span<const CaptureName> names) : pieces_(1) {
  while (!text.empty()) {
    const bool is_brace = text.front() == '{' || text.front() == '}';
    const bool is_doubled = is_brace && text.size() > 1 && text[1] == text[0];
    if (!is_brace || is_doubled) {
      pieces_.back().text += text.front();
      outline_ += text.front();
      text.remove_prefix(is_doubled ? 2 : 1);
      continue;
    }
    const std::size_t close = text.find('}');
    if (close == 0 || close == std::string_view::npos) {
      throw UserError("a brace has no partner; to show one, write it twice");
    }
    std::string_view path = text.substr(1, close - 1);
    text.remove_prefix(close + 1);
    Piece& piece = pieces_.back();
    piece.capture = take_capture(path, names);
    const bool is_node = names[piece.capture].is_node;
    piece.quote = is_node ? read_node_path(path) : read_value_path(path);
    outline_ += path.empty() ? fmt::format("a {}", is_node ? "node" : "value") : "...";
    pieces_.emplace_back();
  }
}

std::string Message::render(std::span<const Capture> captures, Context& context) const {
  std::string text;
  for (const Piece& piece : pieces_) {
    text += piece.text;
    if (!piece.quote) continue;
    const auto found = std::ranges::find(captures, piece.capture, &Capture::index);
    text += piece.quote(found == captures.end() ? Part() : found->part, context);
  }
  return text;
}

}  // namespace onnxlint::plugins::custom
