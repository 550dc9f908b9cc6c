#include "linter/fixture/fixture.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "linter/engine/context.h"

namespace onnxlint {
namespace {

using Catch::Matchers::ContainsSubstring;

const Option<std::int64_t> most{"most", 1, "How many inputs a node may have."};

void check_inputs(const Node& node, Context& context) {
  for (auto index = static_cast<std::size_t>(context.option(most)); index < node.inputs.size(); ++index) {
    context.report(node, "extra input {}", *node.inputs[index]).help("drop it");
  }
  if (node.is("Form")) context.report(node, "text is {}", context.model().is_text);
  if (!context.contract().inputs) return;
  for (const ExpectedValue& input : *context.contract().inputs) {
    context.report(node, "{} as {}", input.name, input.type ? input.type->text : "anything").lower_to(Severity::note);
  }
}

const Rule extra_input{.id = "extra-input",
                       .category = Category::waste,
                       .severity = Severity::warning,
                       .options = {&most},
                       .check_node = check_inputs};

std::string failures_of(const std::string& nodes) {
  return separated(run_fixture(extra_input, "g () => () {\n" + nodes + "\n}", {}).failures, "\n");
}

}  // namespace

TEST_CASE("a fixture holds when findings and expectations pair up") {
  CHECK(failures_of("y = F(a, b)  # expect: drop it").empty());
  CHECK(failures_of("y = F(a, b, c)  # expect: `b` # expect: extra input").empty());
  CHECK(failures_of("y = F(a, b, c)  # expect: extra input # expect: `b`").empty());
  CHECK(failures_of("# expect: `b`\n\n# A remark.\ny = F(a, b)").empty());
  CHECK(failures_of("y = F<s = \"# expect: no\">(a)  # quiet: one input").empty());
  CHECK(failures_of("# option: most = 2\ny = F(a, b)").empty());
  CHECK(failures_of("# inputs: a = float[N, 3], b\ny = F()  # expect note: a as float[N, 3] # expect note: b as any")
            .empty());
  CHECK(run_fixture(extra_input, "# expect: `b`\nir_version: 8\ngraph { node { input: ['a', 'b'] } }", {})
            .failures.empty());
}

TEST_CASE("a fixture fails with what differs") {
  CHECK(failures_of("y = F(a, b)") == "+ line 2: unexpected warning: extra input `b` | help: drop it");
  CHECK(failures_of("y = F(a)  # expect: extra") == "- line 2: missing warning: extra");
  CHECK_THAT(failures_of("y = F(a, b)\nz = F(a)  # expect: extra"),
             ContainsSubstring("- line 3") && ContainsSubstring("+ line 2"));
  CHECK_THAT(failures_of("y = F(a, b)  # expect error: extra"), ContainsSubstring("missing error"));
  CHECK_THAT(failures_of("y = F(a, b)  # expect: extra # expect: extra"), ContainsSubstring("missing"));
  CHECK_THAT(failures_of("y = Form()  # expect: text is"), ContainsSubstring("only as binary"));
  CHECK_THAT(failures_of("# option: least = 2"), ContainsSubstring("no option `least`"));
  CHECK_THAT(failures_of("# expect fatal: x"), ContainsSubstring("`fatal`"));
  CHECK_THAT(failures_of("y = F("), ContainsSubstring("line 3: syntax error"));
}

TEST_CASE("an expected type is parsed, spaces and all") {
  const ExpectedType type = parse_expected_type(" map( int64, float [ batch, 3, ?, past + seq ] ) ");
  CHECK(type.kind == TypeKind::map);
  CHECK(type.element == ElementType::int64);
  const std::vector<ExpectedDim> dims = type.item.at(0).shape.value();
  REQUIRE(dims.size() == 4);
  CHECK(dims[0].name == "batch");
  CHECK(dims[1].size == 3);
  CHECK((!dims[2].size && dims[2].name.empty()));
  CHECK(dims[3].name == "past + seq");
  CHECK(parse_expected_type("float").shape.value().empty());
  CHECK_FALSE(parse_expected_type("float[]").shape);
}

TEST_CASE("a bad expected type says how to mend it") {
  CHECK_THROWS_WITH(parse_expected_type("float32[1]"), ContainsSubstring("write `float`"));
  CHECK_THROWS_WITH(parse_expected_type("flaot"), ContainsSubstring("did you mean `float`"));
  CHECK_THROWS_WITH(parse_expected_type("float[-1]"), ContainsSubstring("write a name"));
  CHECK_THROWS_WITH(parse_expected_type("float[1,3"), ContainsSubstring("`]` is missing"));
  CHECK_THROWS_WITH(parse_expected_type("[1,3]"), ContainsSubstring("element type is missing"));
  CHECK_THROWS_AS(parse_expected_type("float[1] x"), std::invalid_argument);
}

}  // namespace onnxlint
