#pragma once

#include <string>
#include <string_view>

namespace onnxlint {

/// Changes a file in ONNX's text syntax as little as it takes to make it the model `encoded`. Its comments, layout,
/// spelling of numbers, encoding and line ends stay. Throws `FixRefused` if the syntax cannot express the model.
std::string retype(std::string_view saved, std::string_view encoded);

}  // namespace onnxlint
