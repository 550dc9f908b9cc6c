#include "plugins/native/native_plugin.h"

#include <cstdio>
#include <deque>

#include "linter/run/check_files.h"
#include "linter/run/unchecked.h"
#include "linter/text/printable.h"
#include "linter/text/user_error.h"
#include "plugins/hosted_rule.h"
#include "plugins/native/callback.h"
#include "plugins/native/library.h"
#include "reporters/formats.h"

namespace onnxlint::plugins {
namespace {

using namespace native;

OptionValue default_of(const OfferedOption& option) {
  if (option.type == ONNXLINT_OPTION_BOOLEAN) return option.integer != 0;
  if (option.type == ONNXLINT_OPTION_INTEGER) return option.integer;
  if (option.type == ONNXLINT_OPTION_REAL) return option.real;
  if (option.type == ONNXLINT_OPTION_STRING && option.texts.size() == 1) return option.texts.front();
  if (option.type == ONNXLINT_OPTION_STRINGS) return option.texts;
  throw UserError(fmt::format("option {} has no valid default", quote(option.name)));
}

RuleDescription description_of(const OfferedRule& offered) try {
  const OnnxlintRule& raw = offered.raw;
  RuleDescription description = offered.description;
  if (description.summary.empty()) throw UserError("it has no summary");
  if (!raw.check_node && !raw.check_graph && !raw.check_model) throw UserError("it has no check");
  if (!offered.category.empty()) description.category = parse_plugin_category(offered.category);
  description.severity = severity_from(raw.severity);
  description.on_by_default = !raw.off_by_default;
  description.reads_weights = raw.reads_weights;
  std::ranges::for_each(description.operators, normalise_operator);
  for (const OfferedOption& option : offered.options) {
    description.options.push_back({option.name, default_of(option), option.help});
  }
  return description;
} catch (const std::runtime_error& error) {
  throw UserError(fmt::format("rule {}: {}", quote(offered.description.id), error.what()));
}

class NativeRule : public HostedRule {
 public:
  NativeRule(Library& library, std::size_t index)
      : HostedRule(description_of(library.offer.rules[index]), library.name), library_(library), index_(index) {
    const OnnxlintRule& raw = library.offer.rules[index].raw;
    if (raw.check_node) check_node = check<&OnnxlintRule::check_node>;
    if (raw.check_graph) check_graph = check<&OnnxlintRule::check_graph>;
    if (raw.check_model) check_model = check<&OnnxlintRule::check_model>;
  }

 private:
  template <auto Callback, class Part>
  static void check(const Part& part, Context& context) {
    const auto& self = static_cast<const NativeRule&>(context.rule());
    std::optional<Match> match;
    if constexpr (std::is_same_v<Part, Node>) {
      if (self.pattern) match = self.pattern->match(part, context.analyses());
      if (self.pattern && !match) return;
    }
    const OnnxlintRule& raw = self.library_.opened().rules[self.index_].raw;
    OnnxlintContext callback{.rule = &context, .match = match ? &*match : nullptr};
    call_plugin(callback, [&] { (raw.*Callback)(&callback, handle_of(&part), raw.data); });
  }

