#pragma once

// The header that a rule includes.

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <string>

#include "linter/engine/rule.h"
#include "linter/engine/settings.h"
#include "linter/model/wording.h"
#include "linter/origin/exporter.h"
#include "linter/structure/analyses.h"
#include "linter/structure/site.h"

namespace onnxlint {

/// A finding that has been reported, to which more can be added.
class Report {
 public:
  Report(Finding& finding, bool severity_is_configured, const Settings& settings, Analyses& analyses, const Site& site)
      : finding_(finding), configured_(severity_is_configured), settings_(settings), analyses_(analyses), site_(site) {}

  /// Evidence: what was seen, with the numbers.
  template <class... Args>
  Report& note(fmt::format_string<const Args&...> text, const Args&... args) {
    finding_.notes.push_back(fmt::vformat(text.get(), fmt::make_format_args(args...)));
    return *this;
  }

  /// What to do, in terms of the export script where possible.
  template <class... Args>
  Report& help(fmt::format_string<const Args&...> text, const Args&... args) {
    finding_.help = fmt::vformat(text.get(), fmt::make_format_args(args...));
    return *this;
  }

  /// The help, in the terms of the framework that the model was exported from.
  Report& advise(const Advice& advice) { return help("{}", analyses_.get<Exporter>().choose(advice)); }

  /// For a rule whose level the evidence decides. A level that the user configured stands.
  Report& lower_to(Severity level) {
    if (!configured_) finding_.severity = std::min(finding_.severity, level);
    return *this;
  }

  /// Names what the finding is about, for `[[allow]]` and the fingerprint. By default that is the node or value.
  Report& subject(std::string_view name) {
    if (name != finding_.subject) finding_.ordinal = {};
    finding_.subject = name;
    return *this;
  }

  /// A baseline accepts a finding only while its message and notes say no more than they did. If they leave out
  /// something that makes the fault another or a worse one, or hold whole numbers that training changes, state here,
  /// in one call or several, what to compare instead. `linter/finding/statement.h` says how it is read.
  template <class... Args>
  Report& gist(fmt::format_string<const Args&...> text, const Args&... args) {
    finding_.gist.push_back(fmt::vformat(text.get(), fmt::make_format_args(args...)));
    return *this;
  }

  /// Marks the path that the finding is about, in the order of the data, for the reports that draw.
  Report& trail(std::span<const Node* const> nodes);

  /// Offers a fix that keeps the interface and every output bit. `edit` is called only when fixing, and at once.
  Report& fix(std::string title, const std::function<void(Edits&)>& edit);
  /// Offers one that does not. The title says what changes.
  Report& unsafe_fix(std::string title, const std::function<void(Edits&)>& edit);

 private:
  Finding& finding_;
  bool configured_;
  const Settings& settings_;
  Analyses& analyses_;
  Site site_;
};

/// One rule's view of one model: analyses, options, and the way to report.
class Context {
 public:
  Context(Analyses& analyses, const Settings& settings, const RuleSettings& own, std::deque<Finding>& findings)
      : analyses_(analyses), settings_(settings), own_(own), findings_(findings) {}

  [[nodiscard]] const Rule& rule() const { return *own_.rule; }
  [[nodiscard]] const Model& model() const { return analyses_.model(); }
  [[nodiscard]] Analyses& analyses() const { return analyses_; }
  [[nodiscard]] const Contract& contract() const { return settings_.contract; }
  [[nodiscard]] const Settings& settings() const { return settings_; }

  /// An analysis, computed on first use and shared by all rules: `context.get<Liveness>()`.
  template <class Analysis>
  const Analysis& get() {
    return analyses_.get<Analysis>();
  }

  /// The wording for the framework that the model was exported from.
  std::string_view choose(const Advice& advice) { return get<Exporter>().choose(advice); }

  template <class T>
  [[nodiscard]] const T& option(const Option<T>& option) const {
    const auto configured = own_.options.find(&option);
    return std::get<T>(configured == own_.options.end() ? option.default_value : configured->second);
  }

  /// Reports a finding. The message makes sense alone, has no closing stop, and names things in backticks.
  template <class... Args>
  Report report(const Site& site, fmt::format_string<const Args&...> message, const Args&... args) {
    return add(site, fmt::vformat(message.get(), fmt::make_format_args(args...)));
  }

 private:
  Report add(const Site& site, std::string message);

  Analyses& analyses_;
  const Settings& settings_;
  const RuleSettings& own_;
  std::deque<Finding>& findings_;
  std::uint32_t pictures_drawn_ = 0;
};

}  // namespace onnxlint
