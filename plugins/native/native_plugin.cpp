#include "plugins/native/native_plugin.h"

#include <cstdio>
#include <deque>

#include "linter/text/printable.h"
#include "linter/text/user_error.h"
#include "plugins/hosted_rule.h"
#include "plugins/native/callback.h"
#include "plugins/native/domains.h"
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
  if (offered.summary.empty()) throw UserError("it has no summary");
  if (!raw.check_node && !raw.check_graph && !raw.check_model) throw UserError("it has no check");
  RuleDescription description{
      .id = offered.id,
      .category = offered.category.empty() ? Category::custom : parse_plugin_category(offered.category),
      .severity = severity_from(raw.severity),
      .on_by_default = !raw.off_by_default,
      .reads_weights = raw.reads_weights,
      .summary = offered.summary,
      .why = offered.why,
      .remedy = offered.remedy,
      .quiet = offered.quiet,
      .example = offered.example,
      .operators = offered.operators};
  std::ranges::for_each(description.operators, normalise_operator);
  for (const OfferedOption& option : offered.options) {
    description.options.push_back({option.name, default_of(option), option.help});
  }
  return description;
} catch (const std::runtime_error& error) {
  throw UserError(fmt::format("rule {}: {}", quote(offered.id), error.what()));
}

class NativeRule : public HostedRule {
 public:
  NativeRule(Library& library, std::size_t index)
      : HostedRule(description_of(library.offer().rules[index]), library.name()), library_(library), index_(index) {
    const OnnxlintRule& raw = library.offer().rules[index].raw;
    if (raw.check_node) check_node = check<&OnnxlintRule::check_node>;
    if (raw.check_graph) check_graph = check<&OnnxlintRule::check_graph>;
    if (raw.check_model) check_model = check<&OnnxlintRule::check_model>;
  }

 private:
  template <auto Callback, class Part>
  static void check(const Part& part, Context& context) {
    const auto& self = static_cast<const NativeRule&>(context.rule());
    const OnnxlintRule& raw = self.library_.opened().rules[self.index_].raw;
    OnnxlintContext callback{.rule = &context};
    call_plugin(callback, [&] { (raw.*Callback)(&callback, handle_of(&part), raw.data); });
  }

  Library& library_;
  std::size_t index_;
};

std::string render(Library& library, std::size_t index, const reporters::Run& run) {
  try {
    return library.isolated([&] {
      const OnnxlintReporter& raw = library.opened().reporters[index].raw;
      OnnxlintContext callback{.run = &run};
      call_plugin(callback, [&] { raw.render(&callback, raw.data); });
      return std::move(callback.written);
    });
  } catch (const UserError& error) {
    std::fputs(reporters::render_concise(run).c_str(), stderr);  // This may have been the only report.
    throw UserError(fmt::format("plugin {} could not write the {} report: {}", quote(library.name()),
                                quote(library.offer().reporters[index].name), error.what()));
  }
}

class NativePlugin : public Plugin {
 public:
  explicit NativePlugin(const std::shared_ptr<Library>& library) : library_(library) {
    name = library->name();
    const Offer& offer = library->offer();
    if (offer.rules.empty() && offer.domains.empty() && offer.reporters.empty()) {
      throw UserError("it registers no rule, domain or reporter");
    }
    for (std::size_t index = 0; index < offer.rules.size(); ++index) {
      rules.push_back(&own_rules_.emplace_back(*library, index));
      check_plugin_rule(*rules.back());
    }
    for (std::size_t index = 0; index < offer.reporters.size(); ++index) {
      const OfferedReporter& reporter = offer.reporters[index];
      check_vendor_name("format", reporter.name);
      if (!reporter.raw.render) throw UserError(fmt::format("format {} has no `render`", quote(reporter.name)));
      reporters.push_back(
          {.name = reporter.name,
           .summary = summaries_.emplace_back(printable(reporter.summary)),
           .render = [library, index](const reporters::Run& run) { return render(*library, index, run); }});
    }
    // Last, so that a plugin that is refused leaves nothing behind.
    for (CustomDomain& domain : domains_of(library)) add_custom_domain(std::move(domain));
  }

 private:
  std::shared_ptr<Library> library_;
  std::deque<NativeRule> own_rules_;
  std::deque<std::string> summaries_;
};

}  // namespace

std::unique_ptr<Plugin> load_native_plugin(const std::string& name, const std::string& path, const Limits& limits) {
  return std::make_unique<NativePlugin>(std::make_shared<Library>(name, path, limits));
}

}  // namespace onnxlint::plugins
