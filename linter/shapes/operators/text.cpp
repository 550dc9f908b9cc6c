// Operators on strings and on encoded bytes.

#include <limits>
#include <set>

#include "linter/shapes/call.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

// The shape of a vector or a matrix, with another size on its last axis.
void set_row_length(Call& call, const Expr& length) {
  if (!call.shape(0)) return;
  call.require_rank_at_least(0, 1);
  if (call.in(0).rank() > 2U) call.require_rank(0, 2);
  std::vector<Expr> dims = to_vector(*call.shape(0));
  dims.back() = length;
  call.set_shape(0, dims);
}

// Gives up on the rarer forms in which a bracket stands for itself.
bool has_unpaired_parenthesis(std::string_view pattern) {
  for (const std::string_view rare : {"\\Q", "[:", "[]", "[^]"}) {
    if (pattern.find(rare) != std::string_view::npos) return false;
  }
  std::int64_t depth = 0;
  bool is_in_class = false;
  for (std::size_t i = 0; i < pattern.size() && depth >= 0; i += pattern[i] == '\\' ? 2 : 1) {
    is_in_class = pattern[i] == '[' || (is_in_class && pattern[i] != ']');
    if (!is_in_class && pattern[i] == '(') ++depth;
    if (!is_in_class && pattern[i] == ')') --depth;
  }
  return depth != 0;
}

template <class T>
void check_distinct_grams(const Call& call, std::string_view name, std::int64_t start, std::int64_t end,
                          std::int64_t length) {
  const std::span<const T> pool = call.items<T>(name);
  std::set<std::vector<T>> seen;
  for (std::int64_t at = start; at < end && !pool.empty(); at += length) {
    if (seen.emplace(pool.begin() + at, pool.begin() + at + length).second) continue;
    throw call
        .fault(FaultKind::attribute, "{} of {} repeats a {}-gram at entry {}", quote(name), call.node(), length, at)
        .help("list each n-gram once");
  }
}

// Entry n of `ngram_counts` is where the n-grams start in the pool. Returns how many there are in all.
std::int64_t count_grams(const Call& call, std::string_view pool) {
  const std::span<const std::int64_t> starts = call.items<std::int64_t>("ngram_counts");
  std::int64_t total = 0;
  for (std::int64_t length = 1; length <= std::ssize(starts); ++length) {
    const std::int64_t start = starts[length - 1];
    const std::int64_t end = length < std::ssize(starts) ? starts[length] : length_of(call, pool);
    if (start < 0 || start > end || end > length_of(call, pool) || (end - start) % length != 0) {
      throw call
          .fault(FaultKind::attribute,
                 "`ngram_counts` of {} puts the {}-grams at entries {} to {} of a pool of {}, where they do not fit",
                 call.node(), length, start, end, length_of(call, pool))
          .help("give the position in the pool of the first 1-gram, the first 2-gram, and so on");
    }
    total += (end - start) / length;
    if (length < call.integer("min_gram_length") || length > call.integer("max_gram_length")) continue;
    check_distinct_grams<std::int64_t>(call, pool, start, end, length);
    check_distinct_grams<std::string_view>(call, pool, start, end, length);
  }
  return total;
}

}  // namespace

void shapes::normalize_strings(Call& call) {
  call.require_one_of("case_change_action", {"NONE", "LOWER", "UPPER"});
  if (call.in(0).rank() == 2U) call.require_dim(0, 0, 1, "it takes one row of words");
  set_row_length(call, length_of(call, "stopwords") == 0 ? call.dim(0, -1) : Expr());
}

void shapes::split_strings(Call& call) {
  call.copy_shape(1, 0);
  if (const Shape dims = call.shape(0)) call.set_shape(0, with_axis(*dims, dims->size(), {}));
}

void shapes::match(Call& call) {
  if (has_unpaired_parenthesis(call.string("pattern"))) {
    throw call
        .fault(FaultKind::attribute, "the pattern {} of {} has an unpaired parenthesis", quote(call.string("pattern")),
               call.node())
        .help("pair it, or put a backslash before one that is meant literally");
  }
  if (!call.given("pattern")) {
    throw call.fault(FaultKind::attribute, "{} has no `pattern`", call.node()).help("give it a regular expression");
  }
  call.copy_shape(0, 0);
}

void shapes::count_terms(Call& call) {
  call.require_one_of("mode", {"TF", "IDF", "TFIDF"});
  call.require_at_least("max_skip_count", 0);
  check_not_empty(call, "ngram_counts");
  check_not_empty(call, "ngram_indexes");
  check_range(call, "min_gram_length", 1, length_of(call, "ngram_counts"));
  check_range(call, "max_gram_length", call.integer("min_gram_length"), length_of(call, "ngram_counts"));
  if (call.given("pool_strings")) check_not_empty(call, "pool_strings");
  const std::string_view pool = choose_attribute(call, {"pool_strings", "pool_int64s"}, Runtime::tolerates);
  check_length(call, "ngram_indexes", count_grams(call, pool), "one for each n-gram in the pool", Runtime::tolerates);
  if (call.given("weights")) {
    check_length(call, "weights", length_of(call, "ngram_indexes"), "one for each of `ngram_indexes`");
  }
  if (call.in(0).has_type() && (call.in(0).element == ElementType::string) != (pool == "pool_strings")) {
    call.report(call.fault(FaultKind::type, "{} looks for {} {} in {}, and so never finds anything", call.node(),
                           type_text(call.in(0)), call.name(0), quote(pool))
                    .help("use `pool_strings` for strings, and `pool_int64s` for integers")
                    .tolerated());
  }
  const auto [least, most] = std::ranges::minmax(call.items<std::int64_t>("ngram_indexes"));
  if (least < 0 || most == std::numeric_limits<std::int64_t>::max()) {
    throw call.fault(FaultKind::index, "`ngram_indexes` of {} holds {}", call.node(), least < 0 ? least : most)
        .help("give each n-gram's position in the output, counted from 0");
  }
  set_row_length(call, most + 1);
}

}  // namespace onnxlint
