#include "linter/analysis/implied_attributes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linter/ops/traits.h"
#include "linter/shapes/budgets.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"

namespace onnxlint {
namespace {

using Implied =
    std::variant<std::monostate, std::vector<std::int64_t>, std::vector<float>, std::vector<std::string_view>>;

// One node that lacks an attribute.
class Implication {
 public:
  Implication(const Node& node, const Schema& schema, Analyses& analyses)
      : node_(node), schema_(schema), analyses_(analyses) {}

  Implied of(std::string_view name) {
    if (schema_.attribute("kernel_shape") || node_.is("Col2Im")) return of_window(name);
    if (has_trait(node_, Trait::recurrent)) return of_recurrent(name);
    if (node_.is("Attention")) return of_attention(name);
    if (node_.is("Scan")) return of_scan(name);
    if (name == "perm" && node_.is("Transpose")) return all_axes(true);
    if (name == "axes") return axes();
    if (name == "end" && node_.is("Shape")) return single(rank(0));
    if (name == "split" && node_.is("Split")) return equal_parts();
    if (name == "dtype" && node_.op->domain.empty()) return element_type();
    return {};
  }

 private:
  using Count = std::optional<std::int64_t>;

  const Facts& in(std::size_t input) { return analyses_.get<Inference>().of(node_.input(input)); }
  Count rank(std::size_t input) { return in(input).rank(); }
  Count dim(std::size_t input, std::int64_t axis) {
    const std::int64_t count = rank(input).value_or(0);
    return axis >= -count && axis < count ? (*in(input).shape)[(axis + count) % count].number() : std::nullopt;
  }
  [[nodiscard]] const Attribute* stated(std::string_view name) const {
    return attribute_or_default(node_, &schema_, name);
  }
  [[nodiscard]] Count integer(std::string_view name) const {
    return stated(name) ? stated(name)->integer() : std::nullopt;
  }

  static Implied single(Count number) { return number ? Implied(std::vector{*number}) : Implied(); }
  static Implied repeated(Count count, std::int64_t number) {
    const bool is_sane = count >= 0 && count <= static_cast<std::int64_t>(2 * budget::values);
    return is_sane ? Implied(std::vector(static_cast<std::size_t>(*count), number)) : Implied();
  }

  // The position of a convolution's weights, whose axes after the first two are the kernel's.
  [[nodiscard]] std::optional<std::size_t> weights() const {
    if (!node_.op->domain.empty() && node_.op->type != "FusedConv") return std::nullopt;  // The layout may differ.
    const auto& list = schema_.inputs.list;
    const auto found =
        std::ranges::find_if(list, [](const Parameter& each) { return each.name == "W" || each.name == "w"; });
    return found == list.end() ? std::nullopt : std::optional<std::size_t>(found - list.begin());
  }

  Count spatial_axes() {
    if (node_.is("Col2Im")) return in(1).count().number();
    const Attribute* const kernel = node_.attribute("kernel_shape");
    if (kernel && kernel->reference.empty()) return std::ssize(kernel->list<std::int64_t>());
    const Count all = weights() && rank(*weights()) ? rank(*weights()) : rank(0);
    return all > 2 ? Count(*all - 2) : std::nullopt;
  }

  Implied of_window(std::string_view name) {
    if (name == "strides" || name == "dilations") return repeated(spatial_axes(), 1);
    if (name == "output_padding") return repeated(spatial_axes(), 0);
    if (name == "pads") {
      const Attribute* const mode = stated("auto_pad");
      const bool is_computed =
          node_.attribute("output_shape") || (mode && mode->string() != "NOTSET" && mode->string() != "VALID");
      const Count count = is_computed ? std::nullopt : spatial_axes();
      return repeated(count ? Count(2 * *count) : count, 0);
    }
    if (name != "kernel_shape" || !weights() || rank(*weights()) <= 2) return {};
    const auto sizes = numbers_of(in(*weights()).shape->subspan(2));
    return sizes ? Implied(*sizes) : Implied();
  }

