// The operators of `ai.onnx.ml` that prepare features and label results.

#include <array>

#include "linter/shapes/call.h"
#include "linter/shapes/operators/ml/predictor.h"

namespace onnxlint {
namespace {

// The attribute has one entry for all features, or one for each.
void check_per_feature(Call& call, std::string_view name, Runtime runtime) {
  call.require_rank_at_least(0, 1);
  const Expr features = call.in(0).rank() <= 2U ? call.dim(0, -1) : Expr();
  const std::int64_t length = length_of(call, name);
  if (length == 1 || call.unify(features, length)) return;
  raise(call,
        call.fault(FaultKind::shape, "{} has {} in {}, but {} has {} features", call.node(),
                   count_of(length, "entry", "entries"), quote(name), call.name(0), features)
            .help("give it one entry for each feature, or a single one for all"),
        runtime);
}

// `suitable` is the attribute that goes with the type of the input.
void check_suits(const Call& call, std::string_view chosen, std::string_view suitable, Runtime runtime) {
  if (!call.in(0).has_type() || chosen == suitable) return;
  raise(call,
        call.fault(FaultKind::type, "{} has {}, but {} is {}", call.node(), quote(chosen), call.name(0),
                   type_text(call.in(0)))
            .help("use {} instead, or convert the input", quote(suitable)),
        runtime);
}

void swap_strings_and_integers(Call& call) {
  if (call.in(0).has_type()) {
    call.set_type(0, call.in(0).element == ElementType::string ? ElementType::int64 : ElementType::string);
  }
  call.copy_shape(0, 0);
}

ElementType element_type_of(const Attribute& list) {
  if (list.tensor()) return list.tensor()->type;
  if (list.type == AttributeType::strings) return ElementType::string;
  return list.type == AttributeType::reals ? ElementType::float32 : ElementType::int64;
}

}  // namespace

void shapes::normalize(Call& call) {
  call.require_one_of("norm", {"MAX", "L1", "L2"});
  read_table(call);
  call.copy_shape(0, 0);
}

void shapes::scale(Call& call) {
  check_not_empty(call, "scale");
  check_length(call, "offset", length_of(call, "scale"), "one for each of `scale`");
  check_per_feature(call, "scale", Runtime::refuses);
  call.copy_shape(0, 0);
}

void shapes::impute(Call& call) {
  const std::string_view values = choose_attribute(call, {"imputed_value_floats", "imputed_value_int64s"});
  check_suits(call, values, is_float(call.in(0).element) ? "imputed_value_floats" : "imputed_value_int64s",
              call.always_runs() ? Runtime::refuses : Runtime::tolerates);
  check_per_feature(call, values, Runtime::tolerates);
  call.copy_shape(0, 0);
}

void shapes::extract_features(Call& call) {
  call.require_rank_at_least(0, 1);
  const Expr features = call.dim(0, -1);
  if (const auto index = first_outside(call, 1, features)) {
    throw call
        .fault(FaultKind::index, "{} has the index {}, but {} has {} features", call.node(), *index, call.name(0),
               features)
        .help("count the features from 0; an index cannot be negative");
  }
  if (!call.shape(0)) return;
  std::vector<Expr> dims = to_vector(*call.shape(0));
  dims.back() = call.in(1).count();
  if (dims.size() == 1) dims.insert(dims.begin(), 1);
  call.set_shape(0, dims);
}

void shapes::join_features(Call& call) {
  check_length(call, "inputdimensions", static_cast<std::int64_t>(call.input_count()), "one for each input");
  Expr total = 0;
  for (const std::int64_t width : call.items<std::int64_t>("inputdimensions")) total = total + width;
  call.set_shape(0, {call.in(0).rank() == 1U ? 1 : call.dim(0, 0), total});
}

void shapes::vectorize_map(Call& call) {
  const Facts& map = call.in(0);
  const std::string_view suitable = map.element == ElementType::string ? "string_vocabulary" : "int64_vocabulary";
  if (!call.given(suitable)) {
    check_suits(call, choose_attribute(call, {"string_vocabulary", "int64_vocabulary"}), suitable, Runtime::refuses);
  }
  call.set_type(0, map.item ? map.item->element : ElementType::undefined);
  call.set_shape(0, {1, map.has_type() ? Expr(length_of(call, suitable)) : Expr()});
}

void shapes::cast_map(Call& call) {
  const std::string_view to = call.require_one_of("cast_to", {"TO_FLOAT", "TO_STRING", "TO_INT64"});
  call.set_type(0, ElementType::float32);
  if (to != "TO_FLOAT") call.set_type(0, to == "TO_STRING" ? ElementType::string : ElementType::int64);
  const bool is_sparse = call.require_one_of("map_form", {"DENSE", "SPARSE"}) == "SPARSE";
  call.set_shape(0, {1, is_sparse ? Expr(call.require_at_least("max_map", 1)) : Expr()});
}

void shapes::zip_map(Call& call) {
  const std::string_view labels = choose_attribute(call, {"classlabels_strings", "classlabels_int64s"});
  const Facts& score = call.arena().make(Facts{.kind = TypeKind::tensor, .element = ElementType::float32});
  const ElementType key = labels == "classlabels_strings" ? ElementType::string : ElementType::int64;
  call.out(0) = {.kind = TypeKind::sequence,
                 .item = &call.arena().make(Facts{.kind = TypeKind::map, .element = key, .item = &score})};
  const Table table = read_table(call);
  call.require_dim(0, -1, length_of(call, labels), "the number of class labels");
  call.out(0).shape = call.arena().copy(std::array{table.rows});
}

void shapes::encode_one_hot(Call& call) {
  const std::string_view categories = choose_attribute(call, {"cats_strings", "cats_int64s"});
  check_suits(call, categories, call.in(0).element == ElementType::string ? "cats_strings" : "cats_int64s",
              Runtime::tolerates);
  if (const Shape dims = call.shape(0)) call.set_shape(0, with_axis(*dims, dims->size(), length_of(call, categories)));
}

void shapes::map_categories(Call& call) {
  check_length(call, "cats_int64s", length_of(call, "cats_strings"), "one for each of `cats_strings`");
  swap_strings_and_integers(call);
}

void shapes::encode_labels(Call& call) {
  if (call.version() < 2) {
    swap_strings_and_integers(call);
    return;
  }
  call.copy_shape(0, 0);
  // A table may be empty. Then libonnx tells the types from which attributes are there.
  const auto is_filled = [&](const Attribute& each) {
    return (each.name.starts_with("keys_") || each.name.starts_with("values_")) && length_of(call, each.name) > 0;
  };
  if (std::ranges::none_of(call.attributes(), is_filled)) return;
  const std::string_view keys = choose_attribute(call, {"keys_strings", "keys_int64s", "keys_floats", "keys_tensor"});
  const std::string_view values =
      choose_attribute(call, {"values_strings", "values_int64s", "values_floats", "values_tensor"});
  if (const ElementType key = element_type_of(*call.given(keys)); call.in(0).has_type() && key != call.in(0).element) {
    throw call
        .fault(FaultKind::type, "{} has keys of type {}, but {} is {}", call.node(), key, call.name(0),
               type_text(call.in(0)))
        .help("cast the input to the type of the keys");
  }
  check_length(call, values, length_of(call, keys), fmt::format("one for each of {}", quote(keys)));
  call.set_type(0, element_type_of(*call.given(values)));
}

}  // namespace onnxlint
