#include "server/session.h"

#include <fmt/format.h>

#include "linter/platform/files.h"
#include "linter/text/mapped.h"
#include "linter/text/phrases.h"
#include "linter/text/printable.h"
#include "linter/text/user_error.h"
#include "reporters/finding_wording.h"

namespace onnxlint::server {
namespace {

const Json& member(const Json& json, const char* pointer) {
  static const Json absent;
  const Json::json_pointer place(pointer);
  return json.contains(place) ? json.at(place) : absent;
}

// Clients send an empty table as a list, or as null.
template <class Value>
Value option(const Json& params, const char* name, Value usual) {
  const Json& options = member(params, "/initializationOptions");
  return options.is_object() ? options.value(name, std::move(usual)) : usual;
}

template <std::size_t Count>
std::size_t choice(const Json& params, const char* name, const std::array<std::string_view, Count>& names) try {
  const std::string given = option(params, name, std::string(names.front()));
  return static_cast<std::size_t>(&find_named(fmt::format("value of `{}`", name), given, names) - names.data());
} catch (const UserError& error) {
  throw ProtocolError(ErrorCode::invalid_params, error.what());
}

Root enter_root(const Json& params) {
  for (const char* pointer : {"/rootUri", "/workspaceFolders/0/uri"}) {
    const Json& uri = member(params, pointer);
    const std::optional<std::string> path = uri.is_string() ? path_in(uri.get<std::string>()) : std::nullopt;
    if (!path) continue;
    try {
      enter_folder(*path);
    } catch (const IoError& error) {
      throw ProtocolError(ErrorCode::invalid_params, fmt::format("cannot enter {}: {}", quote(*path), error.what()));
    }
    return {*path};
  }
  return {};
}

Preferences preferences_in(const Json& params) {
  return {.is_trusted = option(params, "trusted", true),
          .searches = choice<2>(params, "lint", {"workspace", "opened"}) == 0,
          .shows_in_source = option(params, "showInSource", true)};
}

}  // namespace

Session::Session(Connection& client, EventLoop& events, const Options& options, const Json& params)
    : Session(client, events, options, params, enter_root(params)) {}

Session::Session(Connection& client, EventLoop& events, const Options& options, const Json& params, const Root& root)
    : connection(client),
      loop(events),
      pages(static_cast<PageStyle>(choice<3>(params, "dumps", {"temporary", "onRequest", "inPlace"})), root),
      project(events, options, root, preferences_in(params),
              {[this](const std::set<Address>& addresses) { publish(addresses); },
               [this](const std::string& path, const Linted& linted) { follow_lint(path, linted); }}),
      capabilities_(params.at("capabilities")),
      wants_status_(option(params, "status", false)) {}

bool Session::client_can(const char* capability) const { return member(capabilities_, capability) == true; }

bool Session::client_lists(const char* capability, std::string_view item) const {
  const Json& list = member(capabilities_, capability);
  return std::find(list.begin(), list.end(), Json(item)) != list.end();
}

std::optional<Address> Session::address_in(const Json& params) const {
  return pages.address_of(params.at("textDocument").at("uri").get<std::string>());
}

std::string Session::uri_of(const Address& address) const {
  const Document* const open = project.document(address);
  return open ? open->uri : pages.uri_of(address);
}

const Rule* Session::find_rule(std::string_view id) const {
  const Setup& setup = *project.setup();
  const std::span<const Rule* const> rules = setup.run_for(setup.root.path).catalogue.rules;
  const auto found = std::ranges::find(rules, id, &Rule::id);
  return found == rules.end() ? nullptr : *found;
}

Json Session::diagnostic(const Problem& problem, const Address& address) {
  const Finding& finding = problem.finding;
  const bool is_in_source = problem.spot.address != address;
  std::string message = finding.message;
  if (is_in_source) message += fmt::format(" (in {})", printable(project.root().relative(problem.spot.address.path)));
  for (const std::string& note : reporters::notes_of(finding)) message += "\nnote: " + note;
  if (!finding.help.empty()) message += "\nhelp: " + finding.help;
  Json json{{"range", (is_in_source ? *problem.source : problem.spot).range},
            {"severity", 3 - static_cast<int>(finding.severity)},
            {"source", "onnxlint"},
            {"message", std::move(message)}};
  if (!finding.rule.empty()) json["code"] = finding.rule;
  const auto [page, is_new] = rule_uris_.try_emplace(finding.rule);
  try {
    if (const Rule* rule = is_new ? find_rule(finding.rule) : nullptr) page->second = pages.uri_of(*rule);
  } catch (const IoError& error) {
    connection.log(MessageType::error, fmt::format("cannot write the page of `{}`: {}", finding.rule, error.what()));
  }
  if (!page->second.empty()) json["codeDescription"] = {{"href", page->second}};
  if (problem.source) {
    const Spot& other = is_in_source ? problem.spot : *problem.source;
    json["relatedInformation"].push_back(
        {{"location", {{"uri", uri_of(other.address)}, {"range", other.range}}},
         {"message", is_in_source ? "the node in the model" : "the code that it comes from"}});
  }
  return json;
}

void Session::publish(const std::set<Address>& addresses) {
  rule_uris_.clear();
  for (const Address& address : addresses) {
    Json params{{"uri", uri_of(address)}, {"diagnostics", Json::array()}};
    for (const Problem& problem : project.problems_at(address))
      params["diagnostics"].push_back(diagnostic(problem, address));
    const Document* const open = project.document(address);
    if (open && !address.is_dump) params["version"] = open->version;
    connection.notify("textDocument/publishDiagnostics", std::move(params));
  }
}

void Session::write_dump(const std::string& path, std::string_view text) try {
  pages.write_dump(path, text);
} catch (const IoError& error) {
  connection.show(MessageType::error, fmt::format("cannot write the dump of {}: {}", quote(path), error.what()));
}

void Session::follow_lint(const std::string& path, const Linted& linted) {
  const Address dump{path, true};
  if (!linted.dump.empty()) {
    write_dump(path, linted.dump);
  } else if (pages.has_file_for(path)) {
    project.with_index(dump, false, [this, path](const Index& index) { write_dump(path, index.dump); });
  }
  if (pages.style() != PageStyle::temporary && project.document(dump)) {
    connection.request("workspace/textDocumentContent/refresh", {{"uri", uri_of(dump)}});
  }
  const bool had_python = !project.models().at(path).linted.python.empty();
  if ((had_python || !linted.python.empty()) && client_can("/workspace/inlayHint/refreshSupport")) {
    connection.request("workspace/inlayHint/refresh", nullptr);
  }
  if (!linted.report) return;
  for (const Omission& omission : linted.report->skipped) {
    if (omission.is_chosen) continue;
    connection.log(MessageType::warning, fmt::format("{}: not checked: {}", linted.report->path, omission.words));
  }
}

void Session::report_status() {
  const std::vector<std::string> failures = mapped(project.failures(), printable);
  if (wants_status_) {
    const auto is_linted = [](const auto& each) { return each.second.linted.report.has_value(); };
    Json status{{"busy", project.is_busy()},
                {"models", std::ranges::count_if(project.models(), is_linted)},
                {"failures", failures}};
    if (status != last_status_) connection.notify("onnxlint/status", last_status_ = std::move(status));
    return;
  }
  // A folder of models that were not fetched must not bury the editor in messages.
  bool has_shown = false;
  for (const std::string& failure : failures) {
    if (std::ranges::count(told_failures_, failure) > 0) continue;
    connection.log(MessageType::error, failure);
    if (!std::exchange(has_shown, true) && told_failures_.empty()) connection.show(MessageType::error, failure);
  }
  told_failures_ = failures;
}

}  // namespace onnxlint::server
