#pragma once

#include <deque>
#include <onnxlint/cxx/editor.hpp>
#include <onnxlint/cxx/graph.hpp>
#include <onnxlint/cxx/match.hpp>
#include <onnxlint/cxx/severity.hpp>
#include <onnxlint/cxx/wording.hpp>

namespace onnxlint::sdk {

/// A key that `[rules."vendor/name"]` accepts.
struct OptionSpec {
  const char* name = nullptr;
  const char* help = nullptr;
  std::int32_t type = 0;
  std::int64_t integer = 0;
  double real = 0;
  std::vector<std::string> texts;
};

/// Declared once, listed in `Rule::options`, and read with `Context::option`. An integer is never negative.
template <class T>
struct Option : OptionSpec {
  Option(const char* key, T initial, const char* text) : OptionSpec{key, text, 0, 0, 0, {}} {
    if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::int64_t>) {
      type = std::is_same_v<T, bool> ? ONNXLINT_OPTION_BOOLEAN : ONNXLINT_OPTION_INTEGER;
      integer = initial;
    } else if constexpr (std::is_same_v<T, double>) {
      type = ONNXLINT_OPTION_REAL;
      real = initial;
    } else if constexpr (std::is_same_v<T, std::string>) {
      type = ONNXLINT_OPTION_STRING;
      texts.push_back(std::move(initial));
    } else {
      static_assert(std::is_same_v<T, std::vector<std::string>>,
                    "an option is a bool, a std::int64_t, a double, a std::string or a std::vector<std::string>");
      type = ONNXLINT_OPTION_STRINGS;
      texts = std::move(initial);
    }
  }
};

/// A finding that has been reported, to which more can be added.
class Report {
 public:
  explicit Report(OnnxlintReport* report) : raw_(report) {}

  /// Evidence: what was seen, with the numbers.
  template <class... Args>
  Report& note(Pattern<Args...> text, const Args&... args) {
    detail::api->report_note(detail::current, raw_, detail::raw(format_text(text, args...)));
    return *this;
  }

  /// What to do.
  template <class... Args>
  Report& help(Pattern<Args...> text, const Args&... args) {
    detail::api->report_help(detail::current, raw_, detail::raw(format_text(text, args...)));
    return *this;
  }

  /// For a rule whose level the evidence decides. A level that the user configured stands.
  Report& lower_to(Severity level) {
    detail::api->report_lower_to(detail::current, raw_, static_cast<std::int32_t>(level));
    return *this;
  }

  /// Names what the finding is about, for `[[allow]]` and the fingerprint. By default that is the node or value.
  Report& subject(std::string_view name) {
    detail::api->report_subject(detail::current, raw_, detail::raw(name));
    return *this;
  }

  /// Offers a fix that leaves the results as they are. `write(Editor&)` is called at once, and only if such fixes are
  /// being applied. If it throws, the fix is refused.
  template <class Write>
  Report& fix(std::string_view title, Write write) {
    return offer(title, true, write);
  }

  /// Offers one that needs `--unsafe-fixes`. The title says what changes.
  template <class Write>
  Report& unsafe_fix(std::string_view title, Write write) {
    return offer(title, false, write);
  }

 private:
  template <class Write>
  Report& offer(std::string_view title, bool is_safe, Write& write) {
    const OnnxlintEditor run = [](OnnxlintContext* context, void* data) noexcept {
      detail::enter(context, [&] {
        Editor editor(context);
        (*static_cast<Write*>(data))(editor);
      });
    };
    detail::api->report_fix(detail::current, raw_, detail::raw(title), is_safe, run, static_cast<void*>(&write));
    return *this;
  }

  OnnxlintReport* raw_;
};

/// The part of a model that a finding points at. Each part converts to it.
struct Site {
  // NOLINTBEGIN(*-explicit-constructor)
  Site(const Model& /*model*/) {}
  Site(const Graph& at) : graph(at) {}
  Site(const Node& at) : node(at) {}
  Site(const Value& at) : value(at) {}
  // NOLINTEND(*-explicit-constructor)

  Graph graph;
  Node node;
  Value value;
};

/// One rule's view of one model: options, and the way to report.
class Context {
 public:
  explicit Context(OnnxlintContext* context) : raw_(context) {}

  [[nodiscard]] Model model() const { return Model(detail::api->model(raw_)); }

