#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"

namespace onnxlint {

/// What decides the size of a pool's output. It has no axes if the node's attributes are unknown or make no sense.
class PoolGeometry {
 public:
  struct Axis {
    std::optional<std::int64_t> size;  ///< Of the input, if it is fixed.
    std::int64_t kernel = 1;
    std::int64_t stride = 1;
    std::int64_t dilation = 1;
    std::int64_t pad_before = 0;
    std::int64_t pad_after = 0;

    /// How far the window can move; absent unless the size is fixed and the window fits.
    [[nodiscard]] std::optional<std::int64_t> slack() const {
      const std::int64_t room = size.value_or(0) + pad_before + pad_after - ((kernel - 1) * dilation) - 1;
      return size && room >= 0 ? std::optional(room) : std::nullopt;
    }
    /// Whether rounding up gives one more window than rounding down.
    [[nodiscard]] std::optional<bool> has_remainder() const {
      if (stride == 1) return false;
      const std::optional<std::int64_t> room = slack();
      return room ? std::optional(*room % stride != 0) : std::nullopt;
    }
  };

  PoolGeometry(const Node& node, const Definitions& definitions, const Inference& inference)
      : ceil_mode_(definitions.integer(node, "ceil_mode").value_or(0) != 0),
        auto_pad_(definitions.string(node, "auto_pad").value_or("NOTSET")) {
    const auto is_reference = [](const Attribute& attribute) { return !attribute.reference.empty(); };
    const Attribute* kernel = node.attribute("kernel_shape");
    if (!kernel || std::ranges::any_of(node.attributes, is_reference)) return;
    const std::size_t count = kernel->list<std::int64_t>().size();
    const Facts& input = inference.of(node.input(0));
    const Dims dims = input.rank() == count + 2 ? input.shape.value_or(Dims()).subspan(2) : Dims();
    bool is_sane = true;
    const auto read = [&](std::string_view name, std::size_t index, std::int64_t least) {
      const Attribute* attribute = node.attribute(name);
      if (!attribute || index >= attribute->list<std::int64_t>().size()) return least;
      const std::int64_t number = attribute->list<std::int64_t>()[index];
      is_sane = is_sane && number >= least && number <= largest;
      return number;
    };
    const bool has_pads = auto_pad_ == "NOTSET";
    for (std::size_t i = 0; i < count; ++i) {
      const Expr size = dims.empty() ? Expr() : dims[i];
      axes_.push_back({.size = size.number() <= largest ? size.number() : std::nullopt,
                       .kernel = read("kernel_shape", i, 1),
                       .stride = read("strides", i, 1),
                       .dilation = read("dilations", i, 1),
                       .pad_before = has_pads ? read("pads", i, 0) : 0,
                       .pad_after = has_pads ? read("pads", i + count, 0) : 0});
    }
    if (!is_sane) axes_.clear();
  }

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] bool ceil_mode() const { return ceil_mode_; }
  [[nodiscard]] std::string_view auto_pad() const { return auto_pad_; }
  [[nodiscard]] bool pads_to_same() const { return auto_pad_.starts_with("SAME"); }

  /// Whether `ceil_mode` makes the output larger.
  [[nodiscard]] std::optional<bool> rounds_up() const {
    if (axes_.empty()) return std::nullopt;
    if (!ceil_mode_ || pads_to_same()) return false;
    if (std::ranges::any_of(axes_, [](const Axis& axis) { return axis.has_remainder() == true; })) return true;
    const bool is_known = std::ranges::all_of(axes_, [](const Axis& axis) { return axis.has_remainder() == false; });
    return is_known ? std::optional(false) : std::nullopt;
  }

 private:
  static constexpr std::int64_t largest = std::int64_t{1} << 30U;  // Keeps the arithmetic from overflowing.

  bool ceil_mode_;
  std::string_view auto_pad_;
  std::vector<Axis> axes_;
};

}  // namespace onnxlint
