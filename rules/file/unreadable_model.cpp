#include "linter/engine/rule.h"

namespace onnxlint::rules::unreadable_model {

// There is no model to walk, so the runner reports this rule from what the loader says.
extern const Rule rule{
    .id = "unreadable-model",
    .category = Category::file,
    .severity = Severity::error,
    .manual =
        {
            .summary = "The file is not an ONNX model, or is a damaged one.",
            .why = "No runtime can load it, and most say no more than that protobuf parsing failed. The finding says "
                   "what the file is instead: empty, a Git LFS pointer, a web page, an archive, another framework's "
                   "format, a lone tensor or graph, or a model that is truncated, was converted as text, has a syntax "
                   "error, or is larger or nested deeper than protobuf allows. No other rule runs on such a file."
                   "\n\nIt knows the pointers of Git LFS, git-annex and DVC, links checked out as text, and error "
                   "pages. It names the formats of PyTorch, pickle, safetensors, GGUF, NumPy, Keras, TensorFlow, "
                   "TFLite, ORT, TensorRT, ExecuTorch, OpenVINO, ncnn and Caffe, the usual archives and compressed "
                   "files, and some that are unrelated, such as images. Of a damaged model it says where the damage"
                   " is, and how much is missing. It reads only a few samples of the file.",
            .remedy = "Fetch, unpack, convert or export the model as the finding says. If the file was never meant as "
                      "a model, add it to `exclude`.",
            .quiet = "A file is told by its content, so a model with an unusual extension is fine. A model that can "
                     "be read but is invalid gets the findings of other rules."
                     "\n\nProtobuf has no checksum and no end mark. Changed bytes inside weights leave a readable "
                     "model, and so does a cut that falls exactly between two top-level fields after the graph.",
            .example = "version https://git-lfs.github.com/spec/v1\n"
                       "oid sha256:5b1f0c2e9d7a4836b0e1f2a3c4d5e6f708192a3b4c5d6e7f8091a2b3c4d5e6f7\n"
                       "size 102442452\n",
        },
};

}  // namespace onnxlint::rules::unreadable_model
