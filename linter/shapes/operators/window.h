#pragma once

// The geometry of a kernel that slides over an image: what convolutions and pools have in common.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "linter/shapes/call.h"

namespace onnxlint {

/// Where the channels are: [N,C,spatial...] or [N,spatial...,C].
enum class Channels : std::uint8_t { first, last };

/// A batch of images, whose rank is at least 2.
struct Image {
  Dims dims;
  Channels order = Channels::first;

  [[nodiscard]] const Expr& channels() const { return order == Channels::first ? dims[1] : dims.back(); }
  [[nodiscard]] Dims spatial() const { return dims.subspan(order == Channels::first ? 2 : 1, dims.size() - 2); }
  /// The shape of a batch of the same length and layout, with `size_of(axis)` on each spatial axis.
  template <class SizeOf>
  [[nodiscard]] std::vector<Expr> resized(const Expr& channel_count, const SizeOf& size_of) const {
    std::vector<Expr> result(dims.size(), channel_count);
    result[0] = dims[0];
    for (std::size_t axis = 0; axis + 2 < dims.size(); ++axis) {
      result[axis + (order == Channels::first ? 2 : 1)] = size_of(axis);
    }
    return result;
  }
};

inline constexpr std::string_view kernel_need = "needs a size of {0} for its kernel, and gets {1}";

/// The attributes `kernel_shape`, `strides`, `dilations`, `pads` and `auto_pad`, checked.
class Window {
 public:
  /// `axes` is the number of spatial axes, if that is known.
  Window(Call& call, std::optional<std::size_t> axes);

  /// Empty if the node has no `kernel_shape`.
  [[nodiscard]] std::span<const std::int64_t> kernel() const { return kernel_; }
  [[nodiscard]] std::int64_t stride(std::size_t axis) const { return axis < strides_.size() ? strides_[axis] : 1; }
  [[nodiscard]] std::int64_t dilation(std::size_t axis) const {
    return axis < dilations_.size() ? dilations_[axis] : 1;
  }
  [[nodiscard]] Expr pad_before(std::size_t axis) const { return axis < pads_.size() / 2 ? pads_[axis] : 0; }
  [[nodiscard]] Expr pad_after(std::size_t axis) const {
    return axis < pads_.size() / 2 ? pads_[axis + (pads_.size() / 2)] : 0;
  }
  [[nodiscard]] Expr padding(std::size_t axis) const { return pad_before(axis) + pad_after(axis); }
  /// Whether `auto_pad` is `SAME_UPPER` or `SAME_LOWER`.
  [[nodiscard]] bool pads_to_same() const { return auto_pad_.starts_with("SAME"); }
  /// Whether the node has both `pads` and `auto_pad`. Then `auto_pad` counts.
  [[nodiscard]] bool is_padded_twice() const { return is_padded_twice_; }

  /// How many elements a dilated kernel spans.
  [[nodiscard]] Expr extent(std::size_t axis, const Expr& kernel_size) const;
  /// How far the kernel can move; negative if it does not fit. Disregards `pads_to_same`.
  [[nodiscard]] Expr slack(std::size_t axis, const Expr& size, const Expr& kernel_size) const;
  /// How many positions the kernel takes. Throws if it has none.
  [[nodiscard]] Expr positions(std::size_t axis, const Expr& size, const Expr& kernel_size) const;

  [[nodiscard]] Fault does_not_fit(std::size_t axis, const Expr& size, const Expr& kernel_size) const;
  [[nodiscard]] Fault padded_twice() const;

 private:
  Call& call_;
  std::span<const std::int64_t> kernel_;
  std::span<const std::int64_t> strides_;
  std::span<const std::int64_t> dilations_;
  std::span<const std::int64_t> pads_;
  std::string_view auto_pad_;
  bool is_padded_twice_ = false;
};

/// A list attribute with `per_axis` values for each spatial axis, none below `least`. Empty if the node lacks it
/// or its length is wrong.
std::span<const std::int64_t> spatial_attribute(const Call& call, std::string_view name,
                                                std::optional<std::size_t> axes, std::int64_t least,
                                                std::size_t per_axis = 1);

/// Which inputs of a convolution are which. The image is always the first, and the weight is [M,C/group,kernel...].
struct Convolution {
  std::size_t weight = 1;
  std::optional<std::size_t> bias;
  Channels order = Channels::first;
};

// These check the node and give its first output a shape. They leave the element type alone.
void infer_convolution(Call& call, const Convolution& inputs);
void infer_pool(Call& call, Channels order = Channels::first);
void infer_global_pool(Call& call, Channels order = Channels::first);

}  // namespace onnxlint
