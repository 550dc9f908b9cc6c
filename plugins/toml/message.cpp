#include "plugins/toml/message.h"

#include "linter/model/wording.h"
#include "linter/shapes/inference.h"
#include "linter/text/plain_text.h"

namespace onnxlint::plugins::custom {
namespace {

const Names node_fields{"name", "op", "domain", "graph", "attributes", "inputs", "outputs"};
const Names value_fields{"name", "type", "rank", "shape", "size", "elements", "producer"};

// Takes the text up to the next dot off the front.
std::string_view take_step(std::string_view& path) {
  const std::string_view step = path.substr(0, path.find('.'));
  path.remove_prefix(std::min(step.size() + 1, path.size()));
  return step;
}

Fact node_field(std::string_view field) {
  if (field == "op") return facts::operator_name;
  if (field == "domain") return facts::domain;
  if (field == "name") return [](const Node& node, Analyses&) { return datum_of(node.label()); };
  return [](const Node& node, Analyses&) { return datum_of(in_words(*node.graph)); };
}

Fact value_field(std::string_view field) {
  if (field == "name") return facts::value_name;
  if (field == "rank") return facts::rank;
  if (field == "shape") return facts::shape;
  if (field == "size") return facts::size;
  if (field == "elements") return facts::elements;
  return
      [](const Value& value, Analyses& analyses) { return datum_of(type_text(analyses.get<Inference>().of(value))); };
}

Term read_path(std::string_view path, bool of_node) {
  if (path.empty()) return about([](const Datum& it, Analyses&) { return it; });
  const std::string_view field = find_named(of_node ? "field of a node" : "field of a value", take_step(path),
                                            of_node ? node_fields : value_fields);
  if (field == "producer") return about(facts::producer, read_path(path, true));
  if (field == "attributes") {
    if (path.empty()) throw UserError("name the attribute, as in `{attributes.group}`");
    return about(facts::attribute(std::string(path), facts::Tensors::read));
  }
  if (field == "inputs" || field == "outputs") {
    const auto position = number_in<std::int32_t>(take_step(path));
    if (!position) throw UserError(fmt::format("give a position, as in `{{{}.0}}`", field));
    const facts::Side side = field == "inputs" ? facts::Side::input : facts::Side::output;
    return about(facts::port(side, *position), read_path(path, false));
  }
  if (!path.empty()) throw UserError(fmt::format("{} has no field {}", quote(field), quote(path)));
  return about(of_node ? node_field(field) : value_field(field));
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
    piece.quoted = read_path(path, is_node);
    outline_ += path.empty() ? fmt::format("a {}", is_node ? "node" : "value") : "...";
    pieces_.emplace_back();
  }
}

std::string Message::render(const Datum& subject, conditions::Evaluator& evaluator) const {
  std::string text;
  for (const Piece& piece : pieces_) {
    text += piece.text;
    if (!piece.quoted) continue;
    text +=
        in_words(evaluator.value_of(*piece.quoted, piece.capture == 0 ? subject : evaluator.captured(piece.capture)));
  }
  return text;
}

}  // namespace onnxlint::plugins::custom
