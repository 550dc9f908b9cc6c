#ifdef _WIN32
#define ONNXLINT_LINTER_API __declspec(dllexport)
#else
#define ONNXLINT_LINTER_API __attribute__((visibility("default")))
#endif
#include <onnxlint/linter.h>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>

#include "linter/library/linter.h"
#include "linter/text/mapped.h"
#include "linter/text/phrases.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

static_assert(static_cast<int>(Severity::note) == 0 && static_cast<int>(Severity::error) == 2);

// Without that call, each worker would run the host's own `main`, and start workers in turn.
std::atomic<bool> can_serve = false;

struct Request {
  LinterOptions options;
  std::string format = "json";
};

template <class Number>
Number limit_in(std::string_view text) {
  const std::optional<Number> number = number_in<Number>(text);
  if (number && std::isfinite(static_cast<double>(*number)) && !text.starts_with('-')) return *number;
  throw UserError(fmt::format("expected a number from 0 up, not {}", quote(text)));
}

struct OptionReader {
  std::string_view name;
  void (*read)(Request&, const std::string&);
};

constexpr auto option_readers = std::to_array<OptionReader>({
    {"config", [](Request& to, const std::string& path) { to.options.config_file = path; }},
    {"select", [](Request& to, const std::string& name) { to.options.select.push_back(name); }},
    {"ignore", [](Request& to, const std::string& name) { to.options.ignore.push_back(name); }},
    {"target", [](Request& to, const std::string& name) { to.options.targets.push_back(name); }},
    {"plugin", [](Request& to, const std::string& name) { to.options.plugins.push_back(name); }},
    {"fail-on", [](Request& to, const std::string& name) { to.options.fail_on = parse_fail_on(name); }},
    {"skip-weights", [](Request& to, const std::string&) { to.options.skip_weights = true; }},
    {"time-limit", [](Request& to, const std::string& text) { to.options.time_limit = limit_in<double>(text); }},
    {"memory-limit",
     [](Request& to, const std::string& text) { to.options.memory_limit = limit_in<std::uint64_t>(text); }},
    {"format", [](Request& to, const std::string& name) { to.format = name; }},
    {"in-process", [](Request& to, const std::string&) { to.options.workers.start = Workers::Start::none; }},
});

Request request_of(std::span<const onnxlint_linter_option> given) {
  Request request;
  LinterOptions& options = request.options;
  options.workers.start = Workers::Start::spawn;
  for (const auto& [name, value] : given) {
    const OptionReader& reader = find_named("option", name, option_readers, &OptionReader::name);
    try {
      reader.read(request, value ? value : "");
    } catch (const UserError& error) {
      throw UserError(fmt::format("{}: {}", name, error.what()));
    }
  }
  if (options.workers.start == Workers::Start::spawn && !can_serve) {
    throw UserError("call `serve_if_worker` first in `main`, or ask for `in_process` if you trust the models");
  }
  options.isolated = !options.config_file;
  options.workspace = "";  // A stranger's stack traces must not choose which of the host's files are read.
  options.draws = std::ranges::any_of(
      reporters::all(), [&](const reporters::Reporter& each) { return each.name == request.format && each.draws; });
  return request;
}

// Owns all that its base points to.
struct OwnedResult : onnxlint_linter_result {
  OwnedResult() : onnxlint_linter_result{} {}

  onnxlint_linter_texts keep(std::vector<const char*> texts) {
    const std::vector<const char*>& kept = lists.emplace_back(std::move(texts));
    return {kept.data(), kept.size()};
  }

  void show_file() {
    const auto c_text = [](const std::string& each) { return each.c_str(); };
    for (const Finding& each : file.findings) {
      const Location& at = each.location;
      pointers.push_back(&views.emplace_back(onnxlint_linter_finding{
          each.rule.c_str(), each.category.c_str(), static_cast<int>(each.severity), file.is_failed_by(each),
          each.message.c_str(), keep(mapped(each.notes, c_text)), each.help.c_str(), at.graph.c_str(), at.node.c_str(),
          at.value.c_str(), each.fingerprint.c_str()}));
    }
    findings = pointers.data();
    finding_count = pointers.size();
    not_checked = keep(mapped(file.skipped, [](const Omission& omission) { return omission.words.c_str(); }));
    complete = file.complete;
    passed = file.complete && std::ranges::none_of(views, &onnxlint_linter_finding::fails);
    text = words.c_str();
  }

