#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {

std::int64_t length_of(const Call& call, std::string_view name) {
  const Attribute* attribute = call.given(name);
  if (!attribute) return 0;
  if (const Tensor* tensor = attribute->tensor()) return tensor->element_count().value_or(0);
  return std::ssize(attribute->list<std::int64_t>()) + std::ssize(attribute->list<float>()) +
         std::ssize(attribute->list<std::string_view>());
}

std::optional<std::int64_t> first_outside(const Call& call, std::size_t input, const Expr& count) {
  for (const std::int64_t index : call.integers(input).value_or(std::vector<std::int64_t>())) {
    if (index < 0 || is_at_most(count, index)) return index;
  }
  return std::nullopt;
}

void raise(const Call& call, Fault fault, Runtime runtime) {
  if (runtime != Runtime::tolerates) throw std::move(fault);
  call.report(std::move(fault).tolerated());
}

void check_length(const Call& call, std::string_view name, const Expr& expected, std::string_view why,
                  Runtime runtime) {
  const std::int64_t length = length_of(call, name);
  if (!expected.number() || expected.is(length)) return;
  raise(call,
        call.fault(FaultKind::attribute, "{} of {} has {}, but must have {}", quote(name), call.node(),
                   count_of(length, "entry", "entries"), expected)
            .help("give it {}", why),
        runtime == Runtime::refuses_fewer && length > expected.number() ? Runtime::tolerates : runtime);
}

void check_choice(const Call& call, std::string_view name, std::initializer_list<std::string_view> allowed) {
  check_leniently(call, [&] { call.require_one_of(name, allowed); });
}

void check_range(const Call& call, std::string_view name, std::int64_t least, std::int64_t most, Runtime runtime) {
  const std::int64_t value = call.integer(name, least);
  if (value >= least && value <= most) return;
  raise(call,
        call.fault(FaultKind::attribute, "attribute {} of {} is {}, which is out of range", quote(name), call.node(),
                   value)
            .help("set it to a number from {} to {}", least, most),
        runtime);
}

void check_not_empty(const Call& call, std::string_view name, Runtime runtime) {
  if (length_of(call, name) > 0) return;
  raise(call,
        call.fault(FaultKind::attribute, "{} has no entries in {}", call.node(), quote(name))
            .help("fill it in, or convert the model again"),
        runtime);
}

std::string_view choose_attribute(const Call& call, std::initializer_list<std::string_view> names,
                                  Runtime with_several) {
  std::vector<std::string_view> filled;
  std::ranges::copy_if(names, std::back_inserter(filled), [&](auto name) { return length_of(call, name) > 0; });
  if (filled.size() > 1) {
    raise(call,
          call.fault(FaultKind::attribute, "{} has both {} and {}", call.node(), quote(filled[0]), quote(filled[1]))
              .help("keep the one that is meant"),
          with_several);
  }
  if (!filled.empty()) return filled.front();
  std::vector<std::string> shown;
  for (const std::string_view name : names) {
    if (call.schema()->attribute(name)) shown.push_back(quote(name));
  }
  throw call.fault(FaultKind::attribute, "{} has no entries in {}", call.node(), listed(shown, "or"))
      .help("fill in the one that suits the type of the data");
}

}  // namespace onnxlint
