#include "linter/load/text/parse_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "linter/load/text/outline.h"
#include "linter/load/text/parse_attribute.h"
#include "linter/load/text/parse_data.h"
#include "linter/model/wording.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

struct HeaderKey {
  enum class Kind : std::uint8_t { integer, string, opsets, entries };

  std::string_view name;
  std::uint32_t field;
  Kind kind = Kind::string;
};

constexpr auto model_keys = std::to_array<HeaderKey>({
    {"ir_version", 1, HeaderKey::Kind::integer},
    {"opset_import", 8, HeaderKey::Kind::opsets},
    {"producer_name", 2},
    {"producer_version", 3},
    {"domain", 4},
    {"model_version", 5, HeaderKey::Kind::integer},
    {"doc_string", 6},
    {"metadata_props", 14, HeaderKey::Kind::entries},
});

constexpr auto function_keys = std::to_array<HeaderKey>({
    {"domain", 10},
    {"opset_import", 9, HeaderKey::Kind::opsets},
    {"overload", 13},
    {"doc_string", 8},
});

// `float[2] x`, or just `x`.
struct Declaration {
  TextPlace place;
  std::optional<ParsedType> type;
  std::string name;
};

// The numbers are the fields of onnx.proto, as in read_model.cpp.
class ModelParser {
 public:
  /// Unless `outline` is null, it gets the parts of the model.
  ModelParser(std::string_view text, TextPart* outline) : in_(text), open_(outline) {}

  EncodedModel parse() {
    places_[0] = in_.place();
    parse_header(model_keys);
    parse_graph(7);
    part(Role::functions, [&] {
      while (!in_.at_end()) parse_function();
    });
    return {out_.release(), std::move(places_)};
  }

 private:
  using Role = TextPart::Role;

  // Adds what `parse_content` reads to the outline. Unless that says otherwise, it means what it writes.
  template <class ParseContent>
  void part(Role role, const ParseContent& parse_content) {
    if (!open_) return parse_content();
    TextPart& outer = *open_;
    TextPart& made = outer.parts.emplace_back(TextPart{.role = role, .begin = in_.next_offset()});
    const std::size_t written = out_.written().size();
    open_ = &made;
    parse_content();
    open_ = &outer;
    made.end = in_.taken_offset();
    const bool stands_before_next = role == Role::header || role == Role::label || role == Role::name;
    if (made.end <= made.begin) made.begin = made.end = stands_before_next ? made.begin : made.end;
    if (!made.is_list() && made.parts.empty() && made.meaning.empty()) made.meaning = out_.written().substr(written);
  }

  std::string keyed(std::string key) {
    if (open_) open_->key = key;
    return key;
  }

  void means(const std::string& meaning) {
    if (open_) open_->meaning = meaning;
  }

  // The name of the part that is being read.
  std::string parse_own_name(std::string_view what) {
    std::string name;
    part(Role::name, [&] { means(name = in_.name(what)); });
    return keyed(std::move(name));
  }

  // Writes what `parse_content` reads as a nested message, which stands where its first token does.
  template <class ParseContent>
  void message(Role role, std::uint32_t field, const ParseContent& parse_content) {
    if (out_.depth() >= deepest_message) in_.fail("subgraphs are nested deeper than protobuf's limit");
    const std::uint32_t start = out_.open(field);
    places_[start] = in_.place();
    part(role, parse_content);
    out_.close(start);
  }

  template <class ParseItem>
  void angled_list(Role role, const ParseItem& parse_item) {
    part(role, [&] {
      if (in_.accept("<")) in_.list(">", parse_item);
    });
  }

  void parse_header(std::span<const HeaderKey> keys) {
    angled_list(Role::header, [&] { part(Role::setting, [&] { parse_setting(keys); }); });
  }

  void parse_setting(std::span<const HeaderKey> keys) {
    const auto key = std::ranges::find(keys, in_.peek_identifier(), &HeaderKey::name);
    if (key == keys.end()) fail_on_key(keys);
    keyed(std::string(in_.identifier()));
    in_.expect(":");
    switch (key->kind) {
      case HeaderKey::Kind::integer:
        return out_.integer(key->field, in_.number<std::int64_t>());
      case HeaderKey::Kind::opsets:
        return part(Role::opsets, [&] { parse_opsets(key->field); });
      case HeaderKey::Kind::entries:
        return parse_entries(in_, out_, key->field);
      case HeaderKey::Kind::string:
        out_.bytes(key->field, in_.string());
    }
  }

