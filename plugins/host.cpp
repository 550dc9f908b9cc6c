#include "plugins/host.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/config/find_config.h"
#include "linter/model/wording.h"
#include "linter/platform/abilities.h"
#include "linter/platform/path.h"
#include "linter/text/spelling.h"
#include "linter/text/user_error.h"
#include "plugins/hosted_rule.h"
#include "plugins/native/native_plugin.h"
#include "plugins/process/process_plugin.h"
#include "plugins/toml/custom_rules.h"

namespace onnxlint::plugins {
namespace {

using Kind = Reference::Kind;

Kind kind_of(const fs::path& name) {
  const std::string extension = lower_case(name.extension().native());
  if (extension == ".toml") return Kind::toml;
  if (extension == ".py") return Kind::python_file;
  if (extension == ".so" || extension == ".dylib" || extension == ".dll" ||
      name.filename().native().find(".so.") != std::string::npos) {
    return Kind::native;
  }
  return name.has_parent_path() ? Kind::program : Kind::python_package;
}

// The same however the path is spelt.
std::string identity_of(const Reference& reference) {
  std::error_code ignored;
  const fs::path resolved = reference.kind == Kind::python_package ? "" : fs::canonical(reference.location, ignored);
  return resolved.empty() ? reference.location : resolved.native();
}

std::string ask_for_offer(const Reference& reference, const Limits& limits, const RunSetup& run) {
  if (!can_run_other_code && reference.is_code()) {
    throw UserError(
        "the npm package cannot run plugins that are code; install the native program, or use custom rules");
  }
  if (reference.kind != Kind::python_package) {
    std::error_code error;
    const bool is_file = fs::is_regular_file(fs::status(reference.location, error));
    if (!is_file) throw UserError(error ? error.message() : "it is not a file");
  }
  if (reference.kind == Kind::toml) return {};
  if (reference.kind == Kind::native) return ask_native_plugin(reference.location, limits, run);
  if (reference.kind == Kind::program) return ask_process_plugin({.command = {{reference.location}}}, limits);
  return ask_process_plugin(python_launch(reference.location), limits);
}

}  // namespace

Reference::Reference(const std::string& given, const std::string& folder)
    : name(given),
      kind(kind_of(given)),
      location(kind == Kind::python_package
                   ? given
                   : fs::absolute(folder == "." ? fs::path(given) : folder / fs::path(given)).native()) {}

bool Host::has_tried(const Reference& reference) const {
  return std::ranges::count(tried_, identity_of(reference)) > 0;
}

const Introduction& Host::introduce(const Reference& reference) {
  std::vector<Introduction>& known = learnt_.introductions;
  const auto found = std::ranges::find(known, reference.location, &Introduction::location);
  if (found != known.end()) return *found;
  Introduction& introduction = known.emplace_back(Introduction{reference.location});
  try {
    introduction.offer = ask_for_offer(reference, limits_, run_);
  } catch (const UserError& error) {
    introduction.failure = error.what();
  }
  return introduction;
}

std::unique_ptr<Plugin> Host::open(const Reference& reference) {
  const auto& [location, offer, failure] = introduce(reference);
  if (failure) throw UserError(*failure);
  if (reference.kind == Kind::toml) return load_toml_plugin(config_from_file(fs::proximate(location), learnt_.files));
  if (reference.kind == Kind::native) return load_native_plugin(reference.name, location, offer, limits_, run_);
  return load_process_plugin(reference.name, offer);
}

void Host::load(const Reference& reference) {
  if (has_tried(reference)) return;
  tried_.push_back(identity_of(reference));
  try {
    add(open(reference));
  } catch (const UserError& error) {
    registry_.failures.push_back(fmt::format("cannot load plugin {}: {}", quote(reference.name), error.what()));
  }
}

void Host::add(std::unique_ptr<Plugin> plugin) {
  for (const CustomDomain& domain : plugin->domains) {
    if (const CustomDomain* const taken = run_.domains.find(domain.name)) {
      throw UserError(
          fmt::format("domain {} is already declared by plugin {}", quote(domain.name), quote(taken->plugin)));
    }
  }
  std::vector<const Rule*> rules = registry_.rules;
  for (const Rule* rule : plugin->rules) {
    check_plugin_rule(*rule);
    if (const auto rival = std::ranges::find(rules, rule->id, &Rule::id); rival != rules.end()) {
      const bool is_own = std::ranges::count(plugin->rules, *rival) > 0;
      throw UserError(is_own ? fmt::format("it has two rules called {}", quote(rule->id))
                             : fmt::format("{} has a rule {} already", quote((*rival)->plugin), quote(rule->id)));
    }
    rules.push_back(rule);
  }
  std::vector<reporters::Reporter> formats = registry_.reporters;
  for (const reporters::Reporter& format : plugin->reporters) {
    check_vendor_name("format", format.name);
    if (std::ranges::count(formats, format.name, &reporters::Reporter::name) > 0) {
      throw UserError(fmt::format("there is a format {} already", quote(format.name)));
    }
    formats.push_back(format);
  }
  registry_.rules = std::move(rules);
  registry_.reporters = std::move(formats);
  for (const CustomDomain& domain : plugin->domains) run_.domains.add(domain);
  registry_.plugins.push_back(std::move(plugin));
}

}  // namespace onnxlint::plugins
