#include "linter/config/read_contract.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "linter/text/phrases.h"

namespace onnxlint {
namespace {

using toml_values::Entry;
using toml_values::fail;
using toml_values::parsed;

// Exporters like names such as `input.1`, which TOML takes for a table within a table.
void refuse_dotted_name(const Entry& value, std::span<const std::string_view> own_keys) {
  if (!value.node->is_table() || value.table().empty() || value.node->as_table()->is_inline()) return;
  const Entry inner = value.table().front();
  if (!own_keys.empty() && !inner.node->is_table()) return;
  fail(value.key->source(), fmt::format("a name with a dot needs quotes: `\"{}.{}\"`", value.name(), inner.name()));
}

std::vector<ExpectedValue> read_interface(const Entry& entry) {
  std::vector<ExpectedValue> values;
  if (!entry.node->is_table()) {
    for (const Entry& item : entry.list("a list of names or a table of types")) {
      if (std::ranges::count(values, item.string(), &ExpectedValue::name) > 0) {
        fail(item.node->source(), fmt::format("{} is listed twice", quote(item.string())));
      }
      values.push_back({.name = item.string()});
    }
    return values;
  }
  for (const Entry& value : entry.table()) {
    refuse_dotted_name(value, {});
    if (!value.node->is_string()) value.fail_expecting("a type in quotes, such as \"float[batch,3]\"");
    values.push_back({std::string(value.name()), parsed(value, parse_expected_type)});
  }
  return values;
}

std::int64_t read_size(const Entry& entry, std::int64_t least) {
  if (!entry.node->is_integer() || entry.node->as_integer()->get() < least)
    entry.fail_expecting(fmt::format("a whole number from {} up", least));
  return entry.count();
}

ExpectedSizes read_sizes(const Entry& dimension) {
  static constexpr auto keys = std::to_array<std::string_view>({"min", "max", "step"});
  ExpectedSizes sizes{.name = std::string(dimension.name())};
  if (dimension.node->is_integer()) {
    sizes.max = sizes.min = read_size(dimension, 0);
    return sizes;
  }
  if (!dimension.node->is_table()) dimension.fail_expecting("a size, or a table such as `{ min = 1, max = 64 }`");
  refuse_dotted_name(dimension, keys);
  std::optional<std::int64_t> least;
  for (const Entry& entry : dimension.table()) {
    if (entry.name() == "min") {
      least = read_size(entry, 0);
    } else if (entry.name() == "max") {
      sizes.max = read_size(entry, 0);
    } else if (entry.name() == "step") {
      sizes.step = read_size(entry, 1);
    } else {
      entry.fail_unknown("key", keys);
    }
  }
  sizes.min = least.value_or(sizes.step);
  if (sizes.max && *sizes.max < sizes.min) {
    fail(dimension.node->source(), fmt::format("{} has no sizes, since they start at {} and end at {}",
                                               quote(sizes.name), sizes.min, *sizes.max));
  }
  if (sizes.max) *sizes.max -= (*sizes.max - sizes.min) % sizes.step;
  return sizes;
}

ExpectedRange read_range(const Entry& input) {
  static constexpr auto keys = std::to_array<std::string_view>({"min", "max"});
  if (!input.node->is_table()) input.fail_expecting("a table such as `{ min = 0, max = 255 }`");
  refuse_dotted_name(input, keys);
  ExpectedRange range{.name = std::string(input.name())};
  for (const Entry& entry : input.table()) {
    if (entry.name() != "min" && entry.name() != "max") entry.fail_unknown("key", keys);
    (entry.name() == "min" ? range.min : range.max) = entry.real();
  }
  if (range.min <= range.max) return range;
  fail(input.node->source(), fmt::format("the `min` of {} is above its `max`", quote(range.name)));
}

Budget read_budget(const Entry& table) {
  static constexpr auto keys = std::to_array<std::string_view>({"flops", "activation-mib", "accelerated"});
  if (!table.node->is_table() || table.table().empty())
    table.fail_expecting("a table such as `{ flops = 2e10, activation-mib = 512 }`");
  Budget budget;
  for (const Entry& entry : table.table()) {
    if (std::ranges::count(keys, entry.name()) == 0) entry.fail_unknown("key", keys);
    if (entry.name() == "accelerated") {
      if (entry.amount() > 1) entry.fail_expecting("a share from 0 to 1, such as `0.95`");
      budget.accelerated = entry.amount();
    } else {
      (entry.name() == "flops" ? budget.flops : budget.activation_mebibytes) = entry.amount();
    }
  }
  return budget;
}

}  // namespace

bool read_contract_part(const Entry& entry, Contract& contract) {
  if (entry.name() == "inputs") {
    contract.inputs = read_interface(entry);
  } else if (entry.name() == "outputs") {
    contract.outputs = read_interface(entry);
  } else if (entry.name() == "dims") {
    contract.dims = mapped(entry.table(), read_sizes);
  } else if (entry.name() == "ranges") {
    contract.ranges = mapped(entry.table(), read_range);
  } else if (entry.name() == "budget") {
    contract.budget = read_budget(entry);
  } else {
    return false;
  }
  return true;
}

}  // namespace onnxlint