  Library& library_;
  std::size_t index_;
};

// A `reporters::Run` that owns its parts, and who is to write it up.
struct ReportRequest {
  Library library;
  std::size_t reporter = 0;
  std::vector<FileReport> files;
  std::vector<std::string> failures;
  bool colour = false;
  bool fold = true;
  std::optional<std::size_t> unchanged;
  bool is_audit = false;
  std::string config;
};

std::string write_report(const ReportRequest& request, const Task& task) {
  const reporters::Run run{request.files, task.run.catalogue.rules, request.failures, request.colour,
                           request.fold,  request.unchanged,        request.is_audit, request.config};
  Library library = request.library;
  const OnnxlintReporter& raw = library.opened().reporters[request.reporter].raw;
  OnnxlintContext callback{.run = &run};
  call_plugin(callback, [&] { raw.render(&callback, raw.data); });
  return std::move(callback.written);
}

std::string read_offer(const std::string& path, const Task& /*task*/) { return packing::pack(open_library(path)); }

// A worker's last words would cut the cause of a failure short.
struct Answer {
  bool has_worked = false;
  std::string text;  // The result or the cause.
};

template <class Request, auto Work>
Answer attempt(const Request& request, const Task& task) try {
  return {true, Work(request, task)};
} catch (const std::exception& error) {
  return {false, error.what()};
}

constexpr Job<std::string, Answer> offer_job("native offer", attempt<std::string, read_offer>);
constexpr Job<ReportRequest, Answer> report_job("native report", attempt<ReportRequest, write_report>);

template <class Request>
std::string isolated(const Job<Request, Answer>& job, const Request& request, const Limits& limits,
                     const RunSetup& run) {
  auto outcome = std::move(job.run(std::array{Job<Request, Answer>::order(request, limits)}, run).front());
  if (const auto* death = std::get_if<Death>(&outcome)) {
    throw UserError(death->exception.empty() ? "it " + what_happened(*death, limits) : death->exception);
  }
  auto& [has_worked, text] = std::get<Answer>(outcome);
  if (!has_worked) throw UserError(text);
  return std::move(text);
}

class NativePlugin : public Plugin {
 public:
  NativePlugin(Library library, const Limits& limits, const RunSetup& setup)
      : library_(std::move(library)), limits_(limits), setup_(setup) {
    name = library_.name;
    const Offer& offer = library_.offer;
    if (offer.rules.empty() && offer.domains.empty() && offer.reporters.empty()) {
      throw UserError("it registers no rule, domain or reporter");
    }
    for (std::size_t index = 0; index < offer.rules.size(); ++index) {
      rules.push_back(&own_rules_.emplace_back(library_, index));
      check_plugin_rule(*rules.back());
    }
    for (std::size_t index = 0; index < offer.reporters.size(); ++index) {
      const OfferedReporter& reporter = offer.reporters[index];
      check_vendor_name("format", reporter.name);
      if (!reporter.raw.render) throw UserError(fmt::format("format {} has no `render`", quote(reporter.name)));
      reporters.push_back({.name = reporter.name,
                           .summary = summaries_.emplace_back(printable(reporter.summary)),
                           .render = [this, index](const reporters::Run& run) { return render(index, run); }});
    }
    declare_domains(library_, declared);
  }

 private:
  [[nodiscard]] std::string render(std::size_t index, const reporters::Run& run) const try {
    const ReportRequest request{{name, library_.path, library_.offer},
                                index,
                                {run.files.begin(), run.files.end()},
                                {run.failures.begin(), run.failures.end()},
                                run.colour,
                                run.fold,
                                run.unchanged,
                                run.is_audit,
                                std::string(run.config)};
    return isolated(report_job, request, limits_, setup_);
  } catch (const UserError& error) {
    try_write(standard_error, reporters::render_concise(run));  // This may have been the only report.
    throw UserError(fmt::format("plugin {} could not write the {} report: {}", quote(name),
                                quote(reporters[index].name), error.what()));
  }

  Library library_;
  Limits limits_;
  const RunSetup& setup_;
  std::deque<NativeRule> own_rules_;
  std::deque<std::string> summaries_;
};

}  // namespace

const JobKind& native_offer_job = offer_job;
const JobKind& native_report_job = report_job;

std::string ask_native_plugin(const std::string& path, const Limits& limits, const RunSetup& run) {
  return isolated(offer_job, path, limits, run);
}

std::unique_ptr<Plugin> load_native_plugin(const std::string& name, const std::string& path, std::string_view offer,
                                           const Limits& limits, const RunSetup& run) {
  return std::make_unique<NativePlugin>(Library{name, path, packing::unpack<Offer>(offer)}, limits, run);
}

}  // namespace onnxlint::plugins
