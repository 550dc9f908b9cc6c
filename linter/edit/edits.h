#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "linter/model/model.h"

namespace onnxlint {

/// Why a model is left as it is: a clause.
class FixRefused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One change to a model's encoding. A field is named by the place of its content.
struct Edit {
  enum class Kind : std::uint8_t { insert_before, replace, substitute, append };

  Kind kind = Kind::replace;
  Place target;
  std::string fields;  ///< Encoded, with their tags.
  Place source;        ///< For `substitute`.
};

/// Changes to one model. They work on its bytes, so whatever they do not name stays as it is, known to us or not.
class Edits {
 public:
  explicit Edits(const Model& model) : model_(&model) {}

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] std::span<const Edit> all() const { return edits_; }
  /// The outermost message.
  [[nodiscard]] Place root() const;
  /// The occurrences of a field that holds a string or a message.
  [[nodiscard]] std::vector<Place> find(Place message, std::uint32_t field) const;

  void remove(Place field) { replace(field, {}); }
  void replace(Place field, std::string fields) { edits_.push_back({Edit::Kind::replace, field, std::move(fields)}); }
  void insert_before(Place field, std::string fields) {
    edits_.push_back({Edit::Kind::insert_before, field, std::move(fields)});
  }
  void append(Place message, std::string fields) { edits_.push_back({Edit::Kind::append, message, std::move(fields)}); }
  /// Gives a field the unedited content of another.
  void substitute(Place field, Place source) { edits_.push_back({Edit::Kind::substitute, field, {}, source}); }
  /// Puts `fields` in the place of every occurrence of a field, or at the end if there is none.
  void set(Place message, std::uint32_t field, std::string fields);
  /// Throws the `FixRefused` that `others` hold, if they do.
  void add(const Edits& others);
  /// For a fix that could not be worked out. That matters only if it comes to be applied.
  void refuse(std::string why) { refusal_ = std::move(why); }

  /// Names one of several things that a finding covers. If `[[allow]]` accepts any of them, the fix is not applied.
  void touch(std::string_view subject) { subjects_.push_back(subject); }
  [[nodiscard]] std::span<const std::string_view> subjects() const { return subjects_; }

 private:
  const Model* model_;
  std::vector<std::string_view> subjects_;
  std::vector<Edit> edits_;
  std::string refusal_;
};

std::string integer_field(std::uint32_t field, std::int64_t value);
/// A string or a message.
std::string bytes_field(std::uint32_t field, std::string_view content);

}  // namespace onnxlint
