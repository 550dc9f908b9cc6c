#pragma once

// JSON-RPC, and the protocol's basic types as JSON.

#include <cstdint>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <stop_token>
#include <string>

#include "server/positions.h"

namespace onnxlint::server {

using Json = nlohmann::json;

enum class ErrorCode : std::int32_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  not_initialized = -32002,
  cancelled = -32800,
  content_modified = -32801,
  request_failed = -32803,
};

class ProtocolError : public std::runtime_error {
 public:
  ProtocolError(ErrorCode number, const std::string& message) : std::runtime_error(message), code(number) {}

  ErrorCode code;
};

enum class MessageType : std::uint8_t { error = 1, warning, info, log };

void to_json(Json& json, const Position& position);
void from_json(const Json& json, Position& position);
void to_json(Json& json, const Range& range);
void from_json(const Json& json, Range& range);

class Connection;

/// Answers one request, now or later. Only the first answer is sent, so one that was cancelled needs no care.
struct Reply {
  Connection* connection = nullptr;
  Json id;

  /// Sends what `answer` returns, or the error that it throws.
  void with(const std::function<Json()>& answer) const;
  void fail(ErrorCode code, std::string_view message) const;
  /// That work is stopped if the request is cancelled.
  void await(const std::stop_source& work) const;
};

class Connection {
 public:
  /// `reply` is null for a notification. It may throw `ProtocolError`, or whatever reading bad parameters throws.
  using Handler = std::function<void(const std::string& method, const Json& params, const Reply* reply)>;

  /// Answers a malformed message itself, and sees to cancellation.
  void receive(const std::string& body, const Handler& handle);

  void notify(std::string_view method, Json params);
  /// The server has no use for the answers.
  void request(std::string_view method, Json params);
  void show(MessageType type, std::string_view message);
  void log(MessageType type, std::string_view message);

 private:
  friend Reply;

  void dispatch(const Json& message, const Handler& handle);
  void respond(const Json& id, std::string_view key, Json content);

  std::map<std::string, std::stop_source> pending_;  // By id, as JSON.
  std::int64_t request_count_ = 0;
};

}  // namespace onnxlint::server
