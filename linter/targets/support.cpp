#include "linter/targets/support.h"

#include <algorithm>

#include "linter/model/wording.h"
#include "linter/ops/schema.h"
#include "linter/shapes/inference.h"
#include "linter/shapes/runtime_form.h"
#include "linter/structure/definitions.h"

namespace onnxlint::targets {
namespace {

// Calls `visit(const Value*, TypeMask)` for each value whose type the kernel limits.
template <class Visit>
void for_each_constraint(const Node& node, const Kernel& kernel, const Visit& visit) {
  visit(node.inputs.empty() ? node.output(0) : node.input(0), kernel.first_type);
  for (std::size_t i = 0; i < kernel.inputs.size(); ++i) visit(node.input(i), kernel.inputs[i]);
  for (std::size_t i = 0; i < kernel.outputs.size(); ++i) visit(node.output(i), kernel.outputs[i]);
}

}  // namespace

Status status_of(Effect effect) {
  if (effect == Effect::fallback) return Status::fallback;
  return effect == Effect::unknown ? Status::unknown : Status::unsupported;
}

const VersionLimit* broken_limit(const Target& target, std::optional<std::string_view> domain,
                                 std::optional<std::int64_t> version) {
  const Profile& profile = *target.profile;
  const VersionLimit* worst = target.fallback() ? broken_limit(*target.fallback(), domain, version) : nullptr;
  const auto gravity = [](const VersionLimit& limit) { return std::pair(limit.status, limit.remarks.doubt.empty()); };
  for (const VersionLimit& limit : profile.limits) {
    if (limit.domain != domain || !includes(limit.releases, target.release) || limit.range.has(version)) continue;
    if (!worst || gravity(limit) >= gravity(*worst)) worst = &limit;
  }
  return worst;
}

Support::Support(const Target& target, Analyses& analyses)
    : target_(target),
      analyses_(analyses),
      inference_(analyses.get<Inference>()),
      fallback_(target.fallback() ? std::make_unique<Support>(*target.fallback(), analyses) : nullptr) {}

const Support::Listing& Support::listing(const Operator& op) {
  const auto [found, is_new] = listings_.try_emplace(&op);
  Listing& listing = found->second;
  if (!is_new) return listing;
  const Profile& profile = *target_.profile;
  const std::string name = qualified_name(op);
  if (const auto listed = profile.operators.find(name); listed != profile.operators.end()) {
    for (const Kernel& kernel : listed->second) {
      if (includes(kernel.releases, target_.release)) listing.kernels.push_back(&kernel);
    }
  }
  const auto is_meant = [&](std::string_view listed) { return listed == name || listed == Restriction::every_node; };
  for (const Restriction& restriction : profile.restrictions) {
    if (includes(restriction.releases, target_.release) && restriction.opsets.has(op.opset) &&
        std::ranges::any_of(restriction.operators, is_meant)) {
      listing.restrictions.push_back(&restriction);
    }
  }
  return listing;
}

CauseKey Support::cause_key(const Node& node, const Answer& answer) const {
  // What sends a node of any operator to the fallback, as a free size does on an NPU, is one cause.
  const Restriction* restriction = answer.restriction;
  if (restriction && answer.is_handed_over && std::ranges::count(restriction->operators, Restriction::every_node) != 0)
    return {{}, {}, answer.cause, nullptr, restriction, 0};
  return {node.op->domain, node.op->type, answer.cause, answer.kernel, restriction, type_of(answer.value)};
}

TypeMask Support::type_of(const Value* value) const {
  const Facts& facts = inference_.of(value);
  return mask_of(facts.kind, facts.element);
}

const Value* Support::misfit(const Node& node, const Kernel& kernel, Retyping retyping) const {
  const Value* found = nullptr;
  for_each_constraint(node, kernel, [&](const Value* value, TypeMask allowed) {
    if (found || allowed == any_type) return;
    const TypeMask type = type_of(value);
    if (type != 0 && ((type == retyping.from ? retyping.to : type) & allowed) == 0) found = value;
  });
  return found;
}

TypeMask Support::types_for(const Node& node, const Value& value) {
  TypeMask types = 0;
  for (const Kernel* kernel : kernels(node)) {
    if (kernel->status > Status::fallback || !kernel->opsets.has(node.op->opset)) continue;
    TypeMask taken = any_type;
    for_each_constraint(node, *kernel, [&](const Value* at, TypeMask allowed) {
      if (at == &value) taken &= allowed;
    });
    types |= taken;
  }
  return types;
}

Answer Support::in_table(const Node& node, Retyping retyping) {
  const Profile& profile = *target_.profile;
  const std::vector<const Kernel*>& listed = kernels(node);
  if (listed.empty()) {
    const Status status = newest_opset(node.op->domain) ? profile.unlisted : profile.custom.value_or(profile.unlisted);
    return {.status = status, .cause = status == Status::supported ? Cause::none : Cause::unlisted, .target = &target_};
  }
  Answer best{.status = Status::unsupported, .cause = Cause::opset, .target = &target_, .kernel = listed.back()};
  for (const Kernel* kernel : listed) {
    if (!kernel->opsets.has(node.op->opset)) continue;
    Answer answer{.status = Status::unsupported, .cause = Cause::type, .target = &target_, .kernel = kernel};
    answer.value = misfit(node, *kernel, retyping);
    if (!answer.value) {
      const bool applies = !kernel->when || kernel->when->holds(&node, analyses_) != false;
      // A form that only might run explains less than the types that do.
      if (!applies && kernel->status == Status::unknown && best.cause == Cause::type) continue;
      if (applies && kernel->status == Status::supported) return {.target = &target_, .kernel = kernel};
      answer.cause = applies ? Cause::listed : Cause::form;
      if (applies) answer.status = kernel->status;
    }
    // Of several misfits, the value that no kernel takes explains the most.
    const bool explains_more = answer.cause > best.cause || (answer.value && best.value && answer.value != best.value &&
                                                             (types_for(node, *best.value) & type_of(best.value)) != 0);
    if (answer.status < best.status || (answer.status == best.status && explains_more)) best = answer;
  }
  return best;
}

Answer Support::own_answer(const Node& node) {
  Answer answer = in_table(node);
  for (const auto& [from, to] : target_.profile->casts) {
    if (answer.cause != Cause::type) break;
    const Retyping retyping{mask_of(from), mask_of(to)};
    const auto input =
        std::ranges::find(node.inputs, retyping.from, [&](const Value* value) { return type_of(value); });
    if (input != node.inputs.end() && in_table(node, retyping).runs()) {
      answer = {.status = Status::fallback, .cause = Cause::cast, .target = &target_, .value = *input};
    }
  }
  if (answer.status == Status::unsupported) return answer;
  for (const Restriction* restriction : listing(*node.op).restrictions) {
    const Status status = status_of(restriction->effect);
    if (status < answer.status) break;
    if (!restriction->when || restriction->when->holds(&node, analyses_) == true) {
      return {.status = status, .cause = Cause::restriction, .target = &target_, .restriction = restriction};
    }
  }
  return answer;
}

std::optional<Fault> Support::schema_refusal(const Node& node) const {
  const std::vector<RuntimeRelease>& releases = target_.profile->schemas;
  if (releases.empty() || !analyses_.get<Definitions>().of(node).runtime) return std::nullopt;
  // The calls of a function decide whether the node has such an attribute.
  if (std::ranges::any_of(node.attributes, [](const Attribute& each) { return !each.reference.empty(); })) {
    return std::nullopt;
  }
  const InputFacts inputs = [&](std::size_t index) -> const Facts& { return inference_.of(node.input(index)); };
  for (const RuntimeOperator* form : runtime_forms(*node.op)) {
    if (!form->is_in(releases[target_.release])) continue;
    std::vector<Fault> faults = refusals(*form, node, node.attributes, inputs);
    if (!faults.empty()) return std::move(faults.front());
  }
  return std::nullopt;
}

// A provider gets its nodes from the runtime that it falls back on, which has held them against its schemas by then.
Answer Support::of(const Node& node) {
  const Answer answer = kernel_answer(node);
  for (const Support* loader = this; loader && answer.status != Status::unsupported; loader = loader->fallback_.get()) {
    if (loader->schema_refusal(node)) {
      return {.status = Status::unsupported, .cause = Cause::schema, .target = &loader->target_};
    }
  }
  return answer;
}

Answer Support::kernel_answer(const Node& node) {
  Answer answer = own_answer(node);
  if (!fallback_) return answer;
  // A node that the target accepts and then gets wrong never reaches the fallback.
  const bool is_declined =
      answer.restriction ? answer.restriction->effect == Effect::fallback : answer.status == Status::unsupported;
  if (!is_declined) return answer;
  const Answer second = fallback_->of(node);
  if (!second.runs() || second.cause == Cause::listed) return second;
  answer.status = Status::fallback;
  answer.is_handed_over = true;
  return answer;
}

}  // namespace onnxlint::targets
