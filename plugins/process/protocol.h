#pragma once

// What a plugin's process may say: one JSON object a line. docs/plugin-protocol.md describes both directions.

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "plugins/hosted_rule.h"

namespace onnxlint::plugins::protocol {

constexpr std::uint64_t version = 1;

/// The message is a clause about the plugin: "it broke the protocol: ...".
class Violation : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Rules {
  std::vector<RuleDescription> rules;
};

/// It points at the first of these that is set, or else at the model. None has been checked against the model.
struct Found {
  std::optional<std::uint64_t> node;
  std::optional<std::uint64_t> value;
  std::optional<std::uint64_t> graph;
  std::string message;
  std::vector<std::string> notes;
  std::string help;
  std::string subject;
  std::optional<Severity> severity;
  std::vector<std::uint64_t> trail;
};

struct TensorQuestion {
  std::uint64_t tensor = 0;
  bool wants_statistics = false;  ///< Or else its elements.
};

struct Done {};

struct Failed {
  std::string message;
  std::vector<std::string> notes;
};

using Reply = std::variant<Rules, Found, TensorQuestion, Done, Failed>;

/// A pure function of the bytes. Throws `Violation`, and nothing else.
Reply parse_reply(std::string_view line);

}  // namespace onnxlint::plugins::protocol
