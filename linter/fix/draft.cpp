#include "linter/fix/draft.h"

#include <fmt/format.h>

#include "linter/edit/rewrite.h"
#include "linter/load/load.h"
#include "linter/ops/custom_operators.h"

namespace onnxlint {

void Draft::apply(const Edits& edits) {
  if (obstacle_) throw FixRefused(*obstacle_);
  if (original_.is_text) {
    throw FixRefused(
        "it is a text model, whose comments and layout would be lost; mend it by hand, or fix its binary form");
  }
  original_.progress->begin("writing the fixed model");
  auto file = std::make_unique<PendingFile>(folder_);
  rewrite(edits, [&](std::string_view bytes) { file->write(bytes); });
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
