#pragma once

#include <string>
#include <string_view>

namespace onnxlint {

/// A name without the numbers that exporters count nodes and values with, which shift whenever a graph grows:
/// `/blocks.3/Add_output` for `/blocks.3/Add_12_output_0`, and `onnx::MatMul` for `onnx::MatMul_481`.
std::string without_counters(std::string_view name);

/// `17`, `onnx::Add_1` or `input.3`.
bool is_made_up_by_exporter(std::string_view name);

}  // namespace onnxlint
