#include "plugins/toml/message.h"

#include "linter/model/wording.h"
#include "linter/shapes/inference.h"
#include "linter/text/plain_text.h"
#include "plugins/toml/analysed.h"

namespace onnxlint::plugins::custom {
namespace {

const Names node_fields{"name", "op", "domain", "graph", "attributes", "inputs", "outputs", "macs", "flops"};
const Names value_fields{"name", "type", "rank", "shape", "size", "elements", "producer", "bounds", "reaches"};

// Takes the text up to the next dot off the front.
std::string_view take_step(std::string_view& path) {
  const std::string_view step = path.substr(0, path.find('.'));
  path.remove_prefix(std::min(step.size() + 1, path.size()));
  return step;
}

Fact node_field(std::string_view field) {
  if (field == "op") return facts::operator_name;
  if (field == "domain") return facts::domain;
  if (field == "macs") return analysed::macs;
  if (field == "flops") return analysed::flops;
  if (field == "name") return [](const Node& node, Analyses&) { return datum_of(node.label()); };
  return [](const Node& node, Analyses&) { return datum_of(in_words(*node.graph)); };
}

Fact value_field(std::string_view field) {
  if (field == "name") return facts::value_name;
  if (field == "rank") return facts::rank;
  if (field == "shape") return facts::shape;
  if (field == "size") return facts::size;
  if (field == "elements") return analysed::elements;
  if (field == "bounds") return analysed::bounds;
  if (field == "reaches") return analysed::reaches;
  return
      [](const Value& value, Analyses& analyses) { return datum_of(type_text(analyses.get<Inference>().of(value))); };
}

Term read_path(std::string_view path, bool of_node, std::string_view& part) {
  if (path.empty()) {
    part = of_node ? "node" : "value";
    return about([](const Datum& it, Analyses&) { return it; });
  }
  const std::string_view field = find_named(of_node ? "field of a node" : "field of a value", take_step(path),
                                            of_node ? node_fields : value_fields);
  if (field == "producer") return about(facts::producer, read_path(path, true, part));
  if (field == "attributes") {
    if (path.empty()) throw UserError("name the attribute, as in `{attributes.group}`");
    return about(analysed::attribute(std::string(path)));
  }
  if (field == "inputs" || field == "outputs") {
    const auto position = number_in<std::int32_t>(take_step(path));
    if (!position) throw UserError(fmt::format("give a position, as in `{{{}.0}}`", field));
    const facts::Side side = field == "inputs" ? facts::Side::input : facts::Side::output;
    return about(facts::port(side, *position), read_path(path, false, part));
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

FieldPath::FieldPath(std::string_view text, std::span<const CaptureName> names) : capture_(take_capture(text, names)) {
  term_ = read_path(text, names[capture_].is_node, part_);
  is_bare_ = text.empty();
}

Datum FieldPath::read(const Datum& subject, conditions::Evaluator& evaluator) const {
  return evaluator.value_of(term_, capture_ == 0 ? subject : evaluator.captured(capture_));
}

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
    const FieldPath& path = pieces_.back().quoted.emplace(text.substr(1, close - 1), names);
    text.remove_prefix(close + 1);
    outline_ += path.is_bare() ? fmt::format("a {}", path.part()) : "...";
    pieces_.emplace_back();
  }
}

std::string Message::render(const Datum& subject, conditions::Evaluator& evaluator) const {
  std::string text;
  for (const Piece& piece : pieces_) {
    text += piece.text;
    if (piece.quoted) text += in_words(piece.quoted->read(subject, evaluator));
  }
  return text;
}

}  // namespace onnxlint::plugins::custom
