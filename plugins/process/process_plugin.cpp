#include "plugins/process/process_plugin.h"

#include <deque>
#include <mutex>

#include "linter/engine/context.h"
#include "linter/text/mapped.h"
#include "linter/text/user_error.h"
#include "linter/workers/packing.h"
#include "plugins/hosted_rule.h"
#include "plugins/process/model_message.h"
#include "plugins/process/protocol.h"
#include "plugins/process/request.h"
#include "plugins/process/tensor_answers.h"

namespace onnxlint::plugins {
namespace {

using protocol::ModelMessage;
using protocol::Violation;
using ProcessOffer = std::pair<Launch, std::vector<RuleDescription>>;

// The plugin says that it failed, and is still fit to go on.
struct AdmittedFailure : std::runtime_error {
  AdmittedFailure(const protocol::Failed& failed, std::string_view separator)
      : std::runtime_error(fmt::format("{}{}{}", failed.message, failed.notes.empty() ? "" : separator,
                                       separated(failed.notes, separator))) {}
};

std::vector<RuleDescription> greet(Child& child, const Launch& launch) {
  child.write(launch.prologue + protocol::request("hello", [](JsonWriter& json) {
                json.key("protocol").number(protocol::version);
                json.key("onnxlint").string(ONNXLINT_VERSION);
              }));
  protocol::Reply reply = protocol::parse_reply(child.read_line());
  child.check_peak_memory();
  if (const auto* const failed = std::get_if<protocol::Failed>(&reply)) throw AdmittedFailure(*failed, "; ");
  auto* const rules = std::get_if<protocol::Rules>(&reply);
  if (!rules) throw Violation("it broke the protocol: `hello` must be answered with `rules`");
  return std::move(rules->rules);
}

void write_option(JsonWriter& json, const OptionValue& value) {
  if (const auto* const truth = std::get_if<bool>(&value)) json.boolean(*truth);
  if (const auto* const integer = std::get_if<std::int64_t>(&value)) json.number(*integer);
  if (const auto* const real = std::get_if<double>(&value)) protocol::write_real(json, *real);
  if (const auto* const text = std::get_if<std::string>(&value)) json.string(protocol::valid_utf8(*text));
  if (const auto* const list = std::get_if<std::vector<std::string>>(&value)) json.strings(*list, protocol::valid_utf8);
}

std::string check_request(const Context& context) {
  const Rule& rule = context.rule();
  return protocol::request("check", [&](JsonWriter& json) {
    json.key("rule").string(rule.id);
    json.key("options").object([&] {
      for (const OptionSpec* option : rule.options) write_option(json.key(option->name), value_of(*option, context));
    });
  });
}

template <class Part>
const Part& numbered(const std::vector<const Part*>& parts, std::uint64_t number, std::string_view kind) {
  if (number < parts.size()) return *parts[number];
  throw Violation(fmt::format("it broke the protocol: the model has no {} {}", kind, number));
}

Site site_of(const protocol::Found& found, const ModelMessage& parts, const Model& model) {
  if (found.node) return numbered(parts.nodes, *found.node, "node");
  if (found.value) return numbered(parts.values, *found.value, "value");
  return found.graph ? Site(numbered(model.graphs, *found.graph, "graph")) : Site(model);
}

void report_finding(const protocol::Found& found, const ModelMessage& parts, Context& context) {
  Report report = context.report(site_of(found, parts, context.model()), "{}", found.message);
  for (const std::string& note : found.notes) report.note("{}", note);
  report.help("{}", found.help);
  if (found.severity) report.lower_to(*found.severity);
  if (!found.subject.empty()) report.subject(found.subject);
  const auto node_at = [&](std::uint64_t number) { return &numbered(parts.nodes, number, "node"); };
  if (!found.trail.empty()) report.trail(mapped(found.trail, node_at));
}

// The processes of one plugin. They need no time limit, because a worker has one.
class Session {
 public:
  explicit Session(Launch launch) : launch_(std::move(launch)) {}

