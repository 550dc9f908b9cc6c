#include "plugins/declared/shape_rule.h"

#include <algorithm>
#include <map>

#include "linter/shapes/call.h"
#include "linter/text/user_error.h"

namespace onnxlint::plugins {
namespace {

bool is_bare_name(const SizeTerm& term) { return term.kind == SizeTerm::Kind::name; }

void check_names(const SizeTerm& term, const DeclaredOperator& op, std::span<const std::string_view> known) {
  for (const SizeTerm& operand : term.operands) check_names(operand, op, known);
  if (term.name.empty()) return;
  find_named("size", term.name, known);
  const auto attribute = std::ranges::find(op.attributes, term.name, &DeclaredAttribute::name);
  const AttributeType wanted = is_bare_name(term) ? AttributeType::integer : AttributeType::integers;
  const bool is_input = std::ranges::count(op.inputs, term.name, &DeclaredParameter::name) > 0;
  if (attribute == op.attributes.end() ? is_bare_name(term) || is_input : attribute->type == static_cast<int>(wanted))
    return;
  throw UserError(fmt::format("{} is no {}", quote(term.name), is_bare_name(term) ? "integer" : "list of integers"));
}

// What the names stand for in one node.
class Bindings {
 public:
  explicit Bindings(Call& call) : call_(call) {}

  // Names are bound in a first round, so that a size may use one that comes later.
  void bind(std::size_t input, const StatedShape& stated) {
    const std::size_t count = stated.sizes.size();
    if (stated.rest) {
      call_.require_rank_at_least(input, count);
    } else {
      call_.require_rank(input, count);
    }
    const Shape shape = call_.shape(input);
    if (!shape) return;
    if (stated.rest && !rest_) {
      const Dims middle = shape->subspan(*stated.rest, shape->size() - count);
      rest_.emplace(middle.begin(), middle.end());
    }
    for (std::size_t index = 0; index < count; ++index) {
      const SizeTerm& term = stated.sizes[index];
      if (is_bare_name(term)) sizes_.try_emplace(term.name, (*shape)[axis_of(stated, index, shape->size())]);
    }
  }

  void require(std::size_t input, const StatedShape& stated) {
    if (!call_.shape(input)) return;
    const std::size_t rank = stated.sizes.size() + (stated.rest ? rest_->size() : 0);
    call_.require_rank(input, rank);
    for (std::size_t index = 0; stated.rest && index < rest_->size(); ++index) {
      const auto axis = static_cast<std::int64_t>(*stated.rest + index);
      (*rest_)[index] = call_.require_dim(input, axis, (*rest_)[index], "one of the axes `...`");
    }
    for (std::size_t index = 0; index < stated.sizes.size(); ++index) {
      const SizeTerm& term = stated.sizes[index];
      const auto axis = static_cast<std::int64_t>(axis_of(stated, index, rank));
      const Expr known = call_.require_dim(input, axis, size_of(term), "declared as " + quote(stated.texts[index]));
      if (is_bare_name(term)) sizes_[term.name] = known;
    }
  }

  void set(std::size_t output, const StatedShape& stated) {
    if (stated.rest && !rest_) return;
    std::vector<Expr> dims;
    dims.reserve(stated.sizes.size());
    for (const SizeTerm& term : stated.sizes) dims.push_back(size_of(term));
    if (stated.rest)
      dims.insert(dims.begin() + static_cast<std::ptrdiff_t>(*stated.rest), rest_->begin(), rest_->end());
    call_.set_shape(output, dims);
  }

 private:
  static std::size_t axis_of(const StatedShape& stated, std::size_t index, std::size_t rank) {
    return stated.rest && index >= *stated.rest ? rank - (stated.sizes.size() - index) : index;
  }

  template <class Items>
  static Expr item_of(const Items& items, std::int64_t position) {
    if (position < 0) position += std::ssize(items);
    return position >= 0 && position < std::ssize(items) ? Expr(items[static_cast<std::size_t>(position)]) : Expr();
  }

  Expr look_up(const SizeTerm& term) const {
    const Schema& schema = *call_.schema();
    if (const AttributeSpec* const spec = schema.attribute(term.name)) {
      if (!call_.given(term.name) && !spec->default_value) return {};
      return is_bare_name(term) ? Expr(call_.integer(term.name))
                                : item_of(call_.items<std::int64_t>(term.name), term.number);
    }
    const auto parameter = std::ranges::find(schema.inputs.list, term.name, &Parameter::name);
    if (parameter != schema.inputs.list.end()) {
      const auto input = static_cast<std::size_t>(parameter - schema.inputs.list.begin());
      if (is_bare_name(term)) return call_.scalar(input);
      const std::optional<Dims> values = is_integer(call_.in(input).element) ? call_.values(input) : std::nullopt;
      return values ? item_of(*values, term.number) : Expr();
    }
    const auto bound = sizes_.find(term.name);
    return bound == sizes_.end() ? Expr() : bound->second;
  }

  [[nodiscard]] Expr size_of(const SizeTerm& term) const {
    return term.evaluate([&](const SizeTerm& leaf) { return look_up(leaf); });
  }

  Call& call_;
  std::map<std::string_view, Expr> sizes_;
  std::optional<std::vector<Expr>> rest_;
};

}  // namespace

ShapeRule::ShapeRule(const DeclaredOperator& op, Shapes inputs, Shapes outputs)
    : inputs_(std::move(inputs)), outputs_(std::move(outputs)) {
  std::vector<std::string_view> known;
  known.reserve(op.attributes.size() + op.inputs.size());
  for (const DeclaredAttribute& attribute : op.attributes) known.emplace_back(attribute.name);
  for (const DeclaredParameter& input : op.inputs) known.emplace_back(input.name);
  const std::size_t given_names = known.size();
  bool has_rest = false;
  for (const std::optional<StatedShape>& shape : inputs_) {
    if (!shape) continue;
    has_rest = has_rest || shape->rest;
    for (const SizeTerm& term : shape->sizes) {
      if (is_bare_name(term)) known.emplace_back(term.name);
    }
  }
  // `W: float[N, C, H, W]` is a natural thing to write, and would take the weights' elements for a width.
  for (const std::string_view name : std::span(known).subspan(given_names)) {
    if (std::ranges::count(op.inputs, name, &DeclaredParameter::name) == 0) continue;
    throw UserError(fmt::format("{} names both an input and the size of an axis", quote(name)));
  }
  for (const Shapes* side : {&inputs_, &outputs_}) {
    for (const std::optional<StatedShape>& shape : *side) {
      if (!shape) continue;
      if (shape->rest && !has_rest) throw UserError("an output has `...` in its shape, but no input has");
      for (const SizeTerm& term : shape->sizes) check_names(term, op, known);
    }
  }
}

void ShapeRule::operator()(Call& call) const {
  // The last parameter may stand for several.
  const auto shape_at = [](const Shapes& shapes, std::size_t index) {
    const auto* const stated = shapes.empty() ? nullptr : &shapes[std::min(index, shapes.size() - 1)];
    return stated && *stated ? &**stated : nullptr;
  };
  Bindings bindings(call);
  for (const auto step : {&Bindings::bind, &Bindings::require}) {
    for (std::size_t input = 0; input < call.input_count(); ++input) {
      if (const StatedShape* const stated = shape_at(inputs_, input)) (bindings.*step)(input, *stated);
    }
  }
  for (std::size_t output = 0; output < call.output_count(); ++output) {
    if (const StatedShape* const stated = shape_at(outputs_, output)) bindings.set(output, *stated);
  }
}

}  // namespace onnxlint::plugins
