#include "linter/edit/rewrite.h"

#include <algorithm>
#include <variant>

#include "linter/load/read_model.h"
#include "linter/load/text/wire_writer.h"
#include "linter/ops/custom_operators.h"

namespace onnxlint {
namespace {

// A message's length comes before its content, so the output is first laid out as ranges of the old file and new bytes.
class Layout {
 public:
  explicit Layout(const Edits& edits) : source_(*edits.model().bytes) {
    for (const Edit& edit : edits.all()) edits_.push_back(&edit);
    std::ranges::stable_sort(edits_, {}, offset_of);
    add_message(edits.root());
  }

  void write_to(const ByteSink& write) const {
    for (const Piece& piece : pieces_) {
      if (const auto* const old = std::get_if<Place>(&piece)) {
        copy_bytes(source_, old->offset, old->length, write);
      } else {
        write(std::get<std::string>(piece));
      }
    }
  }

 private:
  using Piece = std::variant<Place, std::string>;
  using Range = std::span<const Edit* const>;

  static std::uint64_t offset_of(const Edit* edit) { return edit->target.offset; }

  [[nodiscard]] Range between(std::uint64_t first, std::uint64_t last) const {
    return {std::ranges::lower_bound(edits_, first, {}, offset_of),
            std::ranges::upper_bound(edits_, last, {}, offset_of)};
  }

  void add_old(std::uint64_t begin, std::uint64_t end) {
    pieces_.emplace_back(Place{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end - begin)});
    size_ += end - begin;
  }

  void add_new(Range edits, Edit::Kind kind) {
    for (const Edit* edit : edits) {
      if (edit->kind != kind) continue;
      pieces_.emplace_back(edit->fields);
      size_ += edit->fields.size();
    }
  }

  void add_message(Place message) {
    std::uint64_t copied = message.offset;
    for (WireMessage field(source_, message, 0); field.next();) {
      const Place content = field.content();
      if (between(content.offset, content.end()).empty()) continue;
      add_old(copied, field.field_start());
      copied = content.end();
      add_edited(field);
    }
    add_old(copied, message.end());
    add_new(between(message.offset, message.offset), Edit::Kind::append);
  }

  void add_edited(const WireMessage& field) {
    const Range own = between(field.content().offset, field.content().offset);
    add_new(own, Edit::Kind::insert_before);
    if (const auto replacement = std::ranges::find(own, Edit::Kind::replace, &Edit::kind); replacement != own.end()) {
      add_new({replacement, 1}, Edit::Kind::replace);
      return;
    }
    const std::size_t header = pieces_.size();
    pieces_.emplace_back();
    const std::uint64_t size_before = size_;
    if (const auto other = std::ranges::find(own, Edit::Kind::substitute, &Edit::kind); other != own.end()) {
      add_old((*other)->source.offset, (*other)->source.end());
    } else {
      add_message(field.content());
    }
    WireWriter writer;
    writer.varint(field.tag());
    writer.varint(size_ - size_before);
    size_ += writer.written().size();
    pieces_[header] = writer.release();
  }

  ByteSource& source_;
  std::vector<const Edit*> edits_;
  std::vector<Piece> pieces_;
  std::uint64_t size_ = 0;
};

}  // namespace

void copy_bytes(ByteSource& source, std::uint64_t offset, std::uint64_t length, const ByteSink& write) {
  constexpr std::uint64_t buffer_size = 1 << 20;
  for (const std::uint64_t end = offset + length; offset < end;) {
    const std::string_view bytes = source.read(offset, std::min(buffer_size, end - offset));
    if (bytes.empty()) throw IoError("The file changed while it was being read");
    write(bytes);
    offset += bytes.size();
  }
}

void rewrite(const Edits& edits, const ByteSink& write) { Layout(edits).write_to(write); }

std::unique_ptr<Model> try_out(Edits edits) {
  constexpr std::uint32_t largest_kept = 1 << 10;
  const Model& model = edits.model();
  for_each_tensor(model, [&](const Tensor& tensor, const Graph& /*graph*/, const Node* /*holder*/) {
    if (tensor.place.length <= largest_kept) return;
    for (const Payload& payload : tensor.payloads) edits.set(tensor.place, static_cast<unsigned>(payload.field), {});
  });
  std::string bytes;
  rewrite(edits, [&](std::string_view more) { bytes += more; });
  std::unique_ptr<Model> trial = read_model(std::make_shared<ByteSource>(std::move(bytes)));
  attach_like(*trial, model);
  return trial;
}

}  // namespace onnxlint
