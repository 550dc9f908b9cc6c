#include "linter/ops/libonnx_inference.h"

#include <new>

#include "linter/ops/native_schema.h"

namespace onnxlint {
namespace {

template <class TensorType>
void write_tensor_type(const Type& type, TensorType& proto) {
  proto.set_elem_type(static_cast<int>(type.element));
  if (!type.shape) return;
  onnx::TensorShapeProto& shape = *proto.mutable_shape();
  for (const Dim& dim : *type.shape) {
    onnx::TensorShapeProto::Dimension& written = *shape.add_dim();
    if (dim.is_fixed()) written.set_dim_value(*dim.size);
    if (!dim.name.empty()) written.set_dim_param(std::string(dim.name));
  }
}

void write_type(const Type& type, onnx::TypeProto& proto) {
  const Type item = type.item ? *type.item : Type{};
  switch (type.kind) {
    case TypeKind::tensor:
      write_tensor_type(type, *proto.mutable_tensor_type());
      break;
    case TypeKind::sparse_tensor:
      write_tensor_type(type, *proto.mutable_sparse_tensor_type());
      break;
    case TypeKind::sequence:
      write_type(item, *proto.mutable_sequence_type()->mutable_elem_type());
      break;
    case TypeKind::optional:
      write_type(item, *proto.mutable_optional_type()->mutable_elem_type());
      break;
    case TypeKind::map:
      proto.mutable_map_type()->set_key_type(static_cast<int>(type.element));
      write_type(item, *proto.mutable_map_type()->mutable_value_type());
      break;
    case TypeKind::opaque:
    case TypeKind::unknown:
      break;
  }
}

Type read_type(const onnx::TypeProto& proto, Arena& arena) {
  const auto holding = [&](TypeKind kind, const onnx::TypeProto& item, int key = 0) {
    return Type{.kind = kind, .element = static_cast<ElementType>(key), .item = &arena.make(read_type(item, arena))};
  };
  if (proto.has_sequence_type()) return holding(TypeKind::sequence, proto.sequence_type().elem_type());
  if (proto.has_optional_type()) return holding(TypeKind::optional, proto.optional_type().elem_type());
  if (proto.has_map_type()) return holding(TypeKind::map, proto.map_type().value_type(), proto.map_type().key_type());
  if (!proto.has_tensor_type()) return {};

  Type type{.kind = TypeKind::tensor, .element = static_cast<ElementType>(proto.tensor_type().elem_type())};
  if (!proto.tensor_type().has_shape()) return type;
  const auto& source = proto.tensor_type().shape().dim();
  const std::span<Dim> dims = arena.array<Dim>(source.size());
  for (int axis = 0; axis < source.size(); ++axis) {
    if (source[axis].has_dim_value()) dims[axis].size = source[axis].dim_value();
    dims[axis].name = arena.text(source[axis].dim_param());
  }
  type.shape = dims;
  return type;
}

// Inference functions read only the type and shape of a tensor attribute.
void write_header(const Tensor& tensor, onnx::TensorProto& proto) {
  proto.set_data_type(static_cast<int>(tensor.type));
  proto.mutable_dims()->Add(tensor.dims.begin(), tensor.dims.end());
}

void write_attribute(const Attribute& attribute, onnx::AttributeProto& proto) {
  proto.set_name(std::string(attribute.name));
  proto.set_type(static_cast<onnx::AttributeProto::AttributeType>(attribute.type));
  switch (attribute.type) {
    case AttributeType::real:
      proto.set_f(attribute.real().value_or(0));
      break;
    case AttributeType::integer:
      proto.set_i(attribute.integer().value_or(0));
      break;
    case AttributeType::string:
      proto.set_s(std::string(attribute.string().value_or("")));
      break;
    case AttributeType::reals:
      proto.mutable_floats()->Add(attribute.list<float>().begin(), attribute.list<float>().end());
      break;
    case AttributeType::integers:
      proto.mutable_ints()->Add(attribute.list<std::int64_t>().begin(), attribute.list<std::int64_t>().end());
      break;
    case AttributeType::strings:
      for (const std::string_view text : attribute.list<std::string_view>()) proto.add_strings(std::string(text));
      break;
    case AttributeType::tensor:
      for (const Tensor& tensor : attribute.list<Tensor>()) write_header(tensor, *proto.mutable_t());
      break;
    case AttributeType::type:
      for (const Type& type : attribute.list<Type>()) write_type(type, *proto.mutable_tp());
      break;
    default:
      break;
  }
}

std::optional<onnx::TensorProto> data_of(const LibonnxInput& input) {
  if (!input.type || !input.type->shape) return std::nullopt;
  onnx::TensorProto proto;
  const ElementType element = input.type->element;
  proto.set_data_type(static_cast<int>(element));
  for (const Dim& dim : *input.type->shape) proto.add_dims(dim.size.value_or(0));
  if (input.integers && element == ElementType::int64) {
    proto.mutable_int64_data()->Add(input.integers->begin(), input.integers->end());
  } else if (input.integers && element == ElementType::int32) {
    for (const std::int64_t value : *input.integers) proto.add_int32_data(static_cast<std::int32_t>(value));
  } else if (input.reals && element == ElementType::float32) {
    for (const double value : *input.reals) proto.add_float_data(static_cast<float>(value));
  } else if (input.reals && element == ElementType::float64) {
    proto.mutable_double_data()->Add(input.reals->begin(), input.reals->end());
  } else {
    return std::nullopt;
  }
  return proto;
}

class NodeContext final : public onnx::InferenceContext {
 public:
  NodeContext(std::span<const Attribute> attributes, std::span<const LibonnxInput> inputs,
              std::span<const Value* const> results)
      : outputs(results.size()), results_(results) {
    for (const Attribute& attribute : attributes) write_attribute(attribute, attributes_.emplace_back());
    for (const LibonnxInput& input : inputs) {
      std::optional<onnx::TypeProto>& type = types_.emplace_back();
      if (input.type) write_type(*input.type, type.emplace());
      data_.push_back(data_of(input));
    }
  }

