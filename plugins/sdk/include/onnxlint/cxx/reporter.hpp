#pragma once

// A format of one's own. All text of a run is UTF-8, on one line, without control characters.

#include <deque>
#include <onnxlint/cxx/host.hpp>
#include <onnxlint/cxx/severity.hpp>

namespace onnxlint::sdk {

/// A text that does not apply is empty.
class Finding : public detail::Handle<OnnxlintFinding> {
 public:
  using Handle::Handle;

  [[nodiscard]] Severity severity() const { return Severity{detail::api->finding_severity(raw())}; }
  [[nodiscard]] std::string_view rule() const { return text(ONNXLINT_FINDING_RULE); }
  [[nodiscard]] std::string_view category() const { return text(ONNXLINT_FINDING_CATEGORY); }
  [[nodiscard]] std::string_view message() const { return text(ONNXLINT_FINDING_MESSAGE); }
  [[nodiscard]] std::string_view help() const { return text(ONNXLINT_FINDING_HELP); }
  [[nodiscard]] std::string_view graph() const { return text(ONNXLINT_FINDING_GRAPH); }
  [[nodiscard]] std::string_view node() const { return text(ONNXLINT_FINDING_NODE); }
  [[nodiscard]] std::string_view op_type() const { return text(ONNXLINT_FINDING_OP_TYPE); }
  [[nodiscard]] std::string_view value() const { return text(ONNXLINT_FINDING_VALUE); }
  [[nodiscard]] std::string_view subject() const { return text(ONNXLINT_FINDING_SUBJECT); }
  [[nodiscard]] std::string_view excerpt() const { return text(ONNXLINT_FINDING_EXCERPT); }
  [[nodiscard]] std::string_view fingerprint() const { return text(ONNXLINT_FINDING_FINGERPRINT); }
  [[nodiscard]] std::vector<std::string_view> notes() const {
    return detail::first<std::string_view>(detail::api->finding_note_count(raw()), [&](std::size_t index) {
      return detail::view(detail::api->finding_note(raw(), index));
    });
  }

 private:
  [[nodiscard]] std::string_view text(int field) const { return detail::view(detail::api->finding_text(raw(), field)); }
};

class File : public detail::Handle<OnnxlintFile> {
 public:
  using Handle::Handle;

  [[nodiscard]] std::string_view path() const { return detail::view(detail::api->file_path(detail::current, raw())); }
  /// False if the analysis did not finish, or left something unchecked that the user had not turned off.
  [[nodiscard]] bool is_complete() const { return detail::api->file_is_complete(raw()); }
  [[nodiscard]] std::vector<Finding> findings() const {
    return detail::until_null<Finding>([&](std::size_t index) { return detail::api->file_finding(raw(), index); });
  }
};

/// A finished run.
class Run {
 public:
  explicit Run(OnnxlintContext* context) : raw_(context) {}

  [[nodiscard]] std::vector<File> files() const {
    return detail::until_null<File>([&](std::size_t index) { return detail::api->run_file(raw_, index); });
  }
  /// Why paths could not be checked, or plugins not loaded.
  [[nodiscard]] std::vector<std::string_view> failures() const {
    std::vector<std::string_view> reasons;
    for (OnnxlintText reason{}; (reason = detail::api->run_failure(raw_, reasons.size())).size != 0;) {
      reasons.push_back(detail::view(reason));
    }
    return reasons;
  }
  /// The whole report of `--format json`.
  [[nodiscard]] std::string_view json() const { return detail::view(detail::api->run_json(raw_)); }

 private:
  OnnxlintContext* raw_;
};

struct Reporter {
  const char* name = nullptr;  ///< `vendor/name`, for `--format` and `--report`.
  const char* summary = nullptr;
  std::string (*render)(const Run&) = nullptr;
};

namespace detail {

inline void run_reporter(OnnxlintContext* context, void* reporter) noexcept {
  enter(context, [&] { api->write(context, raw(static_cast<const Reporter*>(reporter)->render(Run(context)))); });
}

inline void declare(const Reporter& reporter) {
  static std::deque<Reporter> kept;
  const OnnxlintReporter declared{reporter.name, reporter.summary, reporter.render ? &run_reporter : nullptr,
                                  &kept.emplace_back(reporter)};
  api->add_reporter(current, &declared);
}

}  // namespace detail
}  // namespace onnxlint::sdk
