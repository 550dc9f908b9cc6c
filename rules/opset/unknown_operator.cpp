#include "linter/ops/misspelt_operator.h"
#include "linter/targets/assessment.h"
#include "rules/opset/operator_report.h"

namespace onnxlint::rules::unknown_operator {
namespace {

std::string advice_for(const Node& node) {
  const std::string_view type = node.op->type;
  if (type == "ATen" || type == "PythonOp") {
    const Attribute* called = node.attribute("operator");
    return fmt::format("only PyTorch can run it: export without the ATen fallback, at an opset that supports {}",
                       called && called->string() ? quote(*called->string()) : "the operation");
  }
  if (const std::optional<std::string_view> domain = standard_domain_of(type)) {
    return fmt::format("set the node's domain to {}, and import that", quote(domain_name(*domain)));
  }
  if (find_runtime_operator("com.microsoft", type)) {
    return "if ONNX Runtime's operator is meant, set the node's domain to `com.microsoft`, and import that";
  }
  if (const auto nearest = nearest_name(type, operator_names(node.op->domain, node.op->custom)))
    return fmt::format("did you mean {}?", quote(*nearest));
  return "replace it with standard operators or, if it is your own, give it a domain of its own";
}

// Whether `unsupported-operator` reports the operator as an error, or a target's profile vouches for it.
bool is_settled_by_target(const Node& node, Context& context) {
  const Settings& settings = context.settings();
  const auto reports = [](const RuleSettings& on) { return on.rule->id == "unsupported-operator"; };
  return std::ranges::any_of(settings.targets, [&](const std::shared_ptr<const Target>& target) {
    if (target->profile->operators.contains(qualified_name(*node.op))) return true;
    const auto refuses = [&](const targets::Problem& problem) {
      return problem.blocks() && problem.is_certain && problem.site.node && problem.site.node->op == node.op;
    };
    return std::ranges::any_of(settings.rules, reports) &&
           std::ranges::any_of(context.get<targets::Assessments>().of(*target), refuses);
  });
}

void check_runtime_domains(Context& context) {
  for (const Definitions::Usage& usage : context.get<Definitions>().usages(Standing::custom)) {
    const Node& node = *usage.first;
    const std::optional<std::string> advice = runtime_slip_advice(*node.op);
    if (!advice || is_settled_by_target(node, context)) continue;
    const std::vector<RuntimeRelease> releases = runtime_releases();
    Report report = context.report(node, "{} calls an operator that ONNX Runtime does not have", node);
    report.note("no release from {} to {} has it, and each refuses the model", releases.front(), releases.back())
        .help("{}", *advice)
        .lower_to(Severity::warning);
    cover_usage(report, usage, context);
  }
}

void check(const Model& /*model*/, Context& context) {
  check_runtime_domains(context);
  for (const Definitions::Usage& usage : context.get<Definitions>().usages(Standing::unknown)) {
    const Node& node = *usage.first;
    Report report = node.op->type.empty() ? context.report(node, "node {} names no operator", quote(node.label()))
                                          : context.report(node, "{} calls an operator that no opset of {} has", node,
                                                           quote(domain_name(node.op->domain)));
    report.help("{}", node.op->type.empty() ? "set its `op_type`" : advice_for(node));
    cover_usage(report, usage, context);
  }
}

}  // namespace

extern const Rule rule{
    .id = "unknown-operator",
    .category = Category::opset,
    .severity = Severity::error,
    .manual =
        {
            .summary = "An operator that claims a domain of the standard or of ONNX Runtime, but is not in it.",
            .why =
                "Runtimes refuse the model. The usual causes are PyTorch's ATen fallback, a slip in the name, and a "
                "custom or `com.microsoft` operator that lost its domain. It is a warning for the few operators that "
                "ONNX Runtime adds to the default domain, such as `SimplifiedLayerNormalization`. It is a warning too "
                "for what looks like a slip for one of ONNX Runtime's own, such as `com.microsoft.GroupQueryAtention`, "
                "since a newer release or a library may have that name.",
            .remedy = "Express the operation with standard operators, or put the node in the domain that defines it.",
            .quiet = "Other operators outside the standard's domains, calls of the model's own functions, and anything "
                     "at an opset newer "
                     "than this build.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  y = ATen<operator = "hardswish">(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::unknown_operator
