#pragma once

// A model's inventory, for the reports that list it.

#include <string>
#include <string_view>
#include <vector>

#include "linter/finding/inventory.h"
#include "linter/text/json_writer.h"

namespace onnxlint::reporters {

struct InventoryRow {
  std::string_view label;
  std::vector<std::string> items;  ///< Printable, and never none.
  bool is_prose = false;           ///< Our own words, not the model's.
  bool is_list = false;            ///< Short items, which may share a line.
};

/// In words. With `fold`, long lists end in a count of the rest.
std::vector<InventoryRow> inventory_rows(const Inventory& inventory, bool fold);

void write_inventory(JsonWriter& json, const Inventory& inventory);

}  // namespace onnxlint::reporters
