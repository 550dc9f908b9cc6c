#include "linter/cost/activations.h"

#include <span>
#include <utility>

namespace onnxlint {

Amount bytes_of(const Facts& facts) {
  if (facts.is_tensor()) {
    const int bits = bits_of(facts.element);
    if (bits == 0) return Amount::unknown();
    return bits < 8 ? ceil_div(facts.count() * bits, 8) : elements_of(facts) * (bits / 8);
  }
  const Expr length = facts.shape && facts.shape->size() == 1 ? facts.shape->front() : Expr();
  if (facts.items && length.number()) {
    Amount bytes;
    for (const Facts& item : std::span(facts.items, static_cast<std::size_t>(*length.number())))
      bytes = bytes + bytes_of(item);
    return bytes;
  }
  const Amount item = facts.item ? bytes_of(*facts.item) : Amount::unknown();
  return facts.kind == TypeKind::optional && !length.is(0) ? item : item * length;
}

Activations::Activations(const Graph& graph) {
  for (const Node& node : graph.nodes) node.for_each_read([&](const Value& read) { ++reads_left_[&read]; });
  for (const ValueInfo& output : graph.outputs) ++reads_left_[output.value];
}

bool Activations::hold(const Value& value, const Amount& bytes) {
  Amount total = bytes_ + bytes;
  if (!total.is_known()) return false;
  bytes_ = std::move(total);
  buffer_of_[&value] = buffers_.size();
  buffers_.push_back({bytes});
  return true;
}

void Activations::share(const Value& view, const Value& original) {
  const auto found = buffer_of_.find(&original);
  if (found == buffer_of_.end()) return;
  const std::size_t buffer = found->second;
  ++buffers_[buffer].holders;
  buffer_of_[&view] = buffer;
}

void Activations::release_if_unread(const Value& value) {
  const auto found = buffer_of_.find(&value);
  if (found == buffer_of_.end() || reads_left_[&value] > 0) return;
  Buffer& buffer = buffers_[found->second];
  if (--buffer.holders == 0) bytes_ = bytes_ - std::exchange(buffer.bytes, {});
  buffer_of_.erase(found);
}

void Activations::release_after(const Node& node) {
  node.for_each_read([&](const Value& read) {
    --reads_left_[&read];
    release_if_unread(read);
  });
  for (const Value* output : node.outputs) {
    if (output) release_if_unread(*output);
  }
}

}  // namespace onnxlint
