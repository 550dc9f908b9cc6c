#include "plugins/process/process_plugin.h"

#include <deque>
#include <mutex>

#include "linter/engine/context.h"
#include "linter/text/mapped.h"
#include "linter/text/user_error.h"
#include "linter/workers/packing.h"
#include "plugins/hosted_rule.h"
#include "plugins/process/analysis_answers.h"
#include "plugins/process/fix_steps.h"
#include "plugins/process/model_message.h"
#include "plugins/process/protocol.h"
#include "plugins/process/request.h"
#include "plugins/process/shape_steps.h"
#include "plugins/process/tensor_answers.h"

namespace onnxlint::plugins {
namespace {

using protocol::ModelMessage;
using protocol::numbered;
using protocol::Violation;
using ProcessOffer = std::pair<Launch, protocol::Rules>;

// The plugin says that it failed, and is still fit to go on.
struct AdmittedFailure : std::runtime_error {
  AdmittedFailure(const protocol::Failed& failed, std::string_view separator)
      : std::runtime_error(fmt::format("{}{}{}", failed.message, failed.notes.empty() ? "" : separator,
                                       separated(failed.notes, separator))) {}
};

protocol::Rules greet(Child& child, const Launch& launch) {
  child.write(launch.prologue + protocol::request("hello", [](JsonWriter& json) {
                json.key("protocol").number(protocol::version);
                json.key("onnxlint").string(ONNXLINT_VERSION);
              }));
  protocol::Reply reply = protocol::parse_reply(child.read_line());
  child.check_peak_memory();
  if (const auto* const failed = std::get_if<protocol::Failed>(&reply)) throw AdmittedFailure(*failed, "; ");
  auto* const rules = std::get_if<protocol::Rules>(&reply);
  if (!rules) throw Violation("it broke the protocol: `hello` must be answered with `rules`");
  return std::move(*rules);
}

void write_option(JsonWriter& json, const OptionValue& value) {
  if (const auto* const truth = std::get_if<bool>(&value)) json.boolean(*truth);
  if (const auto* const integer = std::get_if<std::int64_t>(&value)) json.number(*integer);
  if (const auto* const real = std::get_if<double>(&value)) protocol::write_real(json, *real);
  if (const auto* const text = std::get_if<std::string>(&value)) json.string(protocol::valid_utf8(*text));
  if (const auto* const list = std::get_if<std::vector<std::string>>(&value)) json.strings(*list, protocol::valid_utf8);
}

void write_match(JsonWriter& json, const GraphPattern& pattern, const Match& match) {
  json.key("root").number(match.root->id);
  json.key("exclusive").boolean(match.is_exclusive());
  json.key("nodes").array([&] {
    for (const Node* node : match.nodes) json.number(node->id);
  });
  json.key("captures").object([&] {
    for (std::size_t slot = 0; slot < match.captures.size(); ++slot) {
      if (pattern.slots()[slot].name.empty()) continue;
      json.key(protocol::valid_utf8(pattern.slots()[slot].name)).object([&] {
        if (const Node* const node = match.captures[slot].node) json.key("node").number(node->id);
        if (const Value* const value = match.captures[slot].value) json.key("value").number(value->id);
      });
    }
  });
}

std::string check_request(const Context& context, std::span<const Match> matches) {
  const auto& rule = static_cast<const HostedRule&>(context.rule());
  return protocol::request("check", [&](JsonWriter& json) {
    json.key("rule").string(rule.id);
    json.key("options").object([&] {
      for (const OptionSpec* option : rule.options) write_option(json.key(option->name), value_of(*option, context));
    });
    if (context.settings().edits) json.key("fixes").string(context.settings().with_unsafe_fixes ? "all" : "safe");
    if (!rule.pattern) return;
    json.key("matches").objects(Layout::compact, matches,
                                [&](const Match& match) { write_match(json, *rule.pattern, match); });
  });
}

Site site_of(const protocol::Found& found, const ModelMessage& parts, const Model& model) {
  if (found.node) return numbered(parts.nodes, *found.node, "node");
  if (found.value) return numbered(parts.values, *found.value, "value");
  return found.graph ? Site(numbered(model.graphs, *found.graph, "graph")) : Site(model);
}

void report_finding(protocol::Found& found, Child& child, const ModelMessage& parts, Context& context) {
  Report report = context.report(site_of(found, parts, context.model()), "{}", found.message);
  for (const std::string& note : found.notes) report.note("{}", note);
  report.help("{}", found.help);
  if (found.severity) report.lower_to(*found.severity);
  if (!found.subject.empty()) report.subject(found.subject);
  const auto node_at = [&](std::uint64_t number) { return &numbered(parts.nodes, number, "node"); };
  if (!found.trail.empty()) report.trail(mapped(found.trail, node_at));
  if (found.fix) protocol::take_fix(std::move(*found.fix), child, parts, report, context);
}

// The processes of one plugin. They need no time limit, because a worker has one.
class Session {
 public:
  explicit Session(Launch launch) : launch_(std::move(launch)) {}