  // A process that throws is not put back, and so ends.
  void check(Context& context) {
    std::unique_ptr<Partner> partner = take_partner(*context.model().progress);
    const std::optional<protocol::Failed> failed = converse(*partner, context);
    partner->child.check_peak_memory();
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(partner));
    if (failed) throw AdmittedFailure(*failed, "\n");
  }

 private:
  struct Partner {
    Partner(const Launch& launch, const Limits& limits) : child(launch, limits) {}

    Child child;
    std::weak_ptr<const std::string> model_sent;
  };

  std::unique_ptr<Partner> take_partner(const Progress& progress) {
    std::unique_ptr<Partner> partner;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      partner = std::move(idle_.back());
      idle_.pop_back();
    }
    const bool is_new = !partner || partner->child.limits().mebibytes != progress.mebibytes;
    if (is_new) partner = std::make_unique<Partner>(launch_, Limits{.seconds = 0, .mebibytes = progress.mebibytes});
    partner->child.work_for(&progress);
    if (is_new) greet(partner->child, launch_);
    return partner;
  }

  static std::optional<protocol::Failed> converse(Partner& partner, Context& context) {
    Child& child = partner.child;
    const auto& model = context.get<ModelMessage>();
    if (std::exchange(partner.model_sent, model.line).lock() != model.line) child.write(*model.line);
    child.write(check_request(context));
    while (true) {
      const protocol::Reply reply = protocol::parse_reply(child.read_line());
      if (std::holds_alternative<protocol::Done>(reply)) return std::nullopt;
      if (const auto* const failed = std::get_if<protocol::Failed>(&reply)) return *failed;
      if (const auto* const found = std::get_if<protocol::Found>(&reply)) {
        report_finding(*found, model, context);
      } else if (const auto* const question = std::get_if<protocol::TensorQuestion>(&reply)) {
        const auto answer = question->wants_statistics ? protocol::send_statistics : protocol::send_elements;
        answer(child, numbered(model.tensors, question->tensor, "tensor"), context);
      } else {
        throw Violation("it broke the protocol: `check` cannot be answered with `rules`");
      }
    }
  }

  Launch launch_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Partner>> idle_;
};

struct ProcessRule : HostedRule {
  ProcessRule(RuleDescription description, std::string_view plugin_name, Session& shared)
      : HostedRule(std::move(description), plugin_name), session(&shared) {}

  Session* session;
};

struct ProcessPlugin : Plugin {
  explicit ProcessPlugin(Launch launch) : session(std::move(launch)) {}

  Session session;
  std::deque<ProcessRule> owned;
};

// The process walks the model itself: a round trip for each node would cost more than all else.
void check(const Model& model, Context& context) {
  const auto& rule = static_cast<const ProcessRule&>(context.rule());
  const auto is_wanted = [&](const Operator* op) {
    return std::ranges::count(rule.operators, qualified_name(*op)) > 0;
  };
  if (rule.operators.empty() || std::ranges::any_of(model.operators, is_wanted)) rule.session->check(context);
}

}  // namespace

std::string ask_process_plugin(const Launch& launch, const Limits& limits) try {
  Child child(launch, limits);
  return packing::pack(ProcessOffer(launch, greet(child, launch)));
} catch (const std::runtime_error& error) {
  throw UserError(error.what());
}

std::unique_ptr<Plugin> load_process_plugin(const std::string& name, std::string_view offer) {
  auto [launch, descriptions] = packing::unpack<ProcessOffer>(offer);
  if (descriptions.empty()) throw UserError("it has no rules");

  auto plugin = std::make_unique<ProcessPlugin>(std::move(launch));
  plugin->name = name;
  for (RuleDescription& description : descriptions) {
    std::ranges::for_each(description.operators, normalise_operator);
    ProcessRule& rule = plugin->owned.emplace_back(std::move(description), plugin->name, plugin->session);
    rule.check_model = check;
    plugin->rules.push_back(&rule);
  }
  return plugin;
}

}  // namespace onnxlint::plugins
