// The functions of the table through which a rule offers a fix, and states it.

#include "linter/text/mapped.h"
#include "plugins/native/callback.h"
#include "plugins/native/offer.h"
#include "plugins/offered_fix.h"

namespace onnxlint::plugins::native {
namespace {

GraphChange& change_of(const OnnxlintContext* context) { return only_in(context->change, "fixes"); }

Operand operand_from(OnnxlintOperand operand) { return {from(operand.value), operand.value ? 0 : operand.added}; }

template <class Handle>
const auto& present(const Handle* handle) {
  if (!handle) throw FixRefused("it edits a node or value that is absent");
  return *from(handle);
}

NewAttribute new_attribute_from(const DeclaredAttribute& given) {
  using enum AttributeType;
  const auto kind = static_cast<AttributeType>(given.type);
  NewAttribute attribute{given.name, kind == integers || kind == reals || kind == strings};
  if (!given.has_default) return attribute;
  if (kind == integer || kind == integers) attribute.items = given.integers;
  if (kind == real || kind == reals) attribute.items = given.reals;
  if (kind == string || kind == strings) attribute.items = given.strings;
  return attribute;
}

Literal empty_literal(std::int32_t type, const std::int64_t* dims, std::size_t rank) {
  return {ElementType{type}, {dims, dims + rank}};
}

void add_edits(OnnxlintApi& table) {
  using Node = const OnnxlintNode*;
  table.edit_add_tensor = guarded([](OnnxlintContext* context, OnnxlintText name, std::int32_t type,
                                     const std::int64_t* dims, std::size_t rank, OnnxlintText bytes) {
    Literal tensor = empty_literal(type, dims, rank);
    tensor.raw_data = view(bytes);
    return change_of(context).add_tensor(std::string(view(name)), std::move(tensor)).added;
  });
  table.edit_add_reals =
      guarded([](OnnxlintContext* context, OnnxlintText name, std::int32_t type, const std::int64_t* dims,
                 std::size_t rank, const double* reals, std::size_t count) {
        Literal tensor = empty_literal(type, dims, rank);
        for (const double real : std::span(reals, count)) tensor.push(real);
        return change_of(context).add_tensor(std::string(view(name)), std::move(tensor)).added;
      });
  table.edit_add_node = guarded([](OnnxlintContext* context, OnnxlintText op, const OnnxlintOperand* inputs,
                                   std::size_t count, std::size_t outputs) {
    return change_of(context).add_node(view(op), mapped(std::span(inputs, count), operand_from), outputs).added;
  });
  table.edit_set_attribute = guarded([](OnnxlintContext* context, Node node, const OnnxlintAttributeSpec* given) {
    change_of(context).set_attribute(from(node), new_attribute_from(copy_attribute(*given)));
  });
  table.edit_set_tensor_attribute =
      guarded([](OnnxlintContext* context, Node node, OnnxlintText name, std::size_t added) {
        change_of(context).set_attribute(from(node), {std::string(view(name)), false, Operand{.added = added}});
      });
  table.edit_set_operator = guarded([](OnnxlintContext* context, Node node, OnnxlintText op) {
    change_of(context).set_operator(present(node), view(op));
  });
  table.edit_set_input = guarded([](OnnxlintContext* context, Node node, std::size_t index, OnnxlintOperand operand) {
    change_of(context).set_input(present(node), index, operand_from(operand));
  });
  table.edit_replace = guarded([](OnnxlintContext* context, const OnnxlintValue* old, OnnxlintOperand operand) {
    change_of(context).replace(present(old), operand_from(operand));
  });
  table.edit_remove = guarded([](OnnxlintContext* context, Node node) { change_of(context).remove(present(node)); });
}

}  // namespace

void add_fix_functions(OnnxlintApi& table) {
  table.report_fix = guarded([](OnnxlintContext* context, OnnxlintReport* report, OnnxlintText title, bool is_safe,
                                OnnxlintEditor write, void* data) {
    if (!report || !write) return;
    Context& rule = rule_of(context);
    offer_fix(rule, *reinterpret_cast<Report*>(report), std::string(view(title)), is_safe, [&](GraphChange& change) {
      // A failure in there is the fix's, and the rule goes on.
      const std::exception_ptr earlier = std::exchange(context->pending, nullptr);
      GraphChange* const outer = std::exchange(context->change, &change);
      write(context, data);
      context->change = outer;
      if (const std::exception_ptr failure = std::exchange(context->pending, earlier)) std::rethrow_exception(failure);
    });
  });
  add_edits(table);
}

}  // namespace onnxlint::plugins::native
