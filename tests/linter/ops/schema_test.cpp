#include "linter/ops/schema.h"

#include <onnx/defs/schema.h>

#include <catch2/catch_test_macros.hpp>

#include "linter/ops/definition.h"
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
