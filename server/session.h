#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/connection.h"
#include "server/pages.h"
#include "server/project.h"

namespace onnxlint::server {

/// All that lasts from `initialize` to the end.
class Session {
 public:
  /// Makes the workspace's folder the working directory. Throws `ProtocolError`, or what reading bad parameters throws.
  Session(Connection& client, EventLoop& events, const Options& options, const Json& params);

  /// Whether the client declared that capability, which is a JSON pointer, as true.
  [[nodiscard]] bool client_can(const char* capability) const;
  /// Whether the list at that capability has the item.
  [[nodiscard]] bool client_lists(const char* capability, std::string_view item) const;

  /// Of the parameters' `textDocument`.
  [[nodiscard]] std::optional<Address> address_in(const Json& params) const;
  /// As the client spells it, if the document is open.
  [[nodiscard]] std::string uri_of(const Address& address) const;
  /// Null if no rule has that id.
  [[nodiscard]] const Rule* find_rule(std::string_view id) const;
  /// The problem as it is shown at `address`.
  Json diagnostic(const Problem& problem, const Address& address);

  /// Tells the client what is not being checked, if that has changed.
  void report_status();

  Connection& connection;
  EventLoop& loop;
  Pages pages;
  Project project;

 private:
  Session(Connection& client, EventLoop& events, const Options& options, const Json& params, const Root& root);

  void publish(const std::set<Address>& addresses);
  void follow_lint(const std::string& path, const Linted& linted);
  void write_dump(const std::string& path, std::string_view text);

  Json capabilities_;
  bool wants_status_ = false;
  Json last_status_;
  std::vector<std::string> told_failures_;
  std::map<std::string, std::string> rule_uris_;  // Of the diagnostics that are being published.
};

// The handlers of requests.

void hover(Session& session, const Json& params, const Reply& reply);
void definition(Session& session, const Json& params, const Reply& reply);
void references(Session& session, const Json& params, const Reply& reply);
void highlights(Session& session, const Json& params, const Reply& reply);
void symbols(Session& session, const Json& params, const Reply& reply);
void inlay_hints(Session& session, const Json& params, const Reply& reply);
void page_content(Session& session, const Json& params, const Reply& reply);
void code_actions(Session& session, const Json& params, const Reply& reply);
void resolve_action(Session& session, const Json& params, const Reply& reply);
void execute_command(Session& session, const Json& params, const Reply& reply);

inline constexpr std::string_view fix_all_kind = "source.fixAll.onnxlint";
inline constexpr std::string_view fix_command = "onnxlint.applyFix";
inline constexpr std::string_view show_command = "onnxlint.showDocument";
inline constexpr std::string_view lint_command = "onnxlint.lintAll";

}  // namespace onnxlint::server
