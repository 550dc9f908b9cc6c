// Operators that pack small codes into words, and that read such words back.

#include <array>
#include <bit>

#include "linter/shapes/call.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

// So many codes share so many bits.
struct Grouping {
  std::int64_t codes;
  std::int64_t bits;
};

Grouping grouping_of(const Call& call) {
  const bool has_bits = call.given("bits") != nullptr;
  if (has_bits == (call.given("radix") != nullptr) || has_bits == (call.given("group_size") != nullptr)) {
    throw call.fault(FaultKind::attribute, "{} needs either `bits`, or both `radix` and `group_size`", call.node())
        .help("set `bits` alone for codes that each take whole bits");
  }
  if (has_bits) {
    check_range(call, "bits", 1, 8);
    return {.codes = 1, .bits = call.integer("bits")};
  }
  check_range(call, "radix", 2, 256);
  const std::int64_t codes = call.require_at_least("group_size", 1);
  std::int64_t combinations = 1;
  for (std::int64_t fitted = 0; fitted < codes; ++fitted) {
    if (!__builtin_mul_overflow(combinations, call.integer("radix"), &combinations)) continue;
    throw call
        .fault(FaultKind::attribute, "{} has groups of {} codes of radix {}, which do not fit 63 bits", call.node(),
               codes, call.integer("radix"))
        .help("set `group_size` to {} or less", fitted);
  }
  return {.codes = codes, .bits = std::bit_width(static_cast<std::uint64_t>(combinations - 1))};
}

Expr words_for(const Expr& codes, const Grouping& grouping, ElementType word) {
  return ceil_div(ceil_div(codes, grouping.codes) * grouping.bits, bits_of(word));
}

// The schema's constraint on the output says which types the attribute may name.
ElementType chosen_output_type(const Call& call, std::string_view attribute, ElementType fallback) {
  const ElementType type = call.require_element_type(attribute, fallback);
  const TypeSet& allowed = call.schema()->outputs.list.front().types;
  if (allowed.has(type)) return type;
  throw call.fault(FaultKind::attribute, "{} of {} is {}, which it cannot produce", quote(attribute), call.node(), type)
      .help("use {}", listed(allowed.names(), "or"));
}

struct BlockFormat {
  std::string_view name;
  std::int64_t elements;
  std::int64_t bytes;
};

constexpr auto block_formats = std::to_array<BlockFormat>({
    {"gguf:q4_0", 32, 18},     {"gguf:q4_1", 32, 20},    {"gguf:q5_0", 32, 22},     {"gguf:q5_1", 32, 24},
    {"gguf:q8_0", 32, 34},     {"gguf:q8_1", 32, 36},    {"gguf:q2_k", 256, 84},    {"gguf:q3_k", 256, 110},
    {"gguf:q4_k", 256, 144},   {"gguf:q5_k", 256, 176},  {"gguf:q6_k", 256, 210},   {"gguf:q8_k", 256, 292},
    {"gguf:iq2_xxs", 256, 66}, {"gguf:iq2_xs", 256, 74}, {"gguf:iq3_xxs", 256, 98}, {"gguf:iq1_s", 256, 50},
    {"gguf:iq4_nl", 32, 18},   {"gguf:iq3_s", 256, 110}, {"gguf:iq2_s", 256, 82},   {"gguf:iq4_xs", 256, 136},
    {"gguf:iq1_m", 256, 56},   {"gguf:tq1_0", 256, 54},  {"gguf:tq2_0", 256, 66},   {"gguf:mxfp4", 32, 17},
    {"gguf:nvfp4", 64, 36},    {"gguf:q1_0", 128, 18},   {"gguf:q2_0", 64, 18},
});

const BlockFormat& block_format_of(const Call& call) {
  const std::string_view name = call.string("format");
  if (const auto* found = std::ranges::find(block_formats, name, &BlockFormat::name); found != block_formats.end()) {
    return *found;
  }
  throw call.fault(FaultKind::attribute, "`format` of {} is {}, which ONNX does not define", call.node(), quote(name))
      .help("write the name of a GGUF type in lower case, as in `gguf:q4_0`");
}

}  // namespace

void shapes::pack(Call& call) {
  const ElementType word = chosen_output_type(call, "output_type", ElementType::uint8);
  call.set_type(0, word);
  const Grouping grouping = grouping_of(call);
  call.require_rank_at_least(0, 1);
  if (!call.shape(0)) return;
  std::vector<Expr> dims = to_vector(*call.shape(0));
  Expr& size = dims[call.require_axis(call.integer("axis"), dims.size())];
  size = words_for(size, grouping, word);
  call.set_shape(0, dims);
}

void shapes::unpack(Call& call) {
  const Grouping grouping = grouping_of(call);
  call.require_rank_at_least(0, 1);
  call.require_rank(1, 0);
  const Expr count = call.scalar(1);
  if (is_at_most(count, -1)) {
    throw call.fault(FaultKind::shape, "{} is asked for {} codes", call.node(), count)
        .help("pass the number of codes that were packed as {}", call.name(1));
  }
  if (!call.shape(0)) return;
  std::vector<Expr> dims = to_vector(*call.shape(0));
  const std::size_t axis = call.require_axis(call.integer("axis"), dims.size());
  call.require_dim(0, static_cast<std::int64_t>(axis), words_for(count, grouping, call.in(0).element),
                   fmt::format("the number of words that hold {} codes", count));
  dims[axis] = count;
  call.set_shape(0, dims);
}

void shapes::dequantize_blocks(Call& call) {
  call.set_type(0, chosen_output_type(call, "output_dtype", ElementType::float32));
  const BlockFormat& format = block_format_of(call);
  check_not_empty(call, "shape");
  const std::span<const std::int64_t> sizes = call.items<std::int64_t>("shape");
  if (std::ranges::min(sizes) < 0) {
    throw call
        .fault(FaultKind::attribute, "`shape` of {} is {}, which has a negative size", call.node(), list_text(sizes))
        .help("spell out every size; -1 is not worked out here");
  }
  if (sizes.back() % format.elements != 0) {
    throw call
        .fault(FaultKind::attribute, "`shape` of {} ends in {}, but {} has blocks of {} elements", call.node(),
               sizes.back(), quote(format.name), format.elements)
        .help("end it in a multiple of {}; GGUF lists a tensor's sizes in the reverse order", format.elements);
  }
  const std::vector<Expr> dims(sizes.begin(), sizes.end());
  call.require_shape(0, {floor_div(product(dims), format.elements) * format.bytes},
                     fmt::format("[{} bytes for every {} elements of `shape`]", format.bytes, format.elements));
  call.set_shape(0, dims);
}

}  // namespace onnxlint
