#pragma once

#include <memory>
#include <optional>
#include <string>

#include "linter/edit/edits.h"
#include "linter/platform/pending_file.h"

namespace onnxlint {

/// A model on its way from the original to the fixed one. The original is only read.
class Draft {
 public:
  /// Its files are made in `folder`. If there is an `obstacle`, the first change is refused with it. They are binary,
  /// unless `text` is the content of the original's file, in ONNX's text syntax.
  Draft(const Model& original, std::string folder, std::optional<std::string> obstacle,
        std::optional<std::string> text = {})
      : original_(original),
        folder_(std::move(folder)),
        obstacle_(std::move(obstacle)),
        original_text_(std::move(text)) {}

  [[nodiscard]] const Model& model() const { return model_ ? *model_ : original_; }
  [[nodiscard]] const Model& original() const { return original_; }
  [[nodiscard]] const std::optional<std::string>& original_text() const { return original_text_; }
  /// Empty until something has been applied, and for a binary draft.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// Null until something has been applied.
  [[nodiscard]] PendingFile* file() const { return file_.get(); }

  /// Writes the edited model and loads it, which ends the life of the last one. Throws `FixRefused` or `IoError`.
  void apply(const Edits& edits);
  /// The same, for edits after which the external data lies in the draft's own folder.
  void apply_with_own_data(const Edits& edits);

 private:
  const Model& original_;
  std::string folder_;
  std::optional<std::string> obstacle_;
  std::optional<std::string> original_text_;
  std::string text_;
  std::unique_ptr<PendingFile> file_;
  std::unique_ptr<Model> model_;
};

}  // namespace onnxlint
