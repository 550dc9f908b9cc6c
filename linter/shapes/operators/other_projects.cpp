// Operators of QONNX and onnxruntime-extensions, and their standard twins. The former have no schemas here, so
// nothing is checked.

#include "linter/shapes/call.h"

namespace onnxlint {

// QONNX keeps quantized values in the type that they came in.
void shapes::round_in_place(Call& call) {
  if (call.node().output(0) && !call.node().output(0)->declared_type()) call.set_type(0, call.in(0).element);
  call.copy_shape(0, 0);
}

void shapes::decode_image(Call& call) {
  if (call.node().is("ImageDecoder")) {
    const bool is_grey = call.require_one_of("pixel_format", {"RGB", "BGR", "Grayscale"}) == "Grayscale";
    call.require_rank(0, 1);
    call.set_shape(0, {{}, {}, is_grey ? 1 : 3});
    return;
  }
  call.set_type(0, ElementType::uint8);
  call.set_shape(0, {call.counted_size(), call.counted_size(), 3});
}

void shapes::encode_image(Call& call) {
  call.set_type(0, ElementType::uint8);
  call.set_shape(0, {call.counted_size()});
}

}  // namespace onnxlint