  FileReport file;
  std::string words;  // The rendered report, or the error.
  std::deque<onnxlint_linter_finding> views;
  std::vector<const onnxlint_linter_finding*> pointers;
  std::deque<std::vector<const char*>> lists;
};

// No exception may reach the host, whose C++ library is another than ours.
template <class Work>
const onnxlint_linter_result* result_of(const Work& work) noexcept try {
  auto result = std::make_unique<OwnedResult>();
  try {
    work(*result);
  } catch (const std::exception& error) {
    result = std::make_unique<OwnedResult>();
    result->cancelled = dynamic_cast<const Cancelled*>(&error) != nullptr;
    result->words = printable(error.what());
    result->error = result->words.c_str();
  }
  return result.release();
} catch (...) {
  return nullptr;
}

}  // namespace
}  // namespace onnxlint

struct onnxlint_linter_stop {
  std::stop_source source;
};

struct onnxlint_linter {
  explicit onnxlint_linter(const onnxlint::Request& request) : linter(request.options) {
    using onnxlint::reporters::Reporter;
    // A check that lacks a plugin's rules must not pass a model.
    if (!linter.failures().empty()) throw onnxlint::UserError(linter.failures().front());
    linter.require_rules();
    reporter = &onnxlint::find_named("format", request.format, linter.reporters(), &Reporter::name);
    if (reporter->takes_inventory) {
      throw onnxlint::UserError(fmt::format("only the command line writes the format `{}`", reporter->name));
    }
  }

  template <class Lint>
  const onnxlint_linter_result* report(const onnxlint_linter_stop* stop, const Lint& lint) const {
    return onnxlint::result_of([&](onnxlint::OwnedResult& result) {
      const onnxlint::RunSetup& run = linter.setup();
      result.file = lint(onnxlint::Watch{.stop = stop ? stop->source.get_token() : std::stop_token()});
      result.words =
          reporter->render({.files = {&result.file, 1}, .rules = run.catalogue.rules, .config = run.config.file});
      result.show_file();
    });
  }

  onnxlint::Linter linter;
  const onnxlint::reporters::Reporter* reporter = nullptr;
};

void onnxlint_linter_serve_if_worker(int argc, char** argv) {
  if (argc > 1) onnxlint::Linter::serve_if_worker(std::vector<std::string>(argv + 1, argv + argc));
  onnxlint::can_serve = true;
}

const onnxlint_linter_result* onnxlint_linter_open(const onnxlint_linter_option* options, size_t count,
                                                   onnxlint_linter** linter) {
  *linter = nullptr;
  return onnxlint::result_of(
      [&](onnxlint::OwnedResult&) { *linter = new onnxlint_linter(onnxlint::request_of({options, count})); });
}

const onnxlint_linter_result* onnxlint_linter_lint(const onnxlint_linter* linter, const char* path,
                                                   const onnxlint_linter_stop* stop) {
  return linter->report(stop, [&](const onnxlint::Watch& watch) { return linter->linter.lint(path, watch); });
}

const onnxlint_linter_result* onnxlint_linter_lint_bytes(const onnxlint_linter* linter, const void* bytes, size_t size,
                                                         const char* name, const char* data_folder,
                                                         const onnxlint_linter_stop* stop) {
  return linter->report(stop, [&](const onnxlint::Watch& watch) {
    const auto folder = data_folder ? std::optional<std::string>(data_folder) : std::nullopt;
    return linter->linter.lint_bytes({static_cast<const char*>(bytes), size}, name, folder, watch);
  });
}

void onnxlint_linter_free_result(const onnxlint_linter_result* result) {
  delete static_cast<const onnxlint::OwnedResult*>(result);
}

void onnxlint_linter_close(onnxlint_linter* linter) { delete linter; }

onnxlint_linter_stop* onnxlint_linter_make_stop() try {
  return new onnxlint_linter_stop();
} catch (const std::bad_alloc&) {
  return nullptr;
}

void onnxlint_linter_request_stop(onnxlint_linter_stop* stop) { stop->source.request_stop(); }
void onnxlint_linter_free_stop(onnxlint_linter_stop* stop) { delete stop; }
