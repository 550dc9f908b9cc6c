// A program that has a protobuf and a libonnx of its own. It prints what each side makes of an operator that only its
// own libonnx knows.

#include <onnx/checker.h>
#include <onnx/defs/parser.h>
#include <onnx/defs/schema.h>
#include <onnxlint/linter.hpp>

#include <iostream>

int main(int argc, char** argv) try {
  onnxlint::serve_if_worker(argc, argv);
  onnx::RegisterSchema(onnx::OpSchema("Hosted", __FILE__, __LINE__)
                           .SinceVersion(1)
                           .Input(0, "X", "", "tensor(float)")
                           .Output(0, "Y", "", "tensor(float)"));
  onnx::ModelProto model;
  onnx::OnnxParser::Parse(model, R"(<ir_version: 8, opset_import: ["" : 17]>
                                    g (float[N] x) => (float[N] y) { y = Hosted(x) })");
  // This form is read through protobuf's descriptors, of which one protobuf takes only one set for ONNX.
  const std::string json = R"({"irVersion": "8", "opsetImport": [{"version": "17"}],
                               "graph": {"name": "g", "node": [{"opType": "Hosted", "output": ["y"]}]}})";
  for (const bool in_process : {false, true}) {
    onnxlint::Options options;
    options.select = {"unknown-operator"};
    options.in_process = in_process;
    const onnxlint::Linter linter(options);
    std::cout << linter.lint_bytes(model.SerializeAsString(), "m.onnx").findings.at(0).rule << '\n';
    std::cout << linter.lint_bytes(json, "m.onnxjson").findings.at(0).rule << '\n';
  }
  onnx::checker::check_model(model);
  std::cout << "accepted\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