  [[nodiscard]] const onnx::AttributeProto* getAttribute(const std::string& name) const override {
    for (const onnx::AttributeProto& attribute : attributes_) {
      if (attribute.name() == name) return &attribute;
    }
    return nullptr;
  }
  [[nodiscard]] std::size_t getNumInputs() const override { return types_.size(); }
  [[nodiscard]] const onnx::TypeProto* getInputType(std::size_t index) const override { return get(types_, index); }
  [[nodiscard]] const onnx::TensorProto* getInputData(std::size_t index) const override { return get(data_, index); }
  [[nodiscard]] std::size_t getNumOutputs() const override { return outputs.size(); }
  onnx::TypeProto* getOutputType(std::size_t index) override { return &outputs.at(index); }
  bool hasOutput(std::size_t index) override { return index < outputs.size() && results_[index] != nullptr; }
  onnx::GraphInferencer* getGraphAttributeInferencer(const std::string& /*name*/) override { return nullptr; }
  [[nodiscard]] const onnx::SparseTensorProto* getInputSparseData(std::size_t /*index*/) const override {
    return nullptr;
  }
  [[nodiscard]] const onnx::TensorShapeProto* getSymbolicInput(std::size_t /*index*/) const override { return nullptr; }

  std::vector<onnx::TypeProto> outputs;

 private:
  template <class T>
  static const T* get(const std::vector<std::optional<T>>& items, std::size_t index) {
    return items.at(index) ? &*items[index] : nullptr;
  }

  std::span<const Value* const> results_;
  std::vector<onnx::AttributeProto> attributes_;
  std::vector<std::optional<onnx::TypeProto>> types_;
  std::vector<std::optional<onnx::TensorProto>> data_;
};

// "[ShapeInferenceError] Input must be 2-D in ." becomes "Input must be 2-D".
std::string tidy(std::string_view words) {
  if (const std::size_t label = words.find("] "); words.starts_with('[') && label != std::string_view::npos) {
    words.remove_prefix(label + 2);
  }
  for (const std::string_view ending : {" ", ".", " in node ", " in "}) {
    if (words.ends_with(ending)) words.remove_suffix(ending.size());
  }
  return std::string(words);
}

}  // namespace

LibonnxVerdict ask_libonnx(const Schema& schema, std::span<const Attribute> attributes,
                           std::span<const LibonnxInput> inputs, std::span<const Value* const> outputs, Arena& arena) {
  LibonnxVerdict verdict;
  const onnx::OpSchema& native = schema.native->schema;
  if (!native.has_type_and_shape_inference_function()) return verdict;
  NodeContext context(attributes, inputs, outputs);
  try {
    native.GetTypeAndShapeInferenceFunction()(context);
    for (const onnx::TypeProto& output : context.outputs) verdict.outputs.push_back(read_type(output, arena));
  } catch (const onnx::InferenceError& error) {
    verdict.objection = tidy(error.what());
    verdict.objects_to_types = std::string_view(error.what()).starts_with("[TypeInferenceError]");
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception&) {
    return {};  // libonnx tripped over the node, which says nothing about the node.
  }
  return verdict;
}

}  // namespace onnxlint
