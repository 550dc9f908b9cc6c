
#include "linter/engine/context.h"
#include "linter/load/lfs_pointer.h"
#include "linter/platform/files.h"
#include "linter/platform/path.h"
#include "linter/structure/data_files.h"
#include "linter/structure/shortfalls.h"
#include "linter/weights/unread.h"

namespace onnxlint::rules::missing_external_data {
namespace {

// Absent if the tensor's description is malformed, which `malformed-tensor` reports.
std::optional<std::uint64_t> end_of(const Tensor& tensor) {
  const ExternalRange range = external_range(tensor);
  const std::optional<std::uint64_t> size = tensor.raw_size();
  if (range.malformed || !size || (range.length.value_or(0) != 0 && range.length != size)) return std::nullopt;
  return range.offset + *size;
}

Report report_file(const DataFile& data, const StoredTensor& about, std::string_view state, bool is_needed,
                   Context& context) {
  Report report = context.report(about.site(), "external data file {} {}", quote(data.location), state);
  report.subject(data.location);
  if (!is_needed) report.note("ONNX Runtime does not read what no node uses").lower_to(Severity::warning);
  return report;
}

Report report_whole_file(const DataFile& data, std::string_view state, Context& context) {
  const bool is_absent = data.file.status == ExternalFile::Status::missing;
  const auto is_needed = [&](const DataFile::Part& part) {
    return part.stored->is_read || (is_absent && part.stored->is_checked);
  };
  const StoredTensor& first = data.first_tensor();
  const std::size_t others = data.parts.size() - 1;
  return report_file(data, first, state, std::ranges::any_of(data.parts, is_needed), context)
      .note("it should hold {}{}", first, others == 0 ? "" : " and " + count_of(others, "other tensor"));
}

void check_length(const DataFile& data, Context& context) {
  const StoredTensor* last = nullptr;
  std::uint64_t needed = data.file.size;
  std::size_t cut_off = 0;
  bool is_needed = false;
  for (const DataFile::Part& part : data.parts) {
    const std::uint64_t end = end_of(*part.tensor).value_or(0);
    if (end <= data.file.size) continue;
    ++cut_off;
    is_needed = is_needed || part.stored->is_read;
    if (end > needed) last = part.stored;
    needed = std::max(needed, end);
  }
  if (!last) return;
  const std::string state =
      fmt::format("has {}, but {} ends at byte {}", count_of(data.file.size, "byte"), *last, needed);
  Report report = report_file(data, *last, state, is_needed, context);
  if (cut_off > 1) report.note("{} of its {} tensors reach beyond its end", cut_off, data.parts.size());
  report.help("copy or download it again, and make sure that it comes from the same export as the model");
}

void check_content(const DataFile& data, Context& context) {
  try {
    const std::shared_ptr<ByteSource> bytes = ByteSource::open(data.file.path);
    if (!is_lfs_pointer(*bytes)) {
      check_length(data, context);
      return;
    }
    const std::optional<std::uint64_t> size = lfs_content_size(*bytes);
    const std::string state =
        fmt::format("is a Git LFS pointer, not the {}", size ? byte_size(*size) + " of data" : "data");
    report_whole_file(data, state, context).help("run `git lfs pull`; in GitHub Actions, check out with `lfs: true`");
  } catch (const IoError& error) {
    report_whole_file(data, "cannot be read", context)
        .note("{}", error.what())
        .help("give the user who runs the model permission to read it");
  }
}

bool is_tracked_by_dvc(const Model& model, std::string_view location) {
  return !is_absent(fs::path(model.data_folder.value_or("")) / fmt::format("{}.dvc", location));
}

void check(const Model& model, Context& context) {
  std::vector<std::string> unchecked;
  for (const DataFile& data : context.get<DataFiles>().all()) {
    if (data.file.status == ExternalFile::Status::unchecked) unchecked.push_back(quote(data.location));
    if (data.file.status == ExternalFile::Status::present) check_content(data, context);
    if (data.file.status != ExternalFile::Status::missing) continue;
    report_whole_file(data, data.file.reason, context)
        .help("{}",
              is_tracked_by_dvc(model, data.location)
                  ? "DVC tracks it: run `dvc pull`"
                  : "put it in the model's folder under that name, which the model stores; if it is elsewhere, pass "
                    "`--data-dir`");
  }
  if (unchecked.empty()) return;
  if (!context.settings().skip_weights) {
    context.get<Shortfalls>().add("weights", std::string(in_words(Unread::no_folder)));
    return;
  }
  context.report(model, "the external data in {} was not checked: the model has no folder", listed(unchecked))
      .subject("unchecked")
      .help("pass `--data-dir` with the folder that holds it")
      .lower_to(Severity::note);
}

}  // namespace

extern const Rule rule{
    .id = "missing-external-data",
    .category = Category::file,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A file of external weights is absent, too short, unreadable, or a Git LFS pointer.",
            .why = "The model cannot load without its weights. Each file gets one finding. It is a warning if no"
                   " node uses the tensors concerned, since ONNX Runtime then skips them. A model from standard "
                   "input has no folder, so without `--data-dir` its check is incomplete; under `--skip-weights` it "
                   "gets a note.",
            .remedy = "Ship the data file with the model, under the name that it was saved with. To rename it, load"
                      " the model and save it again with another `location`.",
            .quiet = "A file that is longer than its tensors need. A location that `unsafe-external-path` reports "
                     "is not looked at.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,2] x) => (float[N,2] y) <float[2] bias = ["location" : "absent.onnx.data"]> {
  y = Add(x, bias)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::missing_external_data
