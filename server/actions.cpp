// Code actions, and the commands that they name.

#include <fmt/format.h>

#include "linter/platform/path.h"
#include "linter/text/phrases.h"
#include "linter/text/printable.h"
#include "server/allow_entry.h"
#include "server/session.h"

namespace onnxlint::server {
namespace {

constexpr std::string_view quick_fix_kind = "quickfix";

// One edit, from the first line that differs to the last.
Json text_edit(std::string_view before, std::string_view after) {
  const auto common = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  const std::size_t head = before.substr(0, common).rfind('\n') + 1;
  const auto starts_line = [](std::string_view text, std::size_t last) {
    return last == text.size() || text[text.size() - last - 1] == '\n';
  };
  std::size_t tail = 0;
  for (std::size_t size = 1; size <= std::min(before.size(), after.size()) - head; ++size) {
    if (before[before.size() - size] != after[after.size() - size]) break;
    if (starts_line(before, size) && starts_line(after, size)) tail = size;
  }
  return {{"range", Lines(before).range_of(head, before.size() - tail)},
          {"newText", after.substr(head, after.size() - head - tail)}};
}

// With a version, the client refuses it if the document has changed meanwhile.
Json workspace_edit(const Session& session, const Address& address, const Json& edit) {
  const std::string uri = session.uri_of(address);
  if (!session.client_can("/workspace/workspaceEdit/documentChanges")) {
    return {{"changes", Json::object({{uri, Json::array({edit})}})}};
  }
  const Document* const open = session.project.document(address);
  const Json document{{"uri", uri}, {"version", open ? Json(open->version) : Json()}};
  return {{"documentChanges", Json::array({{{"textDocument", document}, {"edits", Json::array({edit})}}})}};
}

// An editor with a server for each folder tells by `root` whose command it is.
Json command(const Session& session, const std::string& title, std::string_view name, Json argument) {
  argument["root"] = session.project.root().path;
  return {{"title", title}, {"command", name}, {"arguments", Json::array({std::move(argument)})}};
}

// Which fix of which model. Without a finding, it is all safe ones.
struct FixOrder {
  std::string model;
  std::optional<FindingName> only;

  [[nodiscard]] Json as_json() const {
    Json json{{"uri", uri_for(model)}};
    if (only) json["finding"] = Json::array({only->rule, only->graph, only->subject, only->message});
    return json;
  }

  static FixOrder read(const Session& session, const Json& json) {
    FixOrder order{path_in(json.at("uri").get<std::string>()).value_or("")};
    if (!session.project.setup() || !session.project.models().contains(order.model) ||
        !session.project.setup()->can_lint(order.model)) {
      throw ProtocolError(ErrorCode::request_failed, quote(order.model) + " is not a model that is being linted");
    }
    if (json.contains("finding")) {
      const auto parts = json.at("finding").get<std::array<std::string, 4>>();
      order.only = {parts[0], parts[1], parts[2], parts[3]};
    }
    return order;
  }
};

// Empty if it worked.
std::string why_not_fixed(const FixOutcome& outcome) {
  if (!outcome.failure.empty()) return outcome.failure;
  return outcome.applied.empty() ? "there is nothing to fix any more" : "";
}

// Works out the edit of each action that has `data`. `then` gets those that have an edit or need none, and why any has
// not.
void add_edits(Session& session, Json actions, const Reply& reply,
               const std::function<Json(Json actions, const std::string& failure)>& then) {
  std::vector<std::pair<Snapshot, FixOrder>> orders;
  for (const Json& action : actions) {
    if (!action.contains("data")) continue;
    FixOrder order = FixOrder::read(session, action.at("data"));
    orders.emplace_back(session.project.snapshot(order.model), order);
    if (!orders.back().first.text) throw ProtocolError(ErrorCode::content_modified, "the document is no longer open");
  }
  if (orders.empty()) return reply.with([&] { return then(actions, ""); });
  const auto finish = [&session, actions = std::move(actions), orders, then](const std::vector<FixOutcome>& outcomes) {
    Json finished = Json::array();
    std::string failure;
    std::size_t index = 0;
    for (Json action : actions) {
      if (action.contains("data")) {
        const Snapshot& before = orders[index].first;
        const FixOutcome& outcome = outcomes[index++];
        const Document* const open = session.project.document({before.path});
        if (!open || open->text != before.text)
          throw ProtocolError(ErrorCode::content_modified, "the document has changed");
        failure = why_not_fixed(outcome);
        if (!failure.empty()) continue;
        action["edit"] = workspace_edit(session, {before.path}, text_edit(*before.text, outcome.preview));
        action.erase("data");
      }
      finished.push_back(std::move(action));
    }
    return then(std::move(finished), failure);
  };
  reply.await(session.loop.start(
      [orders, finish, reply](const std::stop_token& stop) {
        std::vector<FixOutcome> outcomes;
        outcomes.reserve(orders.size());
        for (const auto& [snapshot, order] : orders) outcomes.push_back(fix_snapshot(snapshot, order.only, stop));
        return [outcomes, finish, reply] { reply.with([&] { return finish(outcomes); }); };
      },
      [reply](const std::string& why) { reply.fail(ErrorCode::request_failed, why); }));
}

class ActionList {
 public:
  ActionList(Session& session, Address address, std::vector<std::string> only)
      : session_(session), address_(std::move(address)), only_(std::move(only)) {}

