#pragma once

// The host's side of one call into a plugin, and what the functions of the table share.

#include <exception>
#include <forward_list>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "linter/engine/context.h"
#include "plugins/sdk/include/onnxlint/plugin.h"

namespace onnxlint {
class Call;
struct Facts;
struct GraphChange;
namespace reporters {
struct Run;
}
namespace plugins {
struct Match;
}
namespace plugins::native {
struct Offer;
}
}  // namespace onnxlint

/// One of the first four is set, and says what kind of callback this is.
struct OnnxlintContext {
  onnxlint::plugins::native::Offer* offer = nullptr;
  onnxlint::Context* rule = nullptr;
  onnxlint::Call* call = nullptr;
  const onnxlint::reporters::Run* run = nullptr;

  const onnxlint::plugins::Match* match = nullptr;  ///< In a rule that has a pattern.
  onnxlint::GraphChange* change = nullptr;          ///< While a rule states a fix.

  /// No exception may cross the plugin's code, so the first waits here until the callback has returned.
  std::exception_ptr pending;

  // What the plugin has been handed pointers to.
  std::forward_list<std::string> texts;
  std::forward_list<std::vector<const char*>> text_lists;
  std::forward_list<onnxlint::Report> reports;
  std::vector<std::int64_t> integers;
  std::vector<double> reals;

  std::string written;
};

namespace onnxlint::plugins::native {

// Each fills in its part of the table that plugins are given.
void add_offer_functions(OnnxlintApi& table);
void add_graph_functions(OnnxlintApi& table);
void add_analysis_functions(OnnxlintApi& table);
void add_rule_functions(OnnxlintApi& table);
void add_shape_functions(OnnxlintApi& table);
void add_reporter_functions(OnnxlintApi& table);
void add_fix_functions(OnnxlintApi& table);
void add_knowledge_functions(OnnxlintApi& table);

/// A library's statics are shared by the whole process, so plugins are called by one thread at a time.
std::unique_lock<std::recursive_mutex> plugins_turn();

/// Calls `enter()`, which runs a plugin's callback with `context`, and then throws what went wrong in there.
template <class Enter>
void call_plugin(OnnxlintContext& context, const Enter& enter) {
  try {
    const auto turn = plugins_turn();
    enter();
  } catch (const std::exception& error) {
    throw std::runtime_error(error.what());  // Its own type must not pass for one of ours.
  } catch (...) {
    throw std::runtime_error("it threw something that is not a `std::exception`");
  }
  if (context.pending) std::rethrow_exception(context.pending);
}

/// Makes a function of the table from a lambda that may throw. If it does, the plugin gets a zero.
template <class Body>
auto guarded(Body /*body*/) {
  return [](OnnxlintContext* context, auto... arguments) noexcept {
    try {
      return Body()(context, arguments...);
    } catch (...) {
      if (!context->pending) context->pending = std::current_exception();
      return decltype(Body()(context, arguments...))();
    }
  };
}

/// What the context holds for one kind of callback. Throws if this is another kind.
template <class T>
T& only_in(T* held, std::string_view kind) {
  if (!held) throw std::runtime_error(fmt::format("it called a function that is only for {}", kind));
  return *held;
}
inline Context& rule_of(const OnnxlintContext* context) { return only_in(context->rule, "rules"); }

inline std::string_view view(OnnxlintText text) { return text.data ? std::string_view(text.data, text.size) : ""; }
inline OnnxlintText lend(std::string_view text) { return {text.data(), text.size()}; }
inline OnnxlintText keep(OnnxlintContext* context, std::string text) {
  return lend(context->texts.emplace_front(std::move(text)));
}

inline std::string_view message_from(OnnxlintText text) {
  if (view(text).empty()) throw std::runtime_error("it reported something without a message");
  return view(text);
}

inline Severity severity_from(std::int32_t number) {
  if (number < ONNXLINT_NOTE || number > ONNXLINT_ERROR)
    throw std::runtime_error(fmt::format("{} is no severity", number));
  return static_cast<Severity>(number - ONNXLINT_NOTE);
}

// A handle is the address of what it stands for.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define ONNXLINT_HANDLE(Own, Handle)                                                            \
  inline const Own* from(const Handle* handle) { return reinterpret_cast<const Own*>(handle); } \
  inline const Handle* handle_of(const Own* own) { return reinterpret_cast<const Handle*>(own); }
// NOLINTEND(bugprone-macro-parentheses)
ONNXLINT_HANDLE(Model, OnnxlintModel)
ONNXLINT_HANDLE(Graph, OnnxlintGraph)
ONNXLINT_HANDLE(Node, OnnxlintNode)
ONNXLINT_HANDLE(Value, OnnxlintValue)
ONNXLINT_HANDLE(Attribute, OnnxlintAttribute)
ONNXLINT_HANDLE(Tensor, OnnxlintTensor)
ONNXLINT_HANDLE(Facts, OnnxlintFacts)
ONNXLINT_HANDLE(FileReport, OnnxlintFile)
ONNXLINT_HANDLE(Finding, OnnxlintFinding)
#undef ONNXLINT_HANDLE

/// What the handle stands for, or a blank one if it is null.
template <class Handle>
const auto& or_blank(const Handle* handle) {
  static const std::remove_pointer_t<decltype(from(handle))> blank{};
  return handle ? *from(handle) : blank;
}

/// The address of an item; null beyond the end.
template <class List>
auto address_at(const List& list, std::size_t index) {
  return index < list.size() ? &list[index] : nullptr;
}

/// An item; a zero beyond the end.
template <class List>
auto item_at(const List& list, std::size_t index) {
  return index < list.size() ? list[index] : typename List::value_type();
}

}  // namespace onnxlint::plugins::native