  [[noreturn]] void fail_on_key(std::span<const HeaderKey> keys) {
    const auto nearest = nearest_name(in_.peek_identifier(), mapped(keys, &HeaderKey::name));
    in_.fail_expecting(nearest ? quote(*nearest) : "a key such as `opset_import`");
  }

  void parse_opsets(std::uint32_t field) {
    in_.expect("[");
    in_.list("]", [&] {
      message(Role::opset, field, [&] {
        out_.bytes(1, keyed(in_.string()));
        in_.expect(":");
        out_.integer(2, in_.number<std::int64_t>());
      });
    });
  }

  void parse_graph(std::uint32_t field) {
    message(Role::graph, field, [&] {
      out_.bytes(2, parse_own_name("the name of a graph"));
      part(Role::inputs, [&] {
        if (!in_.accept("(")) return;
        in_.list(")", [&] {
          declare([&](const Declaration& input) {
            write_value_info(11, input);
            if (in_.accept("=")) parse_initializer(input);
          });
        });
      });
      in_.expect("=>");
      parse_declarations(Role::outputs, [&](const Declaration& output) { write_value_info(12, output); });
      angled_list(Role::declarations, [&] {
        declare([&](const Declaration& declaration) {
          if (!in_.accept("=")) return write_value_info(13, declaration);
          keyed(declaration.name + '=');  // It may have a `value_info` entry too.
          parse_initializer(declaration);
        });
      });
      parse_nodes(1);
    });
  }

  template <class Finish>
  void declare(const Finish& finish) {
    part(Role::declaration, [&] { finish(parse_declaration()); });
  }

  template <class Finish>
  void parse_declarations(Role role, const Finish& finish) {
    part(role, [&] {
      in_.expect("(");
      in_.list(")", [&] { declare(finish); });
    });
  }

  Declaration parse_declaration() {
    Declaration declaration{.place = in_.place()};
    Scanner after_word = in_;
    const bool has_word = !after_word.identifier().empty();
    if (has_word && (starts_type(in_) ? !after_word.at_any_of(",)>") : after_word.peek() == '[')) {
      part(Role::type, [&] { means(declaration.type.emplace(parse_type(in_)).encoded); });
    }
    // An initializer without a name is printed without one.
    if (!declaration.type || in_.peek() != '=') declaration.name = parse_own_name("the name of a value");
    return declaration;
  }

  void write_value_info(std::uint32_t field, const Declaration& declaration) {
    WireWriter info;
    info.bytes(1, declaration.name);
    if (declaration.type) info.bytes(2, declaration.type->encoded);
    places_[out_.bytes(field, info.written())] = declaration.place;
  }

  void parse_initializer(const Declaration& declaration) {
    part(Role::data, [&] {
      const std::string tensor = parse_tensor(in_, declaration.type.value_or(ParsedType()), declaration.name);
      places_[out_.bytes(5, tensor)] = declaration.place;
    });
  }

  void parse_nodes(std::uint32_t field) {
    part(Role::nodes, [&] {
      in_.expect("{");
      while (!in_.accept("}")) {
        if (!in_.at_any_of("[\",=") && in_.peek_identifier().empty()) in_.fail_expecting("a node or `}`");
        message(Role::node, field, [&] { parse_node(); });
      }
    });
  }

  void parse_node() {
    part(Role::label, [&] {
      if (!in_.accept("[")) return;
      out_.bytes(3, in_.optional_name());
      in_.expect("]");
    });
    part(Role::outputs, [&] { parse_names(2, "="); });
    if (open_ && !open_->parts.back().parts.empty()) keyed(open_->parts.back().parts.front().meaning);
    part(Role::op, [&] { in_.peek() == '"' ? parse_quoted_operator() : parse_operator(); });
    const bool attributes_come_first = in_.peek() == '<';
    parse_attributes();
    part(Role::inputs, [&] {
      in_.expect("(");
      parse_names(1, ")");
    });
    if (attributes_come_first || in_.peek() != '<') return;
    if (open_) std::erase_if(open_->parts, [](const TextPart& each) { return each.role == Role::attributes; });
    parse_attributes();
  }

  // Nothing before a comma is an omitted name; nothing after the last one is no name at all.
  void parse_names(std::uint32_t field, std::string_view close) {
    const std::string_view expected = close == "=" ? "a name or `=`" : "a name or `)`";
    while (!in_.accept(close)) {
      part(Role::name, [&] { out_.bytes(field, in_.peek() == ',' ? "" : in_.name(expected)); });
      if (!in_.accept(",") && !in_.at_any_of(close)) in_.fail_expecting(fmt::format("`,` or `{}`", close));
    }
  }

