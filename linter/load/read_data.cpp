#include "linter/load/read_data.h"

#include <algorithm>
#include <vector>

#include "linter/load/wire_schema.h"

namespace onnxlint {
namespace {

// Longer runs of variable-length integers are weights, and are not read just to be counted.
constexpr std::uint32_t longest_counted_run = 64 << 10;

Dim read_dim(WireMessage message, Arena& arena) {
  Dim dim;
  while (message.next()) {
    if (message.tag() == varint_tag(1)) dim = {.size = message.integer()};
    if (message.tag() == bytes_tag(2)) dim = {.name = arena.text(message.text())};
  }
  return dim;
}

std::span<const Dim> read_shape(WireMessage message, Arena& arena) {
  std::vector<Dim> dims;
  while (message.next()) {
    if (message.tag() == bytes_tag(1)) dims.push_back(read_dim(message.message(), arena));
  }
  return arena.copy(dims);
}

Type read_tensor_type(TypeKind kind, WireMessage message, Arena& arena) {
  Type type{.kind = kind};
  while (message.next()) {
    if (message.tag() == varint_tag(1)) type.element = static_cast<ElementType>(message.integer());
    if (message.tag() == bytes_tag(2)) type.shape = read_shape(message.message(), arena);
  }
  return type;
}

Type read_container_type(TypeKind kind, WireMessage message, Arena& arena) {
  Type type{.kind = kind};
  const bool is_map = kind == TypeKind::map;
  while (message.next()) {
    if (is_map && message.tag() == varint_tag(1)) type.element = static_cast<ElementType>(message.integer());
    if (message.tag() == bytes_tag(is_map ? 2 : 1)) type.item = &arena.make(read_type(message.message(), arena));
  }
  return type;
}

Payload count_fixed(DataField field, const WireMessage& message, std::size_t width) {
  message.require_multiple_of(width);
  const std::uint64_t count = message.content().length / width;
  return {field, count, count};
}

Payload count_varints(DataField field, const WireMessage& message) {
  const std::uint64_t bytes = message.content().length;
  if (bytes > longest_counted_run) return {field, (bytes + 9) / 10, bytes};
  std::uint64_t count = 0;
  message.each_integer([&](std::int64_t) { ++count; });
  return {field, count, count};
}

void add_payload(std::vector<Payload>& payloads, const Payload& more) {
  const auto found = std::ranges::find(payloads, more.field, &Payload::field);
  if (found == payloads.end()) {
    payloads.push_back(more);
  } else if (more.field == DataField::raw_data) {
    *found = more;  // Not a repeated field: the last one counts.
  } else {
    found->at_least += more.at_least;
    found->at_most += more.at_most;
  }
}

// Absent unless the field holds elements. Field 1 has integers too, but they are the `dims`.
std::optional<Payload> read_payload(const WireMessage& message) {
  const auto field = static_cast<DataField>(message.field());
  const std::optional<Content> content = content_of(message, Content::tensor);
  if (content == Content::reals) return count_fixed(field, message, sizeof(float));
  if (content == Content::doubles) return count_fixed(field, message, sizeof(double));
  if (content == Content::integers && message.field() != 1) return count_varints(field, message);
  if (message.tag() == bytes_tag(9)) return count_fixed(field, message, 1);
  if (message.tag() == bytes_tag(6)) return Payload{field, 1, 1};
  return std::nullopt;
}

}  // namespace

MetadataEntry read_entry(WireMessage message, Arena& arena) {
  MetadataEntry entry;
  while (message.next()) {
    if (message.tag() == bytes_tag(1)) entry.key = arena.text(message.text());
    if (message.tag() == bytes_tag(2)) entry.value = arena.text(message.text());
  }
  return entry;
}

Type read_type(WireMessage message, Arena& arena) {
  Type type;
  while (message.next()) {
    const std::uint32_t tag = message.tag();
    if (tag == bytes_tag(1)) type = read_tensor_type(TypeKind::tensor, message.message(), arena);
    if (tag == bytes_tag(4)) type = read_container_type(TypeKind::sequence, message.message(), arena);
    if (tag == bytes_tag(5)) type = read_container_type(TypeKind::map, message.message(), arena);
    if (tag == bytes_tag(8)) type = read_tensor_type(TypeKind::sparse_tensor, message.message(), arena);
    if (tag == bytes_tag(9)) type = read_container_type(TypeKind::optional, message.message(), arena);
    if (tag == bytes_tag(7)) {
      check_field(message, Content::type);
      type = {.kind = TypeKind::opaque};
    }
  }
  return type;
}

ValueInfo read_value_info(WireMessage message, Arena& arena) {
  ValueInfo info{.place = message.place()};
  std::vector<MetadataEntry> metadata;
  while (message.next()) {
    if (message.tag() == bytes_tag(1)) info.name = arena.text(message.text());
    if (message.tag() == bytes_tag(2)) info.type = &arena.make(read_type(message.message(), arena));
    if (message.tag() == bytes_tag(4)) metadata.push_back(read_entry(message.message(), arena));
  }
  info.metadata = {arena.copy(metadata)};
  return info;
}

Tensor read_tensor(WireMessage message, Arena& arena) {
  Tensor tensor{.place = message.place()};
  std::vector<std::int64_t> dims;
  std::vector<Payload> payloads;
  std::vector<MetadataEntry> external_data;
  while (message.next()) {
    const std::uint32_t tag = message.tag();
    if (tag == varint_tag(1) || tag == bytes_tag(1))
      message.each_integer([&](std::int64_t dim) { dims.push_back(dim); });
    if (tag == varint_tag(2)) tensor.type = static_cast<ElementType>(message.integer());
    if (tag == bytes_tag(3)) tensor.is_segment = true;
    if (tag == bytes_tag(8)) tensor.name = arena.text(message.text());
    if (tag == bytes_tag(13)) external_data.push_back(read_entry(message.message(), arena));
    if (tag == varint_tag(14)) tensor.is_external = message.integer() == 1;
    if (tag == bytes_tag(3) || tag == bytes_tag(16)) check_field(message, Content::tensor);
    if (const std::optional<Payload> payload = read_payload(message)) add_payload(payloads, *payload);
  }
  std::erase_if(payloads, [](const Payload& payload) { return payload.at_most == 0; });
  tensor.dims = arena.copy(dims);
  tensor.payloads = arena.copy(payloads);
  tensor.external_data = {arena.copy(external_data)};
  return tensor;
}

SparseTensor read_sparse_tensor(WireMessage message, Arena& arena) {
  SparseTensor tensor{.place = message.place()};
  std::vector<std::int64_t> dims;
  while (message.next()) {
    if (message.tag() == bytes_tag(1)) tensor.values = &arena.make(read_tensor(message.message(), arena));
    if (message.tag() == bytes_tag(2)) tensor.indices = &arena.make(read_tensor(message.message(), arena));
    if (message.tag() == bytes_tag(3) || message.tag() == varint_tag(3)) {
      message.each_integer([&](std::int64_t dim) { dims.push_back(dim); });
    }
  }
  tensor.dims = arena.copy(dims);
  return tensor;
}

}  // namespace onnxlint
