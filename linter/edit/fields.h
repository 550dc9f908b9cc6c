#pragma once

// The numbers of the fields of onnx.proto that fixes change.

#include <cstdint>

namespace onnxlint::field {

namespace model {
constexpr std::uint32_t ir_version = 1, producer_name = 2, producer_version = 3, doc = 6, opset_import = 8;
}
namespace opset {
constexpr std::uint32_t domain = 1, version = 2;
}
namespace function {
constexpr std::uint32_t node = 7, doc = 8, opset_import = 9;
}
namespace graph {
constexpr std::uint32_t node = 1, name = 2, initializer = 5, doc = 10, input = 11;
}
namespace node {
constexpr std::uint32_t input = 1, output = 2, name = 3, op_type = 4, attribute = 5, doc = 6, domain = 7;
}
namespace attribute {
constexpr std::uint32_t name = 1, integer = 3, tensor = 5, integers = 8, doc = 13, type = 20;
}
namespace tensor {
constexpr std::uint32_t dims = 1, element = 2, name = 8, raw_data = 9, doc = 12, external_data = 13;
}
namespace value_info {
constexpr std::uint32_t name = 1, type = 2, doc = 3;
}
namespace type {
constexpr std::uint32_t tensor = 1, sequence = 4, map = 5, optional = 9;
}
namespace tensor_type {
constexpr std::uint32_t element = 1, shape = 2;
}
namespace map_type {
constexpr std::uint32_t value = 2;
}
namespace container_type {  // A sequence or an optional.
constexpr std::uint32_t item = 1;
}
namespace shape {
constexpr std::uint32_t dim = 1;
}
namespace dim {
constexpr std::uint32_t size = 1, name = 2;
}
namespace entry {
constexpr std::uint32_t key = 1, value = 2;
}

}  // namespace onnxlint::field