  // `"domain"."Type":"overload"`.
  void parse_quoted_operator() {
    std::vector<std::string> names{in_.string()};
    while (in_.accept(".")) names.push_back(in_.name("the rest of the operator's name"));
    if (in_.accept(":")) out_.bytes(8, in_.name("the name of an overload"));
    if (names.size() > 1) out_.bytes(7, separated(std::span(names).first(names.size() - 1), "."));
    out_.bytes(4, names.back());
  }

  // `domain.Type:overload`. A type may hold `::`, and a domain may be a URL.
  void parse_operator() {
    std::string text(in_.word());
    while (text.ends_with('.') || text.ends_with(':') || in_.at_any_of(".:")) {
      const std::string_view more = in_.word();
      if (more.empty()) in_.fail_expecting("the rest of the operator's name");
      text += more;
    }
    if (const std::size_t colon = text.rfind(':');
        colon != std::string::npos && colon > 0 && text[colon - 1] != ':' && text[colon + 1] != '/') {
      out_.bytes(8, text.substr(colon + 1));
      text.resize(colon);
    }
    const std::size_t dot = text.rfind('.');
    if (dot != std::string::npos) out_.bytes(7, text.substr(0, dot));
    out_.bytes(4, dot == std::string::npos ? text : text.substr(dot + 1));
  }

  void parse_attributes() {
    angled_list(Role::attributes,
                [&] { part(Role::attribute, [&] { parse_attribute(5, keyed(parse_attribute_name())); }); });
  }

  std::string parse_attribute_name() {
    if (in_.peek() == '"') return in_.string();
    const std::string_view name = in_.word(":");
    if (name.empty() && in_.peek() != ':') in_.fail_expecting("the name of an attribute");
    return std::string(name);
  }

  void parse_attribute(std::uint32_t field, std::string_view name) {
    const std::uint32_t start = out_.open(field);
    out_.bytes(1, name);
    parse_attribute_value(in_, out_, [this](std::uint32_t graph_field) { parse_graph(graph_field); });
    out_.close(start);
  }

  void parse_function() {
    message(Role::function, 25, [&] {
      parse_header(function_keys);
      out_.bytes(1, parse_own_name("a function or the end of the file"));
      angled_list(Role::attributes, [&] {
        part(Role::attribute, [&] {
          const std::string name = keyed(parse_attribute_name());
          if (in_.at_any_of(":=")) return parse_attribute(11, name);
          out_.bytes(6, name);
        });
      });
      parse_parameters(Role::inputs, 4);
      in_.expect("=>");
      parse_parameters(Role::outputs, 5);
      angled_list(Role::declarations,
                  [&] { declare([&](const Declaration& declaration) { write_value_info(12, declaration); }); });
      parse_nodes(7);
    });
  }

  void parse_parameters(Role role, std::uint32_t field) {
    parse_declarations(role, [&](const Declaration& parameter) {
      places_[out_.bytes(field, parameter.name)] = parameter.place;
      if (parameter.type) write_value_info(12, parameter);
    });
  }

  Scanner in_;
  TextPart* open_;  // The part of the outline that is being read, if there is an outline.
  WireWriter out_;
  std::unordered_map<std::uint32_t, TextPlace> places_;
};

}  // namespace

bool starts_onnx_syntax(std::string_view head) {
  Scanner in(head);
  if (in.accept("<")) {
    // A misspelled key counts too, but not the `<prefix:name` of XML.
    const std::string_view key = in.identifier();
    return std::ranges::find(model_keys, key, &HeaderKey::name) != model_keys.end() ||
           (!key.empty() && in.accept(":") && in.peek_identifier().empty());
  }
  const bool is_quoted = in.accept("\"");
  if (is_quoted) in.word();
  if (is_quoted ? !in.accept("\"") : in.identifier().empty()) return false;
  return in.accept("=>") || (in.accept("(") && (starts_type(in) || head.find("=>") != std::string_view::npos));
}

EncodedModel parse_onnx_syntax(std::string_view text) { return ModelParser(text, nullptr).parse(); }

TextPart outline_onnx_syntax(std::string_view text) {
  TextPart model{.end = text.size()};
  ModelParser(text, &model).parse();
  return model;
}

}  // namespace onnxlint
