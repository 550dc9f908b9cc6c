#include "server/connection.h"

#include <fmt/format.h>

#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "server/framing.h"

namespace onnxlint::server {
namespace {

// Copying and comparing JSON recurses.
constexpr int deepest_json = 100;

void send(Json message) {
  message["jsonrpc"] = "2.0";
  write_frame(message.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json error_of(ErrorCode code, std::string_view message) { return {{"code", code}, {"message", printable(message)}}; }

void refuse(const Json& id, ErrorCode code, std::string_view message) {
  send({{"id", id}, {"error", error_of(code, message)}});
}

// Runs `action`, and gives `failed` what it throws.
void attempt(const std::function<void()>& action, const std::function<void(ErrorCode, std::string_view)>& failed) {
  try {
    action();
  } catch (const ProtocolError& error) {
    failed(error.code, error.what());
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    failed(ErrorCode::invalid_params, fmt::format("invalid parameters: {}", what.substr(what.find(' ') + 1)));
  } catch (const std::exception& error) {
    failed(ErrorCode::internal_error, error.what());
  }
}

std::uint32_t count_at(const Json& json, const char* key) {
  const Json& number = json.at(key);
  if (!number.is_number_unsigned()) {
    throw ProtocolError(ErrorCode::invalid_params, fmt::format("`{}` must be a whole number from 0 up", key));
  }
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(number.get<std::uint64_t>(), INT32_MAX));
}

}  // namespace

void to_json(Json& json, const Position& position) {
  json = {{"line", position.line}, {"character", position.character}};
}
void from_json(const Json& json, Position& position) {
  position = {count_at(json, "line"), count_at(json, "character")};
}
void to_json(Json& json, const Range& range) { json = {{"start", range.start}, {"end", range.end}}; }
void from_json(const Json& json, Range& range) {
  range = {json.at("start").get<Position>(), json.at("end").get<Position>()};
}

void Reply::with(const std::function<Json()>& answer) const {
  if (!connection->pending_.contains(id.dump())) return;
  attempt([&] { connection->respond(id, "result", answer()); },
          [&](ErrorCode code, std::string_view message) { fail(code, message); });
}

void Reply::fail(ErrorCode code, std::string_view message) const {
  connection->respond(id, "error", error_of(code, message));
}

void Reply::await(const std::stop_source& work) const {
  if (const auto found = connection->pending_.find(id.dump()); found != connection->pending_.end())
    found->second = work;
}

void Connection::respond(const Json& id, std::string_view key, Json content) {
  if (pending_.erase(id.dump()) > 0) send({{"id", id}, {key, std::move(content)}});
}

void Connection::notify(std::string_view method, Json params) {
  send({{"method", method}, {"params", std::move(params)}});
}

void Connection::request(std::string_view method, Json params) {
  Json message{{"id", ++request_count_}, {"method", method}};
  if (!params.is_null()) message["params"] = std::move(params);
  send(std::move(message));
}

void Connection::show(MessageType type, std::string_view message) {
  // VS Code makes a link of `[text](command:...)`, and a message may quote a model.
  notify("window/showMessage",
         {{"type", type}, {"message", "onnxlint: " + replaced(printable(message), {{"](", "] ("}})}});
}

void Connection::log(MessageType type, std::string_view message) {
  notify("window/logMessage", {{"type", type}, {"message", printable(message)}});
}

void Connection::receive(const std::string& body, const Handler& handle) {
  bool is_too_deep = false;
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    is_too_deep = is_too_deep || depth > deepest_json;
    return !is_too_deep;
  };
  const Json message = Json::parse(body, limit_depth, false);
  if (is_too_deep) return refuse(nullptr, ErrorCode::parse_error, "the message is nested too deeply");
  if (message.is_discarded()) {
    return refuse(nullptr, ErrorCode::parse_error,
                  body.empty() ? "the header needs a `Content-Length` above 0" : "the message is not valid JSON");
  }
  if (!message.is_object()) return refuse(nullptr, ErrorCode::invalid_request, "a message must be an object");
  if (!message.contains("method") && (message.contains("result") || message.contains("error"))) return;
  const Json id = message.value("id", Json());
  const bool has_id = id.is_string() || id.is_number_integer();
  if (message.value("jsonrpc", Json()) != "2.0" || !message.value("method", Json()).is_string() ||
      message.contains("id") != has_id) {
    return refuse(has_id ? id : Json(), ErrorCode::invalid_request,
                  "a message needs `\"jsonrpc\": \"2.0\"` and a `method`, and its `id` must be an integer or a string");
  }
  dispatch(message, handle);
}

void Connection::dispatch(const Json& message, const Handler& handle) {
  static const Json no_params = Json::object();
  const auto method = message.at("method").get<std::string>();
  const Json& params = message.contains("params") ? message.at("params") : no_params;
  if (message.contains("id")) {
    const Reply reply{this, message.at("id")};
    pending_[reply.id.dump()] = std::stop_source(std::nostopstate);
    attempt([&] { handle(method, params, &reply); },
            [&](ErrorCode code, std::string_view why) { reply.fail(code, why); });
    return;
  }
  const auto notice = [&] {
    if (method != "$/cancelRequest") return handle(method, params, nullptr);
    const Reply cancelled{this, params.at("id")};
    if (const auto found = pending_.find(cancelled.id.dump()); found != pending_.end()) found->second.request_stop();
    cancelled.fail(ErrorCode::cancelled, "the request was cancelled");
  };
  attempt(notice, [&](ErrorCode /*code*/, std::string_view why) {
    log(MessageType::error, fmt::format("{}: {}", method, why));
  });
}

}  // namespace onnxlint::server
