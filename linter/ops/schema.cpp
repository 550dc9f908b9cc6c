#include "linter/ops/schema.h"

#include <algorithm>
#include <bit>

#include "linter/model/wording.h"

namespace onnxlint {

void TypeSet::add(std::string_view spelling) {
  constexpr std::string_view tensor = "tensor(";
  if (spelling.starts_with(tensor)) spelling = spelling.substr(tensor.size(), spelling.size() - tensor.size() - 1);
  if (spelling.ends_with(')')) {
    containers.emplace_back(spelling);
  } else if (const std::optional<ElementType> element = parse_element_type(spelling)) {
    tensors |= std::uint64_t{1} << static_cast<unsigned>(*element);
  }
}

std::optional<ElementType> TypeSet::only_tensor() const {
  if (!containers.empty() || !std::has_single_bit(tensors)) return std::nullopt;
  return static_cast<ElementType>(std::countr_zero(tensors));
}

std::vector<std::string> TypeSet::names() const {
  std::vector<std::string> names;
  for (std::uint64_t rest = tensors; rest != 0; rest &= rest - 1) {
    names.push_back(in_words(static_cast<ElementType>(std::countr_zero(rest))));
  }
  names.insert(names.end(), containers.begin(), containers.end());
  return names;
}

const AttributeSpec* Schema::attribute(std::string_view attribute_name) const {
  const auto found = std::ranges::find(attributes, attribute_name, &AttributeSpec::name);
  return found == attributes.end() ? nullptr : &*found;
}

std::string opsets_text(const std::vector<const Schema*>& versions) {
  std::vector<std::string> spans;
  for (std::size_t first = 0, last = 0; first < versions.size(); first = ++last) {
    while (last + 1 < versions.size() && versions[last + 1]->since == versions[last]->until + 1) ++last;
    const std::int64_t since = versions[first]->since;
    const std::int64_t until = versions[last]->until;
    if (until == newest_opset(versions[last]->domain)) {
      spans.push_back(fmt::format("opset {} or later", since));
    } else {
      spans.push_back(since == until ? fmt::format("opset {}", since) : fmt::format("opsets {} to {}", since, until));
    }
  }
  return listed(spans, "or");
}

}  // namespace onnxlint
