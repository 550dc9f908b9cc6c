// One line for each <family>.cpp in this folder.

// Tensors as data
ONNXLINT_OPERATORS(casting)
ONNXLINT_OPERATORS(constant)
ONNXLINT_OPERATORS(control_flow)
ONNXLINT_OPERATORS(elementwise)
ONNXLINT_OPERATORS(indexing)
ONNXLINT_OPERATORS(joining)
ONNXLINT_OPERATORS(reduction)
ONNXLINT_OPERATORS(reshaping)
ONNXLINT_OPERATORS(slicing)

// Neural network layers
ONNXLINT_OPERATORS(attention)
ONNXLINT_OPERATORS(columns)
ONNXLINT_OPERATORS(convolution)
ONNXLINT_OPERATORS(einsum)
ONNXLINT_OPERATORS(loss)
ONNXLINT_OPERATORS(matrix)
ONNXLINT_OPERATORS(normalization)
ONNXLINT_OPERATORS(packing)
ONNXLINT_OPERATORS(pooling)
ONNXLINT_OPERATORS(quantization)
ONNXLINT_OPERATORS(recurrent)
ONNXLINT_OPERATORS(resizing)
ONNXLINT_OPERATORS(sampling)

// Sequences, text, signals and classical machine learning
ONNXLINT_OPERATORS(linear_model)
ONNXLINT_OPERATORS(preprocessing)
ONNXLINT_OPERATORS(sequence)
ONNXLINT_OPERATORS(signal)
ONNXLINT_OPERATORS(text)
ONNXLINT_OPERATORS(training)
ONNXLINT_OPERATORS(tree_ensemble)

// ONNX Runtime's own
ONNXLINT_OPERATORS(runtime_attention)
ONNXLINT_OPERATORS(runtime_blocks)
ONNXLINT_OPERATORS(runtime_experts)
ONNXLINT_OPERATORS(runtime_grouped_attention)
ONNXLINT_OPERATORS(runtime_layers)
ONNXLINT_OPERATORS(runtime_positions)
ONNXLINT_OPERATORS(runtime_quantized)
ONNXLINT_OPERATORS(runtime_state)
ONNXLINT_OPERATORS(runtime_tensors)
