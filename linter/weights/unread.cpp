#include "linter/weights/unread.h"

namespace onnxlint {

Unread why_unread(const Tensor& tensor, const DataFiles& files) {
  const ExternalFile* const file = files.file_of(tensor);
  if (!file) return Unread::malformed;
  if (file->status == ExternalFile::Status::unchecked) return Unread::no_folder;
  if (file->status == ExternalFile::Status::unsafe) return Unread::unsafe_file;
  const bool is_well_formed = tensor.raw_size() && !tensor.is_segment && !external_range(tensor).malformed;
  return is_well_formed ? Unread::lacking_file : Unread::malformed;
}

std::string_view in_words(Unread cause) {
  switch (cause) {
    case Unread::no_folder:
      return "the values of the external weights, since the model has no folder";
    case Unread::lacking_file:
      return "the values of weights whose data file is missing, unreadable or does not fit";
    case Unread::unsafe_file:
      return "the values of weights whose data file is unsafe to open";
    case Unread::malformed:
      break;
  }
  return "the values of tensors that are malformed or of an unknown type";
}

void note_unread(const Tensor& tensor, const DataFiles& files, const Shortfalls& shortfalls) {
  shortfalls.add("weights", std::string(in_words(why_unread(tensor, files))));
}

}  // namespace onnxlint
