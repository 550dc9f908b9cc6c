#include "rules/security/content/unused_data.h"

#include <algorithm>
#include <map>

#include "linter/load/tensor_stream.h"

namespace onnxlint::rules {
namespace {

using Range = std::pair<std::uint64_t, std::uint64_t>;

// Absent if a tensor is malformed or cut off, and so nobody can say what it covers.
std::optional<std::vector<Range>> ranges_in_use(const Model& model, const std::vector<const DataFile*>& spellings) {
  std::vector<Range> ranges;
  for (const DataFile* data : spellings) {
    for (const DataFile::Part& part : data->parts) {
      const std::optional<Extent> extent = find_extent(model, *part.tensor, &data->file);
      if (!extent) return std::nullopt;
      ranges.emplace_back(extent->offset, extent->offset + extent->size);
    }
  }
  std::ranges::sort(ranges);
  return ranges;
}

void read_gap(const Extent& gap, TensorStream& stream, UnusedData& unused, const Progress& progress) {
  bool is_padding = true;
  progress.reading->total += gap.size;
  stream.read(gap, [&](const Chunk& chunk) {
    progress.count_read(chunk.bytes.size());
    const std::size_t start = is_padding ? chunk.bytes.find_first_not_of('\0') : 0;
    if (start == std::string_view::npos || unused.foreign) return;
    std::optional<ForeignContent> found =
        is_padding ? foreign_at_start(chunk.with_lookahead.substr(start)) : std::nullopt;
    if (found) found->offset += start;
    if (!found) found = find_foreign(chunk.with_lookahead, start, chunk.bytes.size());
    if (found) found->offset += gap.offset + chunk.offset;
    unused.foreign = found;
    is_padding = false;
  });
  if (is_padding) return;
  if (unused.size == 0) unused.first_offset = gap.offset;
  unused.size += gap.size;
}

}  // namespace

std::vector<UnusedData> find_unused_data(const Model& model, std::span<const DataFile> files) {
  std::map<std::string_view, std::vector<const DataFile*>> by_path;
  for (const DataFile& data : files) {
    if (data.file.status == ExternalFile::Status::present) by_path[data.file.path].push_back(&data);
  }
  std::vector<UnusedData> all;
  TensorStream stream(model.bytes);
  for (const auto& [path, spellings] : by_path) {
    std::optional<std::vector<Range>> ranges = ranges_in_use(model, spellings);
    if (!ranges) continue;
    UnusedData unused{.data = spellings.front()};
    const ExternalFile& file = unused.data->file;
    ranges->emplace_back(file.size, file.size);
    std::uint64_t covered = 0;
    for (const auto& [begin, end] : *ranges) {
      if (begin > covered)
        read_gap({.file = &file, .offset = covered, .size = begin - covered}, stream, unused, *model.progress);
      covered = std::max(covered, end);
    }
    if (unused.size > 0) all.push_back(unused);
  }
  return all;
}

}  // namespace onnxlint::rules