  Json make(const Range& range) && {
    const std::vector<Problem> all = session_.project.problems_at(address_);
    std::vector<const Problem*> chosen;
    for (const Problem& problem : all) {
      const Range& own = (problem.spot.address == address_ ? problem.spot : *problem.source).range;
      if (own.start.line <= range.end.line && range.start.line <= own.end.line) chosen.push_back(&problem);
    }
    if (!is_wanted(quick_fix_kind)) chosen.clear();
    // Of several findings on a line, those under the cursor come first.
    std::ranges::stable_partition(chosen,
                                  [&](const Problem* problem) { return problem->spot.range.holds(range.start); });
    for (const Problem* problem : chosen) add_fix(*problem);
    add_fix_all(all, !chosen.empty());
    for (const Problem* problem : chosen) add_allow(*problem);
    std::set<std::string> explained;
    for (const Problem* problem : chosen) {
      if (explained.insert(problem->finding.rule).second) add_explanation(*problem);
    }
    return std::move(actions_);
  }

 private:
  [[nodiscard]] bool is_wanted(std::string_view kind) const {
    return only_.empty() || std::ranges::any_of(only_, [&](const std::string& each) {
             return each.empty() || kind == each || kind.starts_with(each + '.');
           });
  }

  [[nodiscard]] bool is_typed(const std::string& model) const {
    return !address_.is_dump && address_.path == model && session_.project.document(address_) &&
           session_.project.snapshot(model).text;
  }

  Json& add(const std::string& title, std::string_view kind, const Problem* problem) {
    actions_.push_back({{"title", title}, {"kind", kind}});
    if (problem) actions_.back()["diagnostics"].push_back(session_.diagnostic(*problem, address_));
    return actions_.back();
  }

  // A file is rewritten only by a command that says so, and never by an action that an editor may take on its own.
  void add_fixing(const std::string& what, const FixOrder& order, const Problem* problem) {
    if (is_typed(order.model)) {
      Json& action = add(what, problem ? quick_fix_kind : fix_all_kind, problem);
      action["data"] = order.as_json();
      if (problem && problem->finding.fix->is_safe) action["isPreferred"] = true;
      return;
    }
    const std::string title =
        fmt::format("{} (rewrites {})", what, printable(session_.project.root().relative(order.model)));
    add(title, quick_fix_kind, problem)["command"] = command(session_, title, fix_command, order.as_json());
  }

  void add_fix(const Problem& problem) {
    const std::optional<Fix>& fix = problem.finding.fix;
    if (!fix) return;
    add_fixing(fmt::format("{}: {}", fix->is_safe ? "Fix" : "Unsafe fix", fix->title),
               {problem.spot.address.path, FindingName::of(problem.finding)}, &problem);
  }

  void add_fix_all(const std::vector<Problem>& all, bool is_on_finding) {
    const auto count = std::ranges::count_if(all, [&](const Problem& problem) {
      return problem.spot.address == address_ && problem.finding.fix && problem.finding.fix->is_safe;
    });
    if (count > 0 && (is_typed(address_.path) ? is_wanted(fix_all_kind) : is_on_finding && count > 1)) {
      add_fixing("Apply all of onnxlint's safe fixes", {address_.path}, nullptr);
    }
  }

  void add_allow(const Problem& problem) {
    const Setup& setup = *session_.project.setup();
    const std::string& model = problem.spot.address.path;
    const std::optional<std::string> path = setup.config_path();
    const Rule* const rule = session_.find_rule(problem.finding.rule);
    if (!path || !rule || rule == setup.own->setup().catalogue.incomplete_analysis || !setup.configures(model) ||
        !session_.project.models().contains(model)) {
      return;
    }
    const Document* const open = session_.project.document({*path});
    const bool is_new = !open && FileVersion::of(*path) == FileVersion();
    if (is_new && !session_.client_lists("/workspace/workspaceEdit/resourceOperations", "create")) return;
    const std::string config = open ? open->text : saved_text(*path);
    const std::optional<std::string> entry =
        allow_entry(problem.finding, setup.input_for(model).stable_path, *path, config);
    if (!entry) return;

    const std::string extended = config + *entry;
    const Lines lines(extended);
    const std::size_t reason = extended.rfind(reason_to_fill_in);
    const std::string uri = session_.uri_of({*path});
    const std::string& subject = problem.finding.subject;
    const std::string title =
        fmt::format("Allow `{}` {} in {}", rule->id, subject.empty() ? "for this model" : "for " + quote(subject),
                    printable(fs::path(*path).filename().string()));
    Json& action = add(title, quick_fix_kind, &problem);
    action["edit"] = workspace_edit(session_, {*path},
                                    {{"range", lines.range_of(config.size(), config.size())}, {"newText", *entry}});
    if (is_new) {
      Json& changes = action["edit"]["documentChanges"];
      if (changes.is_null()) changes = Json::array();
      changes.insert(changes.begin(), Json{{"kind", "create"}, {"uri", uri}});
    }
    action["command"] =
        command(session_, title, show_command,
                {{"uri", uri}, {"selection", lines.range_of(reason, reason + reason_to_fill_in.size())}});
  }