  // A process that throws is not put back, and so ends.
  void check(Context& context, std::span<const Match> matches) {
    // Describing the model may set off shape functions, which can then use the same process.
    const auto& model = context.get<ModelMessage>();
    std::unique_ptr<Partner> partner = take_partner(*context.model().progress);
    const std::optional<protocol::Failed> failed = converse(*partner, model, check_request(context, matches), context);
    put_back(std::move(partner));
    if (failed) throw AdmittedFailure(*failed, "\n");
  }

  void infer(std::size_t number, Call& call) try {
    std::unique_ptr<Partner> partner = take_partner(*call.model().progress);
    partner->child.write(protocol::infer_request(number, call));
    const protocol::Reply reply = protocol::parse_reply(partner->child.read_line());
    if (const auto* const failed = std::get_if<protocol::Failed>(&reply)) throw AdmittedFailure(*failed, "; ");
    const auto* const shapes = std::get_if<protocol::Shapes>(&reply);
    if (!shapes) throw Violation("it broke the protocol: `infer` must be answered with `shapes`");
    put_back(std::move(partner));
    protocol::take_shape_steps(shapes->steps, call);
  } catch (const std::runtime_error& error) {
    throw ShapeFunctionFailure(error.what());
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

  void put_back(std::unique_ptr<Partner> partner) {
    partner->child.check_peak_memory();
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(partner));
  }

  static std::optional<protocol::Failed> converse(Partner& partner, const ModelMessage& model,
                                                  const std::string& request, Context& context) {
    Child& child = partner.child;
    if (std::exchange(partner.model_sent, model.line).lock() != model.line) child.write(*model.line);
    child.write(request);
    while (true) {
      protocol::Reply reply = protocol::parse_reply(child.read_line());
      if (std::holds_alternative<protocol::Done>(reply)) return std::nullopt;
      if (const auto* const failed = std::get_if<protocol::Failed>(&reply)) return *failed;
      if (auto* const found = std::get_if<protocol::Found>(&reply)) {
        report_finding(*found, child, model, context);
      } else if (const auto* const asked = std::get_if<protocol::Question>(&reply)) {
        child.write(protocol::answer_to(*asked, model, context));
      } else if (const auto* const question = std::get_if<protocol::TensorQuestion>(&reply)) {
        const auto answer = question->wants_statistics ? protocol::send_statistics : protocol::send_elements;
        answer(child, numbered(model.tensors, question->tensor, "tensor"), context);
      } else {
        throw Violation("it broke the protocol: `check` cannot be answered with `rules` or `shapes`");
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
  if (!rule.operators.empty() && std::ranges::none_of(model.operators, is_wanted)) return;
  const std::vector<Match> matches = rule.pattern ? rule.pattern->matches(context.analyses()) : std::vector<Match>();
  if (!rule.pattern || !matches.empty()) rule.session->check(context, matches);
}

}  // namespace

std::string ask_process_plugin(const Launch& launch, const Limits& limits) try {
  Child child(launch, limits);
  return packing::pack(ProcessOffer(launch, greet(child, launch)));
} catch (const std::runtime_error& error) {
  throw UserError(error.what());
}

std::unique_ptr<Plugin> load_process_plugin(const std::string& name, std::string_view offer) {
  auto [launch, offered] = packing::unpack<ProcessOffer>(offer);
  if (offered.rules.empty() && offered.operators.empty()) throw UserError("it has no rules");

  auto plugin = std::make_unique<ProcessPlugin>(std::move(launch));
  plugin->name = name;
  for (RuleDescription& description : offered.rules) {
    std::ranges::for_each(description.operators, normalise_operator);
    ProcessRule& rule = plugin->owned.emplace_back(std::move(description), plugin->name, plugin->session);
    rule.check_model = check;
    plugin->rules.push_back(&rule);
  }
  for (std::size_t number = 0; number < offered.operators.size(); ++number) {
    const auto& [signature, infers] = offered.operators[number];
    const auto infer = [&session = plugin->session, number](Call& call) { session.infer(number, call); };
    declare_operator(plugin->declared, signature, infers ? std::function<void(Call&)>(infer) : nullptr);
  }
  return plugin;
}

}  // namespace onnxlint::plugins
