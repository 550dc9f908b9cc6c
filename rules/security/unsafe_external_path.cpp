#include "linter/engine/context.h"
#include "linter/structure/data_files.h"

namespace onnxlint::rules::unsafe_external_path {
namespace {

void check(const Model& /*model*/, Context& context) {
  for (const DataFile& data : context.get<DataFiles>().all()) {
    const bool is_unsafe = data.file.status == ExternalFile::Status::unsafe;
    if (!is_unsafe && data.file.caveat.empty()) continue;
    const StoredTensor& first = data.first_tensor();
    Report report = context.report(first.site(), "{} is stored in {}, which {}", first, quote(data.location),
                                   is_unsafe ? data.file.reason : data.file.caveat);
    report.subject(data.location);
    if (data.parts.size() > 1) report.note("{} tensors are stored there", data.parts.size());
    if (is_unsafe) {
      report.note("onnxlint did not open it")
          .help(
              "if you trust the model, put the data in a regular file in its folder, and set `location` to that "
              "file's name");
    } else {
      const bool is_checked =
          std::ranges::any_of(data.parts, [](const DataFile::Part& part) { return part.stored->is_checked; });
      report.note("the file lies in the model's folder, but `onnx.load` and `onnx.checker` refuse it")
          .help("if they must read the model, store the data in a plain copy with a simple name")
          .lower_to(is_checked ? Severity::warning : Severity::note);
      if (is_checked) report.note("so does ONNX Runtime, for a tensor in a subgraph");
    }
  }
}

}  // namespace

extern const Rule rule{
    .id = "unsafe-external-path",
    .category = Category::security,
    .severity = Severity::error,
    .manual =
        {
            .summary = "External data is named by a path that leaves the model's folder, or that is no regular file.",
            .why = "A loader that follows an absolute path, `..`, a URL or a symbolic link can be made to read "
                   "any file as weights, and to hand it out as a result. A pipe or device can hang it. Current "
                   "loaders refuse such a model, and onnxlint never opens the file. Links that stay inside the "
                   "folder, hard links, and names that contain `..` get a note, since the `onnx` package refuses"
                   " those too.",
            .remedy = "Save the model with a `location` that is a plain file name, and keep that file beside it. Do"
                      " not load a model from a stranger that has this finding.",
            .quiet = "A file in a subfolder, or with a name such as `w:0`. What ONNX Runtime allows a model that is "
                     "itself a link: data below the folder of the real file, or among the blobs of the Hugging Face "
                     "cache that both lie in.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,2] x) => (float[N,2] y) <float[2] bias = ["location" : "../../secrets.bin"]> {
  y = Add(x, bias)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::unsafe_external_path
