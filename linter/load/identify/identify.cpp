#include "linter/load/identify/identify.h"

#include <fmt/format.h>

#include <cstring>

#include "linter/load/identify/kinds.h"
#include "linter/load/identify/survey.h"
#include "linter/model/wording.h"

namespace onnxlint {
namespace {

// Whether nearly all words but the zeros have an exponent in a range, which random bits would seldom hit.
template <class Word>
bool has_exponents(std::string_view bytes, unsigned fraction_bits, unsigned lowest, unsigned highest) {
  std::size_t words = 0;
  std::size_t fitting = 0;
  for (std::size_t at = 0; at + sizeof(Word) <= bytes.size(); at += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, &bytes[at], sizeof(Word));
    const unsigned exponent = static_cast<Word>(word << 1U) >> (fraction_bits + 1);
    words += static_cast<std::size_t>(word != 0);
    fitting += static_cast<std::size_t>(exponent >= lowest && exponent <= highest);
  }
  return words >= (sizeof(Word) == 2 ? 64 : 8) && 10 * fitting >= 9 * words;
}

Verdict identify_raw_data(const Sample& sample) {
  const std::uint64_t size = sample.bytes.size();
  const std::string middle(sample.bytes.read(size / 8 * 4, Sample::part_size));
  const auto is_zero = [](std::string_view part) { return part.find_first_not_of('\0') == std::string_view::npos; };
  if (is_zero(sample.head) && is_zero(middle) && is_zero(sample.tail)) {
    const bool saw_all = size <= 2 * Sample::part_size;
    return Unreadable{
        .message = saw_all ? "the file is all zeros" : "the file is all zeros at its start, middle and end",
        .notes = {fmt::format("its {} were set aside but never written, as after a crash or a failed copy",
                              byte_size(size))},
        .help = std::string(fetch_again)};
  }
  for (const std::string_view part : {std::string_view(sample.head), std::string_view(middle)}) {
    const bool is_wide = has_exponents<std::uint32_t>(part, 23, 103, 137);
    if (!is_wide && !has_exponents<std::uint16_t>(part, 10, 3, 16)) continue;
    return Unreadable{.message = "the file looks like raw weights, such as a model's external data, not an ONNX model",
                      .notes = {"it has no structure, and reads as floating-point numbers of ordinary size"},
                      .help = "lint the `.onnx` file that refers to it"};
  }
  return std::nullopt;
}

Unreadable describe_oversize(const Sample& sample) {
  return {.message = "the file is larger than protobuf's size limit of 2 GiB",
          .notes = {fmt::format("it has {} bytes ({})", sample.bytes.size(), byte_size(sample.bytes.size()))},
          .help =
              "no runtime can load it: keep the weights apart, with `onnx.save_model(model, path, "
              "save_as_external_data=True)`"};
}

Verdict identify_missing_graph(const Sample& sample) {
  const Survey found = survey(sample.bytes, Content::model);
  const bool has_substance = found.field_ends[1] != 0 || found.distinct_fields >= 2;
  if (!found.agrees() || !has_substance) return std::nullopt;
  return Unreadable{
      .message = "the model has no graph",
      .notes = {fmt::format("its {} hold only the header of a ModelProto{}", byte_size(sample.bytes.size()),
                            found.field_ends[8] == 0 ? ", so it may be truncated" : "")},
      .help = "build it with `onnx.helper.make_model(graph)`, or fetch the whole file again"};
}

Verdict identify_other(const Sample& sample) {
  for (const auto test : {identify_by_signature, identify_protobuf, identify_text}) {
    if (Verdict verdict = test(sample)) return verdict;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Unreadable> identify_other_kind(ByteSource& bytes) { return identify_other(Sample(bytes)); }

Unreadable identify(ByteSource& bytes, const std::optional<WireError>& error) {
  if (bytes.size() == 0) {
    return {.message = "the file is empty",
            .notes = {"it has 0 bytes: the export, download or copy failed before writing anything"},
            .help = std::string(fetch_again)};
  }
  const Sample sample(bytes);
  const bool is_oversize = bytes.size() > largest_message;
  Verdict verdict = identify_other(sample);
  if (!verdict && is_oversize && sample.head.starts_with('\x08')) return describe_oversize(sample);
  if (!verdict && !is_oversize) verdict = error ? identify_damage(sample, *error) : identify_missing_graph(sample);
  if (!verdict) verdict = identify_raw_data(sample);
  if (verdict) {
    if (is_oversize) verdict->notes.emplace_back("it is also larger than protobuf's size limit of 2 GiB");
    return *verdict;
  }
  if (is_oversize) return describe_oversize(sample);
  return {
      .message = "the file is not an ONNX model, nor of any kind that onnxlint knows",
      .notes = {first_bytes(sample.head, 8),
                error ? fmt::format("as protobuf it is corrupt at byte {}: {}", error->offset, error->what())
                      : "it is valid protobuf, but has no graph"},
      .help =
          "check the path; if this is external data, or an encrypted or packed model, lint the `.onnx` file instead",
      .byte_offset = error ? std::optional(error->offset) : std::nullopt};
}

}  // namespace onnxlint