  template <class T>
  [[nodiscard]] T option(const Option<T>& wanted) const {
    const OnnxlintOptionValue value = detail::api->option(raw_, wanted.name);
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(value.integer);
    } else if constexpr (std::is_same_v<T, double>) {
      return value.real;
    } else if constexpr (std::is_same_v<T, std::string>) {
      return value.text_count == 1 ? *value.texts : "";
    } else {
      return T(value.texts, value.texts + value.text_count);
    }
  }

  /// Reports a finding. The message makes sense alone, has no closing stop, and names things in backticks.
  template <class... Args>
  Report report(const Site& site, Pattern<Args...> message, const Args&... args) {
    return Report(detail::api->report(raw_, site.graph.raw(), site.node.raw(), site.value.raw(),
                                      detail::raw(format_text(message, args...))));
  }

 private:
  OnnxlintContext* raw_;
};

/// A rule's page in `explain` and in SARIF. Paragraphs are Markdown.
struct Manual {
  const char* summary = nullptr;  ///< One sentence. Required.
  const char* why = nullptr;
  const char* remedy = nullptr;
  const char* quiet = nullptr;    ///< What looks alike but is not reported.
  const char* example = nullptr;  ///< A model in ONNX's text syntax that the rule reports.
  const char* fix = nullptr;      ///< What its fixes do, and when they are offered.
};

/// All that there is to a rule. onnxlint walks the model once and calls whichever checks are set.
struct Rule {
  const char* id = nullptr;               ///< `vendor/name`.
  const char* category = "custom";        ///< Or a built-in one, such as `target`.
  Severity severity = Severity::warning;  ///< The usual level, and the highest: a finding may lower its own.
  bool on_by_default = true;
  bool reads_weights = false;  ///< Whether `--skip-weights` turns it off.
  Manual manual = {};
  std::vector<const OptionSpec*> options = {};

  /// The operators that `check_node` wants, as `Relu` or `com.acme.Warp`; all of them if empty.
  std::vector<const char*> operators = {};
  void (*check_node)(const Node&, Context&) = nullptr;
  /// Called for the main graph, subgraphs, function bodies and training graphs.
  void (*check_graph)(const Graph&, Context&) = nullptr;
  void (*check_model)(const Model&, Context&) = nullptr;

  /// In ONNX's text syntax, where calls may nest: `Relu([conv] Conv(x, const w, ...))`.
  const char* pattern = nullptr;
  /// Called for each node in which the pattern ends, in the place of `check_node`.
  void (*check_match)(const Match&, Context&) = nullptr;
};

namespace detail {

template <class Part, auto Check, class Raw>
void run_check(OnnxlintContext* raw_context, const Raw* part, void* rule) noexcept {
  enter(raw_context, [&] {
    Context context(raw_context);
    (static_cast<const Rule*>(rule)->*Check)(Part(part), context);
  });
}

inline void declare(const Rule& rule) {
  if (!rule.pattern != !rule.check_match || (rule.pattern && (rule.check_node || *rule.pattern == '\0'))) {
    throw std::invalid_argument(format_text("rule `{}` needs `pattern` and `check_match` together, and no `check_node`",
                                            rule.id ? rule.id : ""));
  }
  const auto of_node = rule.check_node ? &run_check<Node, &Rule::check_node, OnnxlintNode> : nullptr;
  static std::deque<Rule> kept;
  std::deque<std::vector<const char*>> texts;
  std::vector<OnnxlintOption> options;
  for (const OptionSpec* option : rule.options) {
    const std::vector<const char*>& own = texts.emplace_back(c_strings(option->texts));
    options.push_back(
        {option->name, option->help, {option->type, option->integer, option->real, own.data(), own.size()}});
  }
  const OnnxlintRule declared{
      .id = rule.id,
      .category = rule.category,
      .severity = static_cast<std::int32_t>(rule.severity),
      .off_by_default = !rule.on_by_default,
      .reads_weights = rule.reads_weights,
      .summary = rule.manual.summary,
      .why = rule.manual.why,
      .remedy = rule.manual.remedy,
      .quiet = rule.manual.quiet,
      .example = rule.manual.example,
      .options = options.data(),
      .option_count = options.size(),
      .operators = rule.operators.data(),
      .operator_count = rule.operators.size(),
      .check_node = rule.check_match ? &run_check<Match, &Rule::check_match, OnnxlintNode> : of_node,
      .check_graph = rule.check_graph ? &run_check<Graph, &Rule::check_graph, OnnxlintGraph> : nullptr,
      .check_model = rule.check_model ? &run_check<Model, &Rule::check_model, OnnxlintModel> : nullptr,
      .data = &kept.emplace_back(rule),
  };
  api->add_rule(current, &declared);
  if (rule.pattern) api->set_rule_pattern(current, raw(rule.pattern));
  if (rule.manual.fix) api->set_rule_fix(current, raw(rule.manual.fix));
}

}  // namespace detail
}  // namespace onnxlint::sdk
