#include "linter/engine/context.h"
#include "linter/model/digest.h"
#include "linter/ops/schema.h"
#include "linter/structure/liveness.h"
#include "linter/weights/weights.h"
#include "rules/security/content/contents.h"
#include "rules/security/content/unused_data.h"

namespace onnxlint::rules::embedded_payload {
namespace {

constexpr std::string_view advice = "find out why it is there before you ship the model, and never extract or run it";
// Less is a private flag or a version number.
constexpr std::uint64_t least_suspicious_size = 256;

// The attribute in which one of ONNX Runtime's providers keeps a model that it has compiled.
const Attribute* compiled_blob(const Node& node) {
  if (node.op->domain != "com.microsoft") return nullptr;
  if (node.op->type == "Snpe") return node.attribute("DLC");
  const Attribute* mode = node.attribute("embed_mode");
  return node.op->type == "EPContext" && (!mode || mode->integer() != 0) ? node.attribute("ep_cache_context") : nullptr;
}

void check_compiled(const Node& node, Context& context) {
  const Attribute* blob = compiled_blob(node);
  const std::size_t size = blob ? blob->string().value_or("").size() : 0;
  if (size == 0) return;
  context.report(node, "{} carries {} of compiled code in {}", node, byte_size(size), quote(blob->name))
      .note("a runtime hands it to the hardware's driver as it is, and onnxlint cannot see what it does")
      .help("unless you compiled it yourself, get the original model, check that, and compile it again");
}

void check_tensors(Context& context) {
  std::size_t count = 0;
  for (const StoredTensor& stored : context.get<StoredTensors>().all()) {
    const Tensor* values = stored.dense ? stored.dense : stored.sparse->values;
    for (const Tensor* tensor : {values, stored.sparse ? stored.sparse->indices : nullptr}) {
      const TensorStats* stats = tensor ? context.get<Weights>().of(*tensor) : nullptr;
      if (!stats || !stats->foreign || ++count > Contents::most_listed) continue;
      Report report = context.report(stored.site(), "{} holds {}", stored, stats->foreign->kind);
      report.gist(R"({} "{}")", stats->foreign->kind, stats->hash);
      report.note("its header is at byte {} of the tensor's {}", stats->foreign->offset,
                  byte_size(tensor->raw_size().value_or(0)));
      if (stored.value && !context.get<Liveness>().is_live(*stored.value)) report.note("the tensor reaches no output");
      report.help("{}", advice);
    }
  }
}

void check_data_files(const Model& model, Context& context) {
  for (const UnusedData& unused : find_unused_data(model, context.get<DataFiles>().all())) {
    const Site site = unused.data->first_tensor().site();
    const std::string file = quote(unused.data->location);
    if (unused.foreign) {
      context.report(site, "external data file {} holds {} outside its tensors", file, unused.foreign->kind)
          .subject(unused.data->location)
          .note("its header is at byte {}", unused.foreign->offset)
          .help("{}", advice);
    } else {
      context
          .report(site, "external data file {} has {} that no tensor of this model uses", file, byte_size(unused.size))
          .subject(unused.data->location)
          .note("they start at byte {}; other models may share the file, and saving twice appends to it",
                unused.first_offset)
          .help("keep the file, which holds this model's weights; `--fix-output FILE` writes a copy without the rest")
          .lower_to(Severity::note);
    }
  }
}

std::string digest_of(const Place& place, const Model& model) {
  constexpr std::uint64_t step = 1 << 20;
  std::string so_far;
  for (std::uint64_t at = 0; at < place.length; at += step) {
    so_far += digest(model.bytes->read(place.offset + at, std::min(step, place.length - at)));
  }
  return digest(so_far);
}

void check_fields(const Model& model, Context& context) {
  for (const Contents::Payload& payload : context.get<Contents>().payloads) {
    const FieldPlace place = place_of(payload.field, model);
    const Attribute* blob = place.site.node ? compiled_blob(*place.site.node) : nullptr;
    if (blob && blob->name == payload.field.label) continue;
    Report report = context.report(place.site, "{} holds {}{}", place.phrase, payload.content.kind,
                                   payload.is_base64 ? ", in Base64" : "");
    report
        .note("its header is at byte {} of the field's {}", payload.content.offset,
              byte_size(payload.field.place.length))
        .gist(R"({} "{}")", payload.content.kind, digest_of(payload.field.place, model))
        .help("{}", advice);
    const bool is_documentation = payload.field.owner == Content::entry || place.phrase.starts_with("the doc string");
    if (payload.content.is_text && is_documentation) report.lower_to(Severity::note);
  }
}

std::string describe(const Contents::Skipped& skipped, const FieldPlace& place) {
  const std::string_view holder = std::string_view(place.phrase).substr(place.phrase.find(" of ") + 4);
  using enum Contents::Skipped::Why;
  if (skipped.why == group) return fmt::format("a protobuf group in {}, which no ONNX release defines", holder);
  if (skipped.why == overwritten) return fmt::format("a `raw_data` of {} that a later one replaces", holder);
  return fmt::format("field {} in {}, which ONNX does not define", skipped.field.number, holder);
}

void check_skipped_bytes(const Model& model, Context& context) {
  const auto& contents = context.get<Contents>();
  if (!contents.largest_skipped) return;
  const Field& field = contents.largest_skipped->field;
  // A known payload in it says more.
  if (std::ranges::any_of(contents.payloads,
                          [&](const auto& each) { return each.field.place.offset == field.place.offset; }))
    return;
  const FieldPlace place = place_of(field, model);
  Report report = context.report(place.site, "{} {} hidden in {}", byte_size(field.place.length),
                                 field.place.length == 1 ? "is" : "are", describe(*contents.largest_skipped, place));
  report.subject("unknown fields");
  if (contents.skipped_count > 1) {
    report.note("loaders skip {} such parts of this file, {} in all", contents.skipped_count,
                byte_size(contents.skipped_bytes));
  }
  const bool may_be_new = model.ir_version > newest_ir_version() && field.number < 100;
  if (may_be_new) {
    report.note("the model's IR version is newer than this build, so the field may be a new one")
        .help("check the model with a newer onnxlint before you remove anything");
  } else {
    report.help("load the model, call `DiscardUnknownFields()` on it, and save it under another name");
  }
  if (may_be_new || contents.skipped_bytes < least_suspicious_size) report.lower_to(Severity::note);
}

void check(const Model& model, Context& context) {
  check_fields(model, context);
  check_skipped_bytes(model, context);
  if (context.settings().skip_weights) return;
  check_tensors(context);
  check_data_files(model, context);
}

}  // namespace

extern const Rule rule{
    .id = "embedded-payload",
    .category = Category::security,
    .severity = Severity::warning,
    .manual =
        {
            .summary =
                "The file carries a program, an archive, a pickle, compiled code, or bytes that no loader reads.",
            .why =
                "A model is a large file that nobody reads, so it can smuggle a payload past a scanner for other code "
                "to unpack. Every tensor, every text and every byte of external data is searched. A payload is told "
                "by the structure of its header, never by a few bytes alone. Unknown fields of under 256 bytes in "
                "all, and unused external data without a known header, get a note. `--skip-weights` leaves out "
                "tensors and external data."
                "\n\nAt any byte, it finds ELF, PE and 64-bit Mach-O executables, zip, tar, gzip, bzip2, xz and "
                "7-Zip archives, pickles of protocol 2 to 5, and scripts with a `#!` line. At the start of a "
                "tensor or field, or in Base64, it also finds 32-bit Mach-O, Zstandard, RAR, `ar`, WebAssembly, "
                "CUDA fat binaries, DEX and the older pickles. It reports the compiled code of `EPContext` and "
                "`Snpe` nodes, fields that ONNX does not define, and a `raw_data` that a later one replaces. "
                "None of these runs by itself.",
            .remedy = "Ask the model's author what it is. To drop unknown fields, load the model, call "
                      "`DiscardUnknownFields()` and save it under another name. `--fix-output` writes a copy without "
                      "unused external data.",
            .quiet =
                "Weights that happen to spell a magic number. Zeros that align external data. An encrypted payload, "
                "or one spread over the low bits of weights, cannot be seen."
                " Nor can one without a header. Where 128 KiB of floats all lie between -256 and 256, only the "
                "tensor's start is looked at, since code, text and compressed data do not read so.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) <uint8[20] table = {127,69,76,70, 2,1,1,0, 0,0,0,0, 0,0,0,0, 2,0,62,0}> {
  y = Relu(x)
})",
        },
    .operators = {"com.microsoft.EPContext", "com.microsoft.Snpe"},
    .check_node = check_compiled,
    .check_model = check,
    .start = Contents::start,
};

}  // namespace onnxlint::rules::embedded_payload
