// The life of a connection, and the documents that the client has open.

#include "server/server.h"

#include <chrono>
#include <thread>

#include "linter/platform/interruption.h"
#include "linter/text/phrases.h"
#include "server/framing.h"
#include "server/session.h"

namespace onnxlint::server {
namespace {

constexpr std::chrono::milliseconds time_between_looks(250);

struct Method {
  std::string_view name;
  void (*handle)(Session&, const Json&, const Reply&);
};

constexpr auto methods = std::to_array<Method>({
    {"textDocument/hover", hover},
    {"textDocument/definition", definition},
    {"textDocument/references", references},
    {"textDocument/documentHighlight", highlights},
    {"textDocument/documentSymbol", symbols},
    {"textDocument/inlayHint", inlay_hints},
    {"textDocument/codeAction", code_actions},
    {"codeAction/resolve", resolve_action},
    {"workspace/executeCommand", execute_command},
    {"workspace/textDocumentContent", page_content},
});

Json introduction() {
  Json capabilities{
      {"textDocumentSync", {{"openClose", true}, {"change", 2}, {"save", true}}},
      {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix", fix_all_kind})}, {"resolveProvider", true}}},
      {"executeCommandProvider", {{"commands", Json::array({fix_command, show_command, lint_command})}}}};
  for (const char* provider : {"hoverProvider", "definitionProvider", "referencesProvider", "documentHighlightProvider",
                               "documentSymbolProvider", "inlayHintProvider"}) {
    capabilities[provider] = true;
  }
  return {{"capabilities", capabilities}, {"serverInfo", {{"name", "onnxlint"}, {"version", ONNXLINT_VERSION}}}};
}

// The server looks after the files that it knows, but would miss a model in a folder that had none.
void ask_for_new_files(Session& session) {
  if (!session.client_can("/workspace/didChangeWatchedFiles/dynamicRegistration")) return;
  const Json watcher{{"globPattern", "**/*"}, {"kind", 1}};
  const Json registration{{"id", "new files"},
                          {"method", "workspace/didChangeWatchedFiles"},
                          {"registerOptions", {{"watchers", Json::array({watcher})}}}};
  session.connection.request("client/registerCapability", {{"registrations", Json::array({registration})}});
}

void apply_change(std::string& text, const Json& change) {
  auto inserted = change.at("text").get<std::string>();
  if (change.value("range", Json()).is_null()) {
    text = std::move(inserted);
    return;
  }
  const auto range = change.at("range").get<Range>();
  const Lines lines(text);
  const std::size_t begin = lines.offset_of(range.start);
  text.replace(begin, std::max(lines.offset_of(range.end), begin) - begin, inserted);
}

void follow_document(Session& session, std::string_view event, const Json& params) {
  const std::optional<Address> address = session.address_in(params);
  if (!address) return;
  const Json& given = params.at("textDocument");
  Project& project = session.project;
  if (event == "didOpen") {
    project.set_document(*address, {given.at("uri").get<std::string>(), given.at("text").get<std::string>(),
                                    given.at("version").get<std::int64_t>()});
  } else if (event == "didChange") {
    if (!project.document(*address)) throw ProtocolError(ErrorCode::invalid_params, "the document is not open");
    Document changed = *project.document(*address);
    changed.version = given.at("version").get<std::int64_t>();
    for (const Json& change : params.at("contentChanges")) apply_change(changed.text, change);
    project.set_document(*address, std::move(changed));
  } else if (event == "didClose") {
    project.close_document(*address);
  } else if (event == "didSave") {
    project.look(false);
  }
}

void take_notice(Session& session, std::string_view method, const Json& params) {
  constexpr std::string_view of_document = "textDocument/";
  if (method == "initialized") {
    ask_for_new_files(session);
  } else if (method.starts_with(of_document)) {
    follow_document(session, method.substr(of_document.size()), params);
  } else if (method == "workspace/didChangeWatchedFiles") {
    for (const Json& change : params.at("changes")) {
      if (const auto path = path_in(change.at("uri").get<std::string>())) session.project.note_arrival(*path);
    }
  }
}

class Server {
 public:
  explicit Server(const Options& options) : options_(options) {}
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() { loop_->finish(); }

  bool run() {
    start_reading();
    auto next_look = std::chrono::steady_clock::now();
    while (!has_left_) {
      loop_->run_once(next_look);
      DeferredInterruption::check();
      const bool is_time_to_look = std::chrono::steady_clock::now() >= next_look;
      if (session_ && !is_shut_down_ && !has_left_) {
        if (is_time_to_look) session_->project.look(true);
        session_->project.work();
        session_->report_status();
      }
      if (is_time_to_look) next_look = std::chrono::steady_clock::now() + time_between_looks;
    }
    return is_shut_down_;
  }

 private:
  // Nothing can interrupt a read on every system, so the thread is left behind. It shares only the loop, whose events
  // are not run once the server is gone.
  void start_reading() {
    std::thread([this, loop = loop_] {
      FrameReader frames;
      try {
        while (std::optional<std::string> body = frames.next()) {
          loop->post(
              [this, body = std::move(*body)] { connection_.receive(body, std::bind_front(&Server::handle, this)); });
        }
      } catch (const std::exception& error) {
        loop->post([why = std::string(error.what())] { throw IoError("cannot read standard input: " + why); });
      }
      loop->post([this] { has_left_ = true; });
    }).detach();
  }

  void handle(const std::string& method, const Json& params, const Reply* reply) {
    if (reply) return answer(method, params, *reply);
    if (method == "exit") has_left_ = true;
    if (session_ && !is_shut_down_) take_notice(*session_, method, params);
  }

  void answer(const std::string& method, const Json& params, const Reply& reply) {
    if (is_shut_down_) throw ProtocolError(ErrorCode::invalid_request, "the server has been shut down");
    if (method == "initialize") {
      if (session_) throw ProtocolError(ErrorCode::invalid_request, "the server has been initialized already");
      session_.emplace(connection_, *loop_, options_, params);
      reply.with(introduction);
      return session_->project.reload();
    }
    if (!session_) throw ProtocolError(ErrorCode::not_initialized, "the first request must be `initialize`");
    if (method == "shutdown") {
      is_shut_down_ = true;
      return reply.with([] { return nullptr; });
    }
    const auto found = std::ranges::find(methods, method, &Method::name);
    if (found == methods.end()) throw ProtocolError(ErrorCode::method_not_found, "unknown method " + quote(method));
    found->handle(*session_, params, reply);
  }

  const Options& options_;
  std::shared_ptr<EventLoop> loop_ = std::make_shared<EventLoop>();
  Connection connection_;
  std::optional<Session> session_;
  bool is_shut_down_ = false;
  bool has_left_ = false;
};

}  // namespace

bool serve(const Options& options) {
  const DeferredInterruption until_pages_are_removed;
  return Server(options).run();
}

}  // namespace onnxlint::server
