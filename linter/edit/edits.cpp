#include "linter/edit/edits.h"

#include "linter/load/text/wire_writer.h"

namespace onnxlint {
namespace {

template <class Matches>
std::vector<Place> find_fields(ByteSource& bytes, Place message, const Matches& matches) {
  std::vector<Place> found;
  for (WireMessage fields(bytes, message, 0); fields.next();) {
    if (matches(fields)) found.push_back(fields.content());
  }
  return found;
}

}  // namespace

Place Edits::root() const { return WireMessage(*model_->bytes).place(); }

// The same number with another wire type is an unknown field. The loader skips it, so it must not be counted.
std::vector<Place> Edits::find(Place message, std::uint32_t field) const {
  return find_fields(*model_->bytes, message, [&](const WireMessage& each) { return each.tag() == bytes_tag(field); });
}

void Edits::set(Place message, std::uint32_t field, std::string fields) {
  const std::vector<Place> found =
      find_fields(*model_->bytes, message, [&](const WireMessage& each) { return each.field() == field; });
  if (found.empty()) {
    append(message, std::move(fields));
    return;
  }
  replace(found.front(), std::move(fields));
  for (const Place& further : std::span(found).subspan(1)) remove(further);
}

void Edits::add(const Edits& others) {
  if (!others.refusal_.empty()) throw FixRefused(others.refusal_);
  edits_.insert(edits_.end(), others.edits_.begin(), others.edits_.end());
}

std::string integer_field(std::uint32_t field, std::int64_t value) {
  WireWriter writer;
  writer.integer(field, value);
  return writer.release();
}

std::string bytes_field(std::uint32_t field, std::string_view content) {
  WireWriter writer;
  writer.bytes(field, content);
  return writer.release();
}

}  // namespace onnxlint
