#include "linter/load/wire.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace onnxlint {

static_assert(std::endian::native == std::endian::little, "fixed-width fields are copied as they are");

bool WireMessage::next_of_any_form() {
  while (at_ < place_.end()) {
    read_field();
    if (wire_type() == WireType::end_group) corrupt("a group ends that never began");
    if (wire_type() != WireType::group) return true;
    skip_group();
  }
  return false;
}

void WireMessage::refuse_depth() const {
  throw WireError(WireError::Kind::too_deep, field_start_, "messages nest too deep");
}

void WireMessage::require_multiple_of(std::size_t width) const {
  if (content_.length % width != 0) corrupt("a list of numbers ends inside a number");
}

std::uint64_t WireMessage::read_varint() {
  constexpr std::size_t longest = 10;
  const std::size_t room = std::min<std::uint64_t>(longest, place_.end() - at_);
  const std::string_view bytes = source_->read(at_, room);
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    value |= std::uint64_t{byte & 0x7FU} << (7 * i);
    if (byte < 0x80) {
      at_ += i + 1;
      return value;
    }
  }
  if (bytes.size() == longest) corrupt("a number is longer than 64 bits");
  // Only a survey of a damaged file enters a message that the file's end cuts short.
  if (bytes.size() < room) throw WireError(WireError::Kind::truncated, field_start_, "the file ends inside a number");
  overrun(0);
}

inline void WireMessage::take_content(std::uint64_t length) {
  if (length > largest_message) corrupt("a field claims more than 2 GiB");
  if (at_ + length > place_.end()) overrun(at_ + length);
  content_ = {static_cast<std::uint32_t>(at_), static_cast<std::uint32_t>(length)};
  at_ += length;
}

void WireMessage::read_field() {
  field_start_ = at_;
  tag_ = static_cast<std::uint32_t>(read_varint());
  if (field() == 0 || at_ - field_start_ > 5) corrupt("a field has no valid number");
  switch (wire_type()) {
    case WireType::varint: {
      const std::uint64_t start = at_;
      number_ = read_varint();
      content_ = {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(at_ - start)};
      return;
    }
    case WireType::bytes: {
      const std::uint64_t start = at_;
      const std::uint64_t length = read_varint();
      if (at_ - start > 5) corrupt("a field has no valid length");
      take_content(length);
      return;
    }
    case WireType::fixed32:
      take_content(4);
      return;
    case WireType::fixed64:
      take_content(8);
      return;
    case WireType::group:
    case WireType::end_group:
      return;
  }
  corrupt("a field has no valid wire type");
}

void WireMessage::skip_group() {
  std::vector<std::uint32_t> open{field()};
  while (!open.empty()) {
    if (depth_ + static_cast<int>(open.size()) > deepest_message) corrupt("groups nest too deep");
    if (at_ == place_.end()) corrupt("a group never ends");
    read_field();
    if (wire_type() == WireType::group) open.push_back(field());
    if (wire_type() != WireType::end_group) continue;
    if (open.back() != field()) corrupt("a group ends that never began");
    open.pop_back();
  }
}

void WireMessage::overrun(std::uint64_t needed_size) const {
  if (depth_ > 0) corrupt("a field runs past the end of the message that holds it");
  throw WireError(WireError::Kind::truncated, field_start_, "a field runs past the end of the file", needed_size);
}

void WireMessage::corrupt(const char* what) const { throw WireError(WireError::Kind::corrupt, field_start_, what); }

}  // namespace onnxlint