  void add_explanation(const Problem& problem) {
    const Json page = session_.diagnostic(problem, address_).value("codeDescription", Json());
    if (page.is_null()) return;
    const std::string title = fmt::format("Explain `{}`", problem.finding.rule);
    add(title, quick_fix_kind, &problem)["command"] =
        command(session_, title, show_command, {{"uri", page.at("href")}});
  }

  Session& session_;
  Address address_;
  std::vector<std::string> only_;
  Json actions_ = Json::array();
};

void show_document(Session& session, const Json& argument) {
  const auto uri = argument.at("uri").get<std::string>();
  if (!path_in(uri) && !path_in(uri, rule_scheme))
    throw ProtocolError(ErrorCode::invalid_params, quote(uri) + " is no file");
  if (!session.client_can("/window/showDocument/support")) {
    return session.connection.show(MessageType::info, "see " + path_in(uri).value_or(uri));
  }
  Json params{{"uri", uri}, {"takeFocus", true}};
  if (argument.contains("selection")) params["selection"] = argument.at("selection").get<Range>();
  session.connection.request("window/showDocument", std::move(params));
}

// It cannot be cancelled, since the file may have been replaced by then.
void fix_file(Session& session, const Json& argument, const Reply& reply) {
  const FixOrder order = FixOrder::read(session, argument);
  const Snapshot snapshot = session.project.snapshot(order.model);
  if (snapshot.text) throw ProtocolError(ErrorCode::request_failed, "the model is open as text; use its code actions");
  const auto fail = [reply](const std::string& why) { reply.fail(ErrorCode::request_failed, why); };
  session.loop.start(
      [&session, snapshot, order, reply, fail](const std::stop_token& stop) {
        return [&session, reply, fail, why = why_not_fixed(fix_snapshot(snapshot, order.only, stop))] {
          session.project.look(false);
          why.empty() ? reply.with([] { return nullptr; }) : fail(why);
        };
      },
      fail);
}

}  // namespace

void code_actions(Session& session, const Json& params, const Reply& reply) {
  const std::optional<Address> address = session.address_in(params);
  const auto range = params.at("range").get<Range>();
  const Json kinds = params.at("context").value("only", Json());
  const auto only = kinds.is_null() ? std::vector<std::string>() : kinds.get<std::vector<std::string>>();
  if (!address) return reply.with([] { return nullptr; });
  session.project.when_linted(*address, [&session, address, range, only, reply] {
    try {
      Json actions = ActionList(session, *address, only).make(range);
      // A fix costs several lints, and editors ask for actions whenever the cursor moves.
      if (session.client_lists("/textDocument/codeAction/resolveSupport/properties", "edit")) {
        return reply.with([&] { return actions; });
      }
      add_edits(session, std::move(actions), reply,
                [](Json finished, const std::string& /*failure*/) { return finished; });
    } catch (const std::exception& error) {
      reply.fail(ErrorCode::request_failed, error.what());
    }
  });
}

void resolve_action(Session& session, const Json& params, const Reply& reply) {
  if (!params.is_object()) throw ProtocolError(ErrorCode::invalid_params, "expected a code action");
  add_edits(session, Json::array({params}), reply, [](const Json& finished, const std::string& failure) {
    if (finished.empty()) throw ProtocolError(ErrorCode::request_failed, failure);
    return finished.front();
  });
}

void execute_command(Session& session, const Json& params, const Reply& reply) {
  const auto name = params.at("command").get<std::string>();
  if (name == fix_command) return fix_file(session, params.at("arguments").at(0), reply);
  if (name == show_command) {
    show_document(session, params.at("arguments").at(0));
  } else if (name == lint_command) {
    session.project.reload();
  } else {
    throw ProtocolError(ErrorCode::invalid_params, "unknown command " + quote(name));
  }
  reply.with([] { return nullptr; });
}

}  // namespace onnxlint::server
