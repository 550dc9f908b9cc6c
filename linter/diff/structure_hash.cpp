#include "linter/diff/structure_hash.h"

#include <bit>
#include <string_view>
#include <vector>
#include "linter/model/digest.h"

namespace onnxlint {
namespace {

class Hash {
 public:
  Hash& add(std::string_view text) {
    state_ = hash_bytes(text, state_);
    return *this;
  }
  Hash& add(std::uint64_t number) { return add({reinterpret_cast<const char*>(&number), sizeof number}); }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 1;
};

// Tensors are compared as weights, and subgraphs are hashed in their own turn.
std::uint64_t hash_of(const Attribute& attribute) {
  Hash hash;
  hash.add(attribute.name).add(attribute.reference);
  for (const float item : attribute.list<float>()) hash.add(std::bit_cast<std::uint32_t>(item));
  for (const std::int64_t item : attribute.list<std::int64_t>()) hash.add(static_cast<std::uint64_t>(item));
  for (const std::string_view item : attribute.list<std::string_view>()) hash.add(item);
  for (const Type& item : attribute.list<Type>()) hash.add(in_words(item));
  return hash.value();
}

// Adding up attributes makes their order irrelevant.
std::uint64_t hash_of(std::span<const Attribute> attributes) {
  std::uint64_t sum = 0;
  for (const Attribute& attribute : attributes) sum += hash_of(attribute);
  return sum;
}

}  // namespace

// Each value's hash covers all that leads to it.
std::uint64_t structure_hash(const Model& model, WeightNames names) {
  std::vector<std::uint64_t> of_value(model.value_count);
  std::uint64_t sum = 0;
  for (const Function& function : model.functions) sum += hash_of(function.attribute_defaults);
  for (const Graph* graph : model.graphs) {
    const Hash scope = Hash().add(graph->attribute).add(graph->function ? graph->function->name : "");
    for (const Value* value : graph->values) {
      if (names == WeightNames::counted && value->is_initializer())
        of_value[value->id] = Hash().add(value->name).value();
    }
    std::uint64_t position = 0;
    for (const ValueInfo& input : graph->inputs) {
      if (input.value->is_required_input()) of_value[input.value->id] = Hash(scope).add(position++).value();
    }
    for (const Node& node : graph->nodes) {
      Hash hash = Hash(scope).add(node.op->domain).add(node.op->type).add(hash_of(node.attributes));
      for (const Value* input : node.inputs) hash.add(input ? of_value[input->id] : 1);
      if (names == WeightNames::counted && node.is("Constant") && node.output(0)) hash.add(node.output(0)->name);
      sum += hash.value();
      for (const Value* output : node.outputs) {
        hash.add(1);
        if (output) of_value[output->id] = hash.value();
      }
    }
    Hash outputs = scope;
    for (const ValueInfo& output : graph->outputs) outputs.add(of_value[output.value->id]);
    sum += outputs.value();
  }
  return sum;
}

}  // namespace onnxlint