  Implied of_recurrent(std::string_view name) {
    if (!node_.op->domain.empty()) return {};
    if (name == "hidden_size") return single(dim(2, 2));
    const std::optional<std::string_view> direction =
        stated("direction") ? stated("direction")->string() : std::nullopt;
    if (name != "activations" || !direction) return {};
    std::vector<std::string_view> functions;
    for (int way = 0; way < (direction == "bidirectional" ? 2 : 1); ++way) {
      functions.insert(functions.end(), {"Sigmoid", "Tanh"});
      if (node_.is("LSTM")) functions.emplace_back("Tanh");
    }
    return functions;
  }

  Implied of_attention(std::string_view name) {
    const bool has_heads = rank(0) == 4;
    if (name == "q_num_heads" && has_heads) return single(dim(0, 1));
    if (name == "kv_num_heads" && has_heads) return single(dim(1, 1));
    const Count heads = has_heads ? 1 : integer("q_num_heads");
    if (name != "scale" || heads <= 0 || dim(0, -1) <= 0) return {};
    return std::vector{static_cast<float>(std::sqrt(static_cast<double>(*heads) / static_cast<double>(*dim(0, -1))))};
  }

  Implied of_scan(std::string_view name) {
    const Count scanned = integer("num_scan_inputs");
    if (scanned < 0 || scanned > std::ssize(node_.inputs)) return {};
    const std::int64_t states = std::ssize(node_.inputs) - *scanned;
    return repeated(name.starts_with("scan_output") ? std::ssize(node_.outputs) - states : *scanned, 0);
  }

  Implied all_axes(bool is_reversed) {
    if (!rank(0)) return {};
    std::vector<std::int64_t> all(static_cast<std::size_t>(*rank(0)));
    std::iota(all.begin(), all.end(), 0);
    if (is_reversed) std::ranges::reverse(all);
    return all;
  }

  Implied axes() {
    if (has_trait(node_, Trait::reduces | Trait::resizes) || node_.is("CenterCropPad")) return all_axes(false);
    const auto sizes = node_.is("Squeeze") && rank(0) ? numbers_of(in(0).shape) : std::nullopt;
    if (!sizes) return {};
    std::vector<std::int64_t> ones;
    for (std::int64_t axis = 0; axis < std::ssize(*sizes); ++axis) {
      if ((*sizes)[axis] == 1) ones.push_back(axis);
    }
    return ones;
  }

  Implied equal_parts() {
    const Count whole = integer("axis") && node_.inputs.size() == 1 ? dim(0, *integer("axis")) : std::nullopt;
    const std::int64_t parts = std::ssize(node_.outputs);
    return whole && parts > 0 && *whole % parts == 0 ? repeated(parts, *whole / parts) : Implied();
  }

  Implied element_type() {
    const ElementType type = node_.inputs.empty() ? ElementType::float32 : in(0).element;
    return single(is_known(type) ? Count(static_cast<int>(type)) : std::nullopt);
  }

  const Node& node_;
  const Schema& schema_;
  Analyses& analyses_;
};

}  // namespace

const Schema* best_schema(const Definition& definition) {
  return definition.schema || !definition.runtime ? definition.schema : &schema_of(*definition.runtime);
}

const Attribute* ImpliedAttributes::stated(const Node& node, std::string_view name) const {
  return attribute_or_default(node, best_schema(analyses_.get<Definitions>().of(node)), name);
}

const Attribute* ImpliedAttributes::find(const Node& node, std::string_view name) const {
  const Schema* const schema = best_schema(analyses_.get<Definitions>().of(node));
  if (const Attribute* const found = attribute_or_default(node, schema, name)) return found;
  const AttributeSpec* const spec = schema && !schema->custom ? schema->attribute(name) : nullptr;
  if (!spec || spec->required) return nullptr;
  const auto [entry, is_new] = known_.try_emplace({&node, spec});
  if (!is_new) return entry->second;
  const auto keep = [&]<class Items>(const Items& items) -> const Attribute* {
    if constexpr (std::is_same_v<Items, std::monostate>) {
      return nullptr;
    } else {
      const std::span<const typename Items::value_type> kept = arena_.copy(items);
      return &arena_.make(Attribute{.name = spec->name, .type = spec->type, .items = kept});
    }
  };
  return entry->second = std::visit(keep, Implication(node, *schema, analyses_).of(name));
}

}  // namespace onnxlint
