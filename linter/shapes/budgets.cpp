#include "linter/shapes/budgets.h"

#include <fmt/format.h>

#include "linter/structure/shortfalls.h"

namespace onnxlint::budget {
namespace {

std::string left_unchecked(Kind kind) {
  switch (kind) {
    case Kind::high_rank:
      return fmt::format("the shapes of tensors with more than {} axes", rank);
    case Kind::long_list:
      return fmt::format("the shapes that follow from a computed list of more than {} numbers", values);
    case Kind::large_constant:
      return fmt::format("the indices or scales in constants of more than {} elements", elements);
    case Kind::long_expression:
      return "the sizes whose formulas grew too long to follow";
    case Kind::deep_calls:
      return fmt::format("the types and shapes in calls that nest more than {} deep", nesting);
    case Kind::many_calls:
      break;
  }
  return fmt::format("the types and shapes in calls and loops, once they had expanded to over {} nodes", expansion);
}

}  // namespace

void note_exhausted(Kind kind, Analyses& analyses) { analyses.get<Shortfalls>().add("shapes", left_unchecked(kind)); }

}  // namespace onnxlint::budget
