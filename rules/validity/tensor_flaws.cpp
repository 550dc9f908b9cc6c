#include "rules/validity/tensor_flaws.h"

#include <algorithm>

#include "linter/load/external_data.h"
#include "linter/load/packed_elements.h"
#include "linter/load/tensor_data.h"
#include "linter/model/wording.h"
#include "rules/listing.h"

namespace onnxlint::rules {
namespace {

using Flaw = std::optional<TensorFlaw>;

constexpr const char* rebuild =
    "build it anew with `onnx.numpy_helper.from_array`, which keeps type, shape and data in step";
constexpr const char* save_again = "save the model again with `onnx.save_model(..., save_as_external_data=True)`";

std::string fields_of(const Tensor& tensor) {
  return listed_as(tensor.payloads, [](const Payload& payload) { return quote(in_words(payload.field)); });
}

const Payload* payload_in(const Tensor& tensor, DataField field) {
  const auto found = std::ranges::find(tensor.payloads, field, &Payload::field);
  return found == tensor.payloads.end() ? nullptr : &*found;
}

// A complex number takes two entries, and the narrowest elements share one.
std::uint64_t entries_needed(const Tensor& tensor) {
  const auto count = static_cast<std::uint64_t>(tensor.element_count().value_or(0));
  if (tensor.type == ElementType::complex64 || tensor.type == ElementType::complex128) return 2 * count;
  return (count + elements_per_entry(tensor.type) - 1) / elements_per_entry(tensor.type);
}

Flaw description_flaw(const Tensor& tensor) {
  if (!is_known(tensor.type)) {
    return TensorFlaw{
        .text = tensor.type == ElementType::undefined
                    ? "has no element type"
                    : fmt::format("has element type {}, which does not exist", static_cast<int>(tensor.type)),
        .advice = "set its `data_type`, for instance to `onnx.TensorProto.FLOAT`",
        .harm = Harm::always,
        .fails_checker = tensor.type == ElementType::undefined};
  }
  if (std::ranges::any_of(tensor.dims, [](std::int64_t dim) { return dim < 0; })) {
    return TensorFlaw{.text = fmt::format("has a negative dimension: {}", list_text(tensor.dims)),
                      .advice = "set `dims` to the real sizes; a stored tensor has no open dimension"};
  }
  if (tensor.type == ElementType::string ? !tensor.element_count() : !tensor.raw_size()) {
    return TensorFlaw{
        .text = fmt::format("has dimensions {}, whose product is too large to count", list_text(tensor.dims)),
        .advice = "set `dims` to the real sizes"};
  }
  return std::nullopt;
}

bool is_standard_key(const MetadataEntry& entry) {
  // ONNX Runtime records weights that it has rearranged under keys of its own.
  return entry.key == "location" || entry.key == "offset" || entry.key == "length" || entry.key == "checksum" ||
         entry.key.starts_with("prepacked");
}

Flaw external_flaw(const Tensor& tensor) {
  const ExternalRange range = external_range(tensor);
  if (range.location.empty()) {
    return TensorFlaw{
        .text = "is marked as external, but has no `location`", .advice = save_again, .fails_checker = true};
  }
  if (tensor.type == ElementType::string) {
    return TensorFlaw{.text = "holds strings, which cannot be stored externally",
                      .advice = "put them in `string_data`"};
  }
  if (range.malformed) {
    return TensorFlaw{.text = fmt::format("has the external {} {}, which is not a count of bytes", range.malformed->key,
                                          quote(range.malformed->value)),
                      .advice = "write it in decimal digits only"};
  }
  if (range.length.value_or(0) != 0 && range.length != tensor.raw_size()) {
    return TensorFlaw{
        .text = fmt::format("has an external length of {}, but {} takes {}", count_of(range.length.value_or(0), "byte"),
                            type_text(tensor), tensor.raw_size().value_or(0)),
        .advice = "load the data before changing a tensor's type or shape, and then save the model again"};
  }
  const std::span<const MetadataEntry> entries = tensor.external_data.entries;
  if (const auto other = std::ranges::find_if_not(entries, is_standard_key); other != entries.end()) {
    return TensorFlaw{.text = fmt::format("has the unknown key {} in its `external_data`", quote(other->key)),
                      .advice = "remove it; the keys are `location`, `offset`, `length` and `checksum`"};
  }
  if (tensor.payloads.empty()) return std::nullopt;
  return TensorFlaw{.text = fmt::format("is marked as external, but also has data in {}", fields_of(tensor)),
                    .advice = "clear that field, or set `data_location` to `DEFAULT` if it holds the right data",
                    .harm = Harm::none,
                    .fails_checker = true};
}

TensorFlaw absent_data(const Tensor& tensor) {
  if (!tensor.payloads.empty()) {
    return {.text = fmt::format("has its data in {}, but {} belongs in `{}`", fields_of(tensor), tensor.type,
                                typed_field_of(tensor.type)),
            .advice = rebuild,
            .fails_checker = true};
  }
  return {.text = fmt::format("is {}, but holds no data", type_text(tensor)),
          .advice = tensor.external_data.find("location")
                        ? "it names a data file, so set its `data_location` to `EXTERNAL`"
                        : "export it again; if the weights were external, they were dropped before the model was saved",
          .fails_checker = true,
          .lacks_data = true};
}

Flaw size_flaw(const Tensor& tensor, const Payload& payload) {
  const bool is_raw = payload.field == DataField::raw_data;
  const std::uint64_t needed = is_raw ? tensor.raw_size().value_or(0) : entries_needed(tensor);
  if (payload.at_least <= needed && needed <= payload.at_most) return std::nullopt;
  const bool is_short = payload.at_most < needed;
  const std::uint64_t held = is_short ? payload.at_most : payload.at_least;
  std::string_view bound;
  if (payload.at_least != payload.at_most) bound = is_short ? "at most " : "at least ";
  return TensorFlaw{.text = fmt::format("has {}{} in `{}`, but {} takes {}", bound,
                                        is_raw ? count_of(held, "byte") : count_of(held, "entry", "entries"),
                                        payload.field, type_text(tensor), needed),
                    .advice = rebuild,
                    .fails_checker = needed == 0 || tensor.payloads.size() > 1};
}

Flaw inline_flaw(const Tensor& tensor) {
  // As in ONNX Runtime, `raw_data` outranks the typed field.
  const Payload* payload = payload_in(tensor, DataField::raw_data);
  if (payload && tensor.type == ElementType::string) {
    return TensorFlaw{.text = "holds strings, which cannot be stored in `raw_data`",
                      .advice = "put them in `string_data`",
                      .fails_checker = true};
  }
  if (!payload) payload = payload_in(tensor, typed_field_of(tensor.type));
  if (!payload && tensor.element_count() != 0) return absent_data(tensor);
  if (Flaw flaw = payload ? size_flaw(tensor, *payload) : std::nullopt) return flaw;
  if (tensor.payloads.size() == (payload ? 1 : 0)) return std::nullopt;
  return TensorFlaw{.text = payload ? fmt::format("has data in {}, but only one field may hold any", fields_of(tensor))
                                    : fmt::format("has no elements, but has data in {}", fields_of(tensor)),
                    .advice = payload
                                  ? fmt::format("clear all but `{}`, which is what ONNX Runtime reads", payload->field)
                                  : "clear the data, or correct `dims`",
                    .harm = Harm::none,
                    .fails_checker = true};
}

// ONNX Runtime makes a sparse tensor dense while loading, whether it is used or not.
TensorFlaw sparse_flaw(std::string text, std::string advice, Harm harm = Harm::always) {
  return {.text = std::move(text), .advice = std::move(advice), .harm = harm, .fails_checker = true};
}

Flaw part_flaw(const Tensor& part, std::string_view name, bool may_be_new) {
  Flaw flaw = find_flaw(part, may_be_new);
  if (!flaw) return flaw;
  flaw->text = fmt::format("has a tensor of {} that {}", name, flaw->text);
  if (flaw->harm == Harm::when_read) flaw->harm = Harm::always;
  return flaw;
}

Flaw layout_flaw(const SparseTensor& tensor) {
  const Tensor& values = *tensor.values;
  if (values.dims.size() != 1) {
    return sparse_flaw(fmt::format("has values of shape {}, which must have rank 1", list_text(values.dims)),
                       "flatten the values");
  }
  if (!element_count(tensor.dims)) {
    return sparse_flaw(fmt::format("has the impossible dense shape {}", list_text(tensor.dims)),
                       "set `dims` to the real sizes");
  }
  const std::int64_t count = values.dims.front();
  const auto rank = static_cast<std::int64_t>(tensor.dims.size());
  const std::string advice =
      fmt::format("give it `int64` indices of shape [{0}], or of shape [{0},{1}] as coordinates", count, rank);
  if (!tensor.indices) {
    if (count == 0) return std::nullopt;
    return sparse_flaw(fmt::format("has {} but no indices", count_of(count, "value")), advice);
  }
  const Tensor& indices = *tensor.indices;
  const std::span<const std::int64_t> dims = indices.dims;
  const bool fits = !dims.empty() && dims[0] == count && (dims.size() == 1 || (dims.size() == 2 && dims[1] == rank));
  if (!fits) {
    return sparse_flaw(
        fmt::format("has {} and rank {}, but indices of shape {}", count_of(count, "value"), rank, list_text(dims)),
        advice);
  }
  using enum ElementType;
  if (indices.type == int64) return std::nullopt;
  const bool is_widened = indices.type == int32 || indices.type == int16 || indices.type == int8;
  return sparse_flaw(fmt::format("has indices of type {}", indices.type), advice,
                     is_widened ? Harm::none : Harm::always);
}

Flaw index_flaw(const SparseTensor& tensor, const Model& model) {
  const auto numbers = tensor.indices ? read_integers(model, *tensor.indices) : std::nullopt;
  if (!numbers || numbers->empty()) return std::nullopt;
  const std::int64_t size = element_count(tensor.dims).value_or(0);
  const std::span<const std::int64_t> bounds = tensor.indices->dims.size() == 1 ? std::span(&size, 1) : tensor.dims;
  Flaw disorder;
  std::span<const std::int64_t> previous;
  for (std::size_t at = 0; at < numbers->size(); at += bounds.size()) {
    const std::span<const std::int64_t> index = std::span(*numbers).subspan(at, bounds.size());
    const auto is_within = [](std::int64_t number, std::int64_t bound) { return number >= 0 && number < bound; };
    if (!std::ranges::equal(index, bounds, is_within)) {
      return sparse_flaw(
          fmt::format("has the index {}, outside its dense shape {}", list_text(index), list_text(tensor.dims)),
          "correct the index or `dims`; indices count from 0");
    }
    if (!disorder && at > 0 && !std::ranges::lexicographical_compare(previous, index)) {
      disorder = sparse_flaw(
          fmt::format("has the index {} after {}, but indices must rise", list_text(index), list_text(previous)),
          "sort the indices along with their values, and merge those that repeat", Harm::none);
    }
    previous = index;
  }
  return disorder;
}

}  // namespace

Flaw find_flaw(const Tensor& tensor, bool may_be_new) {
  if (may_be_new && tensor.type != ElementType::undefined && !is_known(tensor.type)) return std::nullopt;
  if (Flaw flaw = description_flaw(tensor)) return flaw;
  return tensor.is_external ? external_flaw(tensor) : inline_flaw(tensor);
}

Flaw find_flaw(const SparseTensor& tensor, const Model& model, bool may_be_new) {
  if (!tensor.values) return sparse_flaw("is sparse, but has no `values`", "give it values and indices");
  if (Flaw flaw = part_flaw(*tensor.values, "values", may_be_new)) return flaw;
  if (Flaw flaw = tensor.indices ? part_flaw(*tensor.indices, "indices", may_be_new) : std::nullopt) return flaw;
  if (Flaw flaw = layout_flaw(tensor)) return flaw;
  if (Flaw flaw = index_flaw(tensor, model)) return flaw;
  if (!tensor.dims.empty() && element_count(tensor.dims) != 0) return std::nullopt;
  return sparse_flaw(fmt::format("has the dense shape {}, but a sparse tensor can be neither a scalar nor empty",
                                 list_text(tensor.dims)),
                     "store it as a dense tensor", Harm::none);
}

}  // namespace onnxlint::rules
