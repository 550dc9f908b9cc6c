#include "linter/ops/schema.h"

#include <onnx/defs/schema.h>

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <set>

#include "linter/model/wording.h"
#include "linter/ops/definition.h"
#include "linter/ops/traits.h"
#include "linter/shapes/operator_table.h"

namespace onnxlint {

TEST_CASE("schemas built on demand are those of libonnx's registry") {
  const std::vector<onnx::OpSchema> registered = onnx::OpSchemaRegistry::get_all_schemas_with_history();
  REQUIRE(registered.size() > 600);
  for (const onnx::OpSchema& theirs : registered) {
    INFO(theirs.domain() << " " << theirs.Name() << " " << theirs.since_version());
    const Schema* ours = find_schema(theirs.domain(), theirs.Name(), theirs.since_version());
    REQUIRE(ours);
    CHECK((ours->since == theirs.since_version() && ours->deprecated == theirs.deprecated() &&
           ours->attributes.size() == theirs.attributes().size() &&
           ours->inputs.list.size() == theirs.inputs().size()));
    for (std::size_t i = 0; i < ours->inputs.list.size(); ++i) {
      CHECK(ours->inputs.list[i].types.names().size() == theirs.inputs()[i].GetTypes().size());
    }
  }
}

TEST_CASE("the operator table has a row for each schema, and no other") {
  std::set<std::string> with_schema;
  for (const onnx::OpSchema& schema : onnx::OpSchemaRegistry::get_all_schemas_with_history()) {
    with_schema.insert(qualified_name(Operator{.domain = schema.domain(), .type = schema.Name()}));
  }
  const std::vector<RuntimeOperator> forms{
#include "linter/ops/runtime_operators.inc"
  };
  for (const RuntimeOperator& form : forms) {
    with_schema.insert(qualified_name(Operator{.domain = form.domain, .type = form.name}));
  }
  const std::array other_projects{"ai.onnx.contrib.", "com.microsoft.ext", "onnx.brevitas.", "qonnx."};
  for (const std::string_view row : operators_in_table()) {
    if (std::ranges::any_of(other_projects, [&](const char* domain) { return row.starts_with(domain); })) continue;
    INFO(row << " has a row in linter/ops/operators.inc, but no schema");
    CHECK(with_schema.erase(std::string(row)) == 1);
  }
  for (const std::string& name : with_schema) FAIL_CHECK(name << " needs a row in linter/ops/operators.inc");
}

TEST_CASE("traits go by domain and type") {
  CHECK(has_trait(Operator{.type = "Conv"}, Trait::layer));
  CHECK(has_trait(Operator{.domain = "com.microsoft", .type = "FusedConv"}, Trait::random | Trait::layer));
  CHECK_FALSE(has_trait(Operator{.type = "Conv"}, Trait::random));
  CHECK_FALSE(has_trait(Operator{.domain = "mine", .type = "Conv"}, Trait::layer));
  CHECK_FALSE(operator_row({.type = "com.microsoft.FusedConv"}));
  CHECK_FALSE(operator_row({.domain = "zz", .type = "AfterTheLastRow"}));
  CHECK(operators_with(Trait::softmax) == std::vector<std::string_view>{"Hardmax", "LogSoftmax", "Softmax"});
}

TEST_CASE("a narrower trait implies the wider one") {
  for (const auto& [narrow, wide] :
       {std::pair(Trait::convolves | Trait::matrix_product | Trait::recurrent, Trait::layer),
        {Trait::adds_bias, Trait::matrix_product},
        {Trait::copies, Trait::rearranges},
        {Trait::looks_up, Trait::selects},
        {Trait::from_axis, Trait::normalizes},
        {Trait::casts | Trait::quantizes | Trait::dequantizes, Trait::elementwise},
        {Trait::arithmetic | Trait::clamps, Trait::elementwise | Trait::broadcasts}}) {
    CHECK(operators_with(narrow | wide) == operators_with(wide));
  }
}

TEST_CASE("every standard operator has a shape rule") {
  for (const onnx::OpSchema& schema : onnx::OpSchemaRegistry::get_all_schemas()) {
    INFO(schema.domain() << " " << schema.Name());
    CHECK(find_operator_rule({.domain = schema.domain(), .type = schema.Name()}));
  }
}

TEST_CASE("an opset selects the newest version that is not after it") {
  CHECK(find_schema("", "Softmax", 12)->since == 11);
  CHECK(find_schema("", "Softmax", 12)->attribute("axis")->default_value->integer() == 1);
  CHECK(find_schema("", "Softmax", 17)->attribute("axis")->default_value->integer() == -1);
  CHECK_FALSE(find_schema("", "Gelu", 19));
  CHECK_FALSE(find_schema("ai.onnx.ml", "Softmax", 3));
}

TEST_CASE("an operator stands differently at different opsets") {
  const auto standing = [](std::string_view type, std::int64_t opset) {
    return definition_of({.type = type, .opset = opset}).standing;
  };
  CHECK(standing("Upsample", 6) == Standing::standard);
  CHECK(standing("Upsample", 10) == Standing::withdrawn);
  CHECK(standing("Gelu", 19) == Standing::not_yet);
  CHECK(standing("Novel", 20) == Standing::unknown);
  CHECK(standing("Novel", 999) == Standing::maybe_new);
}

}  // namespace onnxlint
