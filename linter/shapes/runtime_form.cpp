#include "linter/shapes/runtime_form.h"

#include <limits>

#include "linter/shapes/signature.h"

namespace onnxlint {

std::optional<Fault> check_runtime_import(const Model& model) {
  constexpr std::string_view domain = "com.microsoft";
  const std::int64_t version = imported_version(model.opsets, domain).value_or(1);
  const auto is_called = [&](const Operator* op) {
    return op->domain == domain && op->opset == version && !op->function && find_runtime_operator(domain, op->type);
  };
  if (version == 1 || std::ranges::none_of(model.operators, is_called)) return std::nullopt;
  const auto is_decisive = [&](const OpsetImport& each) { return each.domain == domain && each.version == version; };
  return Fault(
             FaultKind::opset, *std::ranges::find_if(model.opsets, is_decisive),
             fmt::format("the model imports {} at opset {}, but that domain has only opset 1", quote(domain), version))
      .help("import it at opset 1, whichever opset the standard operators have");
}

std::vector<Fault> refusals(const RuntimeOperator& form, const Node& node, std::span<const Attribute> attributes,
                            const InputFacts& inputs) {
  std::vector<Fault> faults = check_signature(node, attributes, schema_of(form));
  std::erase_if(faults, [](const Fault& fault) { return !fault.is_certain; });
  if (std::optional<Fault> fault = check_input_types(node, schema_of(form), inputs))
    faults.push_back(std::move(*fault));
  return faults;
}

const Schema& nearest_runtime_schema(const Call& call) {
  const InputFacts inputs = [&](std::size_t index) -> const Facts& { return call.in(index); };
  const std::vector<const RuntimeOperator*> forms = runtime_forms(*call.node().op);
  const RuntimeOperator* nearest = forms.front();
  std::size_t fewest = std::numeric_limits<std::size_t>::max();
  for (const RuntimeOperator* form : forms) {
    const std::size_t count = refusals(*form, call.node(), call.attributes(), inputs).size();
    if (count < fewest) nearest = form;
    fewest = std::min(fewest, count);
    if (fewest == 0) break;
  }
  return schema_of(*nearest);
}

}  // namespace onnxlint
