#include "linter/fix/draft.h"

#include <fmt/format.h>

#include "linter/edit/rewrite.h"
#include "linter/fix/retype.h"
#include "linter/load/load.h"
#include "linter/ops/custom_operators.h"

namespace onnxlint {

void Draft::apply(const Edits& edits) {
  if (obstacle_) throw FixRefused(*obstacle_);
  original_.progress->begin("writing the fixed model");
  auto file = std::make_unique<PendingFile>(folder_);
  if (original_text_) {
    std::string encoded;
    rewrite(edits, [&](std::string_view bytes) { encoded += bytes; });
    text_ = retype(file_ ? text_ : *original_text_, encoded);
    file->write(text_);
  } else {
    rewrite(edits, [&](std::string_view bytes) { file->write(bytes); });
  }
  Loaded loaded = load_model(file->read());
  if (const auto* const unreadable = std::get_if<Unreadable>(&loaded)) {
    throw FixRefused(fmt::format("the result would not be a model: {}", unreadable->message));
  }
  model_ = std::get<std::unique_ptr<Model>>(std::move(loaded));
  attach_like(*model_, original_);
  file_ = std::move(file);
}

void Draft::apply_with_own_data(const Edits& edits) {
  apply(edits);
  model_->data_folder = folder_;
  model_->file_path.clear();
}

}  // namespace onnxlint
