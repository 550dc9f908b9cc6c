// The requests that only read: hover, definition, references, symbols, inlay hints and the content of pages.

#include <fmt/format.h>

#include "linter/origin/python_text.h"
#include "linter/text/encoding.h"
#include "linter/text/phrases.h"
#include "linter/text/printable.h"
#include "linter/text/spelling.h"
#include "reporters/markdown_text.h"
#include "server/session.h"

namespace onnxlint::server {
namespace {

using Mention = Index::Mention;

void answer_from_index(Session& session, const Json& params, const Reply& reply, bool with_facts,
                       std::function<Json(const Index&, const std::string& uri)> answer) {
  const std::optional<Address> address = session.address_in(params);
  if (!address) return reply.with([] { return nullptr; });
  const auto version = [&session, address] {
    const Document* const open = session.project.document(*address);
    return open && !address->is_dump ? open->version : 0;
  };
  session.project.with_index(
      *address, with_facts,
      [=, asked = version(), uri = session.uri_of(*address), answer = std::move(answer)](const Index& index) {
        if (version() != asked) reply.fail(ErrorCode::content_modified, "the document has changed");
        reply.with([&] { return answer(index, uri); });
      });
}

// Only hover takes an operator for its node's result.
const Mention* mention_at(const Index& index, Position position, bool with_operators = false) {
  const auto found = std::ranges::find_if(index.mentions, [&](const Mention& mention) {
    return mention.range.holds(position) && (with_operators || mention.kind != Mention::Kind::op);
  });
  return found == index.mentions.end() ? nullptr : &*found;
}

// What `describe` makes of each mention of the thing at the position, unless that is null.
void answer_with_mentions(Session& session, const Json& params, const Reply& reply,
                          const std::function<Json(const Mention&, const std::string& uri)>& describe) {
  const auto position = params.at("position").get<Position>();
  answer_from_index(session, params, reply, false, [=](const Index& index, const std::string& uri) {
    const Mention* const chosen = mention_at(index, position);
    Json found;
    for (const Mention& mention : index.mentions) {
      if (!chosen || mention.entry != chosen->entry || mention.kind == Mention::Kind::op) continue;
      if (Json item = describe(mention, uri); !item.is_null()) found.push_back(std::move(item));
    }
    return found;
  });
}

// Each of its texts is one line, and code starts with a type or a name, so none can end the fence.
class HoverText {
 public:
  explicit HoverText(const Session& session)
      : is_markdown_(session.client_lists("/textDocument/hover/contentFormat", "markdown")) {}

  void code(const std::string& lines) { add(is_markdown_ ? fmt::format("```onnx\n{}\n```", lines) : lines); }
  void prose(const std::string& line) { add(is_markdown_ ? reporters::markdown_prose(line) : line); }

  [[nodiscard]] Json finish() const {
    if (text_.empty()) return nullptr;
    return {{"contents", {{"kind", is_markdown_ ? "markdown" : "plaintext"}, {"value", text_}}}};
  }

 private:
  void add(const std::string& block) { text_.append(text_.empty() ? "" : is_markdown_ ? "\n\n" : "\n").append(block); }

  bool is_markdown_;
  std::string text_;
};

// The lines of one Python file that made nodes. They were found in the saved file, and are followed into the editor's
// text by what they read.
class TracedLines {
 public:
  struct Traced {
    const std::string* model;
    const PythonLine* line;
  };

  TracedLines(const Project& project, const std::string& path) {
    std::vector<Traced> all;
    for (const auto& [model, state] : project.models()) {
      for (const PythonLine& line : state.linted.python) {
        if (line.path == path && !line.results.empty()) all.push_back({&model, &line});
      }
    }
    if (all.empty()) return;
    const std::string saved = saved_text(path);
    text = project.document({path}) ? decode_text(project.document({path})->text) : saved;
    const PythonText before(saved);
    const PythonText now(text);
    for (const Traced& traced : all) {
      const std::uint32_t number = traced.line->number;
      if (const auto moved = now.nearest(before.code(number), number)) by_line[*moved - 1].push_back(traced);
    }
  }

