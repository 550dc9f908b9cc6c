#pragma once

// How a rule mends a model. It only states the change: onnxlint writes it, and checks the result.

#include <concepts>
#include <initializer_list>
#include <onnxlint/cxx/graph.hpp>
#include <onnxlint/cxx/wording.hpp>

namespace onnxlint::sdk {

// NOLINTBEGIN(*-explicit-constructor): what a fix is given converts to these.

/// A value of the model, or one that the fix has added. An absent one leaves an optional input out.
class Operand {
 public:
  Operand() = default;
  Operand(const Value& value) : raw_{value.raw(), 0} {}
  explicit Operand(OnnxlintOperand operand) : raw_(operand) {}

  [[nodiscard]] OnnxlintOperand raw() const { return raw_; }

 private:
  OnnxlintOperand raw_{};
};

/// A number, a string, a list of either, a tensor that the fix has added, or a copy of an attribute that holds one of
/// the first three. Integers become floats where the operator's schema wants those.
class AttributeValue {
 public:
  AttributeValue(std::integral auto number) : type_(Type::integer), integers_{static_cast<std::int64_t>(number)} {}
  AttributeValue(std::floating_point auto number) : type_(Type::real), reals_{static_cast<float>(number)} {}
  AttributeValue(const char* text) : type_(Type::string), strings_{text} {}
  AttributeValue(std::string text) : type_(Type::string), strings_{std::move(text)} {}
  AttributeValue(std::initializer_list<std::int64_t> list) : type_(Type::integers), integers_(list) {}
  AttributeValue(std::vector<std::int64_t> list) : type_(Type::integers), integers_(std::move(list)) {}
  AttributeValue(std::vector<float> list) : type_(Type::reals), reals_(std::move(list)) {}
  AttributeValue(std::vector<std::string> list) : type_(Type::strings), strings_(std::move(list)) {}
  AttributeValue(const Operand& tensor) : type_(Type::tensor), tensor_(tensor) {}
  AttributeValue(const Attribute& held) : type_(held.type()) {
    for (std::size_t at = 0; at < detail::api->attribute_count(held.raw()); ++at) {
      if (is(Type::integer, Type::integers)) integers_.push_back(detail::api->attribute_integer(held.raw(), at));
      if (is(Type::real, Type::reals)) reals_.push_back(detail::api->attribute_real(held.raw(), at));
      if (is(Type::string, Type::strings))
        strings_.push_back(detail::copy(detail::api->attribute_string(held.raw(), at)));
    }
    if (!is(Type::integer, Type::integers) && !is(Type::real, Type::reals) && !is(Type::string, Type::strings)) {
      throw std::invalid_argument("only an attribute that holds numbers or strings can be copied");
    }
  }

 private:
  friend class Editor;
  using Type = AttributeType;

  [[nodiscard]] bool is(Type one, Type many) const { return type_ == one || type_ == many; }

  Type type_;
  std::vector<std::int64_t> integers_;
  std::vector<float> reals_;
  std::vector<std::string> strings_;
  Operand tensor_;
};

// NOLINTEND(*-explicit-constructor)

/// Takes the steps of one fix. The nodes and initializers that they leave unread are removed.
class Editor {
 public:
  using Dims = std::vector<std::int64_t>;
  using Attributes = std::vector<std::pair<std::string, AttributeValue>>;

  explicit Editor(OnnxlintContext* context) : raw_(context) {}

  /// Adds a constant, with its elements converted to `type`. The name is a wish, which gets a number if it is taken.
  Operand add_tensor(std::string_view name, ElementType type, const Dims& dims, const std::vector<double>& elements) {
    return added(detail::api->edit_add_reals(raw_, detail::raw(name), static_cast<std::int32_t>(type), dims.data(),
                                             dims.size(), elements.data(), elements.size()));
  }
  /// Likewise from bytes in the layout of `raw_data`, which suits packed types and integers beyond 2^53.
  Operand add_raw_tensor(std::string_view name, ElementType type, const Dims& dims, std::span<const std::byte> bytes) {
    const OnnxlintText data{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    return added(detail::api->edit_add_tensor(raw_, detail::raw(name), static_cast<std::int32_t>(type), dims.data(),
                                              dims.size(), data));
  }

  /// Adds a node such as `Conv` or `com.acme.Warp`, and returns its output. Its domain is imported if need be.
  Operand add_node(std::string_view op, const std::vector<Operand>& inputs, const Attributes& attributes = {}) {
    return add_node_with_outputs(op, inputs, attributes, 1).front();
  }
  std::vector<Operand> add_node_with_outputs(std::string_view op, const std::vector<Operand>& inputs,
                                             const Attributes& attributes, std::size_t count) {
    const auto given = detail::first<OnnxlintOperand>(inputs.size(), [&](std::size_t at) { return inputs[at].raw(); });
    const std::size_t first = detail::api->edit_add_node(raw_, detail::raw(op), given.data(), given.size(), count);
    if (first == 0) throw detail::Stop();
    for (const auto& [name, value] : attributes) set(nullptr, name, value);
    return detail::first<Operand>(count, [&](std::size_t at) { return added(first + at); });
  }

  void set_attribute(const Node& node, const std::string& name, const AttributeValue& value) {
    set(present(node), name, value);
  }
  void remove_attribute(const Node& node, const std::string& name) {
    const OnnxlintAttributeSpec nothing{name.c_str(), 0, false, nullptr, 0};
    detail::api->edit_set_attribute(raw_, present(node), &nothing);
  }
  /// The node keeps its name, inputs, outputs and attributes.
  void set_operator(const Node& node, std::string_view op) {
    detail::api->edit_set_operator(raw_, node.raw(), detail::raw(op));
  }
  void set_input(const Node& node, std::size_t index, const Operand& operand) {
    detail::api->edit_set_input(raw_, node.raw(), index, operand.raw());
  }
  /// All that reads `old` then reads `operand`, except this fix's own nodes. An output of the model keeps its name.
  void replace(const Value& old, const Operand& operand) { detail::api->edit_replace(raw_, old.raw(), operand.raw()); }
  /// Nothing may read its outputs in the end.
  void remove(const Node& node) { detail::api->edit_remove(raw_, node.raw()); }

 private:
  static Operand added(std::size_t number) { return Operand(OnnxlintOperand{nullptr, number}); }

  // To the host, no node means the one that was added last.
  static const OnnxlintNode* present(const Node& node) {
    if (!node) throw std::invalid_argument("it edits a node that is absent");
    return node.raw();
  }

  void set(const OnnxlintNode* node, const std::string& name, const AttributeValue& value) {
    if (value.type_ == AttributeType::tensor) {
      detail::api->edit_set_tensor_attribute(raw_, node, detail::raw(name), value.tensor_.raw().added);
      return;
    }
    const std::vector<const char*> texts = detail::c_strings(value.strings_);
    const std::size_t count = value.integers_.size() + value.reals_.size() + texts.size();
    const void* items = &value;  // Stands for an empty list, which has no data.
    if (!value.integers_.empty()) items = value.integers_.data();
    if (!value.reals_.empty()) items = value.reals_.data();
    if (!texts.empty()) items = static_cast<const void*>(texts.data());
    const OnnxlintAttributeSpec spec{name.c_str(), static_cast<std::int32_t>(value.type_), false, items, count};
    detail::api->edit_set_attribute(raw_, node, &spec);
  }

  OnnxlintContext* raw_;
};

}  // namespace onnxlint::sdk
