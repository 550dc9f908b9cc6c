#pragma once

// Protobuf's wire format, walked in place. The protobuf library would copy every weight into memory.

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "linter/model/place.h"
#include "linter/platform/byte_source.h"

namespace onnxlint {

/// Protobuf's own limits, beyond which no runtime loads a model.
constexpr std::uint64_t largest_message = (std::uint64_t{1} << 31) - 1;
constexpr int deepest_message = 100;

class WireError : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    truncated,  ///< A field of the outermost message runs past the end of the file.
    corrupt,
    too_deep,
  };

  WireError(Kind why, std::uint64_t where, const char* what, std::uint64_t needed = 0)
      : std::runtime_error(what), kind(why), offset(where), needed_size(needed) {}

  Kind kind;
  std::uint64_t offset;       ///< Where the bad field starts.
  std::uint64_t needed_size;  ///< If truncated: the least size of the whole file, or 0 if even that is cut off.
};

enum class WireType : std::uint8_t { varint = 0, fixed64 = 1, bytes = 2, group = 3, end_group = 4, fixed32 = 5 };

/// Field tags, to compare `message.tag()` with. A known field of the wrong wire type is unknown, as in protobuf.
constexpr std::uint32_t tag_of(std::uint32_t field, WireType type) { return field << 3U | static_cast<unsigned>(type); }
constexpr std::uint32_t varint_tag(std::uint32_t field) { return tag_of(field, WireType::varint); }
constexpr std::uint32_t bytes_tag(std::uint32_t field) { return tag_of(field, WireType::bytes); }
constexpr std::uint32_t fixed32_tag(std::uint32_t field) { return tag_of(field, WireType::fixed32); }

/// Steps through the fields of one message. Throws `WireError`.
class WireMessage {
 public:
  /// The outermost message. The source must be no larger than `largest_message`.
  explicit WireMessage(ByteSource& source) : WireMessage(source, {0, static_cast<std::uint32_t>(source.size())}, 0) {}
  WireMessage(ByteSource& source, Place place, int depth)
      : source_(&source), place_(place), at_(place.offset), depth_(depth) {}

  /// Moves to the next field, without reading its content if it has a length. False at the end.
  [[gnu::always_inline]] bool next() {
    if (at_ >= place_.end()) return false;
    // Most fields are short names or small numbers, where the tag and what follows it take a byte each.
    const std::string_view head = source_->read(at_, 2);
    if (head.size() < 2 || at_ + 2 > place_.end()) return next_of_any_form();
    const std::uint32_t tag = static_cast<unsigned char>(head[0]);
    const std::uint32_t second = static_cast<unsigned char>(head[1]);
    const auto start = static_cast<std::uint32_t>(at_);
    if ((tag | second) >= 0x80 || tag >> 3U == 0) return next_of_any_form();
    if (tag == bytes_tag(tag >> 3U) && at_ + 2 + second <= place_.end()) {
      content_ = {start + 2, second};
    } else if (tag == varint_tag(tag >> 3U)) {
      content_ = {start + 1, 1};
      number_ = second;
    } else {
      return next_of_any_form();
    }
    tag_ = tag;
    field_start_ = std::exchange(at_, content_.end());
    return true;
  }

  /// Steps over short texts while `is_passed(field, text)` holds, much faster than `next`. It may stop at any field.
  /// Gives the offset that it has come to. `is_passed` must not read the source.
  template <class IsPassed>
  std::uint64_t pass_short_texts(const IsPassed& is_passed) {
    constexpr std::uint64_t most_at_once = 512;
    const std::string_view bytes = source_->read(at_, std::min(most_at_once, place_.end() - at_));
    std::size_t passed = 0;
    while (passed + 2 <= bytes.size()) {
      const std::uint32_t tag = static_cast<unsigned char>(bytes[passed]);
      const std::uint32_t length = static_cast<unsigned char>(bytes[passed + 1]);
      const bool is_short_text = (tag | length) < 0x80 && tag >> 3U != 0 && tag == bytes_tag(tag >> 3U);
      if (!is_short_text || passed + 2 + length > bytes.size()) break;
      if (!is_passed(tag >> 3U, std::string_view(bytes.data() + passed + 2, length))) break;
      passed += 2 + length;
    }
    return at_ += passed;
  }

  [[nodiscard]] std::uint32_t tag() const { return tag_; }
  [[nodiscard]] std::uint32_t field() const { return tag_ >> 3U; }
  [[nodiscard]] WireType wire_type() const { return static_cast<WireType>(tag_ & 7U); }
  [[nodiscard]] Place place() const { return place_; }

  /// Where the current field's tag lies.
  [[nodiscard]] std::uint64_t field_start() const { return field_start_; }
  /// The value of a varint field.
  [[nodiscard]] std::int64_t integer() const { return static_cast<std::int64_t>(number_); }
  /// Where the current field's content lies, after its tag and length.
  [[nodiscard]] Place content() const { return content_; }
  /// The content; valid until the source is read again.
  [[nodiscard]] std::string_view text() const { return source_->read(content_.offset, content_.length); }
  /// The content as a nested message.
  [[nodiscard]] WireMessage message() const {
    if (depth_ >= deepest_message) refuse_depth();
    return {*source_, content_, depth_ + 1};
  }

  /// Calls `take(std::int64_t)` for each entry of a repeated varint field, packed or not.
  template <class Take>
  void each_integer(const Take& take) const {
    if (wire_type() == WireType::varint) {
      take(integer());
      return;
    }
    WireMessage packed(*source_, content_, depth_ + 1);
    while (packed.at_ < content_.end()) take(static_cast<std::int64_t>(packed.read_varint()));
  }

  /// Calls `take(T)` for each entry of a repeated field of fixed width, packed or not.
  template <class T, class Take>
  void each_fixed(const Take& take) const {
    require_multiple_of(sizeof(T));
    for (std::uint64_t at = content_.offset; at < content_.end(); at += sizeof(T)) {
      T value{};
      source_->read(at, sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
      take(value);
    }
  }

  void require_multiple_of(std::size_t width) const;

 private:
  bool next_of_any_form();
  std::uint64_t read_varint();
  void read_field();
  void take_content(std::uint64_t length);
  void skip_group();
  [[noreturn]] void refuse_depth() const;
  [[noreturn]] void overrun(std::uint64_t needed_size) const;
  [[noreturn]] void corrupt(const char* what) const;

  ByteSource* source_;
  Place place_;
  Place content_;
  std::uint64_t at_;
  std::uint64_t field_start_ = at_;
  std::uint64_t number_ = 0;
  std::uint32_t tag_ = 0;
  int depth_;
};

}  // namespace onnxlint