  std::string text;
  std::map<std::uint32_t, std::vector<Traced>> by_line;  ///< From 0.
};

std::optional<std::string> python_file_in(const Session& session, const Json& params) {
  const std::optional<Address> address = session.address_in(params);
  return address && has_extension(address->path, ".py") ? std::optional(address->path) : std::nullopt;
}

Json python_hover(const Session& session, const std::string& path, Position position) {
  HoverText text(session);
  TracedLines traced(session.project, path);
  for (const auto& [model, line] : traced.by_line[position.line]) {
    text.prose(fmt::format("In {}, this line gives{}", printable(quote(session.project.root().relative(*model))),
                           line->has_changed ? ", unless it has changed since the export:" : ":"));
    text.code(separated(line->results, "\n", [](const PythonLine::Result& result) {
      return fmt::format("{}  # {}", result.type, result.op);
    }));
  }
  return text.finish();
}

Json python_hints(const Session& session, const std::string& path, const Range& range) {
  const TracedLines traced(session.project, path);
  const Lines lines(traced.text);
  Json hints = Json::array();
  for (const auto& [number, all] : traced.by_line) {
    const PythonLine& line = *all.front().line;
    if (number < range.start.line || number > range.end.line || line.has_changed) continue;
    hints.push_back({{"position", lines.rest_of_line(lines.line_start(number)).end},
                     {"label", line.results.back().type},
                     {"tooltip", "in " + printable(session.project.root().relative(*all.front().model))},
                     {"kind", 1},
                     {"paddingLeft", true}});
  }
  return hints;
}

// Takes the symbols of one depth, and what lies in them, from the front.
Json nested_symbols(std::span<const Index::Symbol>& rest, std::uint32_t depth) {
  Json list = Json::array();
  while (!rest.empty() && rest.front().depth == depth) {
    const Index::Symbol& symbol = rest.front();
    rest = rest.subspan(1);
    list.push_back({{"name", symbol.name},
                    {"detail", symbol.detail},
                    {"kind", symbol.kind},
                    {"range", symbol.range},
                    {"selectionRange", symbol.name_range}});
    if (Json children = nested_symbols(rest, depth + 1); !children.empty())
      list.back()["children"] = std::move(children);
  }
  return list;
}

}  // namespace

void hover(Session& session, const Json& params, const Reply& reply) {
  const auto position = params.at("position").get<Position>();
  if (const std::optional<std::string> file = python_file_in(session, params)) {
    return reply.with([&] { return python_hover(session, *file, position); });
  }
  answer_from_index(session, params, reply, true, [&session, position](const Index& index, const std::string& /*uri*/) {
    const Mention* const mention = mention_at(index, position, true);
    if (!mention) return Json();
    HoverText text(session);
    text.code(index.entries[mention->entry].title);
    for (const std::string& fact : index.entries[mention->entry].facts) text.prose(fact);
    Json result = text.finish();
    result["range"] = mention->range;
    return result;
  });
}

void definition(Session& session, const Json& params, const Reply& reply) {
  answer_with_mentions(session, params, reply, [](const Mention& mention, const std::string& uri) {
    return mention.defines() ? Json{{"uri", uri}, {"range", mention.range}} : Json();
  });
}

void references(Session& session, const Json& params, const Reply& reply) {
  const bool with_definition = params.at("context").at("includeDeclaration").get<bool>();
  answer_with_mentions(session, params, reply, [=](const Mention& mention, const std::string& uri) {
    return with_definition || !mention.defines() ? Json{{"uri", uri}, {"range", mention.range}} : Json();
  });
}

void highlights(Session& session, const Json& params, const Reply& reply) {
  answer_with_mentions(session, params, reply, [](const Mention& mention, const std::string& /*uri*/) {
    return Json{{"range", mention.range}, {"kind", mention.defines() ? 3 : 2}};
  });
}

void symbols(Session& session, const Json& params, const Reply& reply) {
  const bool nests = session.client_can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport");
  answer_from_index(session, params, reply, false, [nests](const Index& index, const std::string& uri) {
    std::span<const Index::Symbol> all = index.symbols;
    if (nests) return nested_symbols(all, 0);
    Json list = Json::array();
    for (const Index::Symbol& symbol : all) {
      list.push_back(
          {{"name", symbol.name}, {"kind", symbol.kind}, {"location", {{"uri", uri}, {"range", symbol.range}}}});
    }
    return list;
  });
}

void inlay_hints(Session& session, const Json& params, const Reply& reply) {
  const auto range = params.at("range").get<Range>();
  if (const std::optional<std::string> file = python_file_in(session, params)) {
    return reply.with([&] { return python_hints(session, *file, range); });
  }
  answer_from_index(session, params, reply, false, [range](const Index& index, const std::string& /*uri*/) {
    Json hints = Json::array();
    if (!index.dump.empty()) return hints;  // It shows its shapes itself.
    for (const Mention& mention : index.mentions) {
      const std::string& type = index.entries[mention.entry].type;
      if (mention.kind != Mention::Kind::computed || type.empty() || !range.holds(mention.range.start)) continue;
      hints.push_back({{"position", mention.range.end}, {"label", ": " + type}, {"kind", 1}});
    }
    return hints;
  });
}

void page_content(Session& session, const Json& params, const Reply& reply) {
  const auto uri = params.at("uri").get<std::string>();
  if (const std::optional<Address> address = session.pages.address_of(uri); address && address->is_dump) {
    return session.project.with_index(
        *address, false, [reply](const Index& index) { reply.with([&] { return Json{{"text", index.dump}}; }); });
  }
  const std::optional<std::string> page = path_in(uri, rule_scheme);
  if (!page || !page->ends_with(".md"))
    throw ProtocolError(ErrorCode::invalid_params, quote(uri) + " is no dump or rule");
  session.project.when_set_up([&session, reply, id = page->substr(1, page->rfind('.') - 1)] {
    const Rule* const rule = session.find_rule(id);
    if (!rule) return reply.fail(ErrorCode::request_failed, "there is no rule " + quote(id));
    reply.with([&] { return Json{{"text", rule_page(*rule)}}; });
  });
}

}  // namespace onnxlint::server
