#include "linter/engine/rule.h"
#include "linter/model/element_type.h"
#include "reporters/schemas/parts.h"

namespace onnxlint::schemas {
namespace {

// A table whose keys must all hold, and which joins others of its own kind.
Json condition(std::string_view kind, std::vector<Key> keys) {
  const Json operands = with(list_of(defined(kind)), "minItems", 1);
  keys.insert(keys.end(), {{"any", operands, "At least one of these holds."},
                           {"all", operands, "Each of these holds."},
                           {"not", defined(kind), "This does not hold."}});
  return table(keys);
}

Json condition_on_items(std::string_view kind, std::string_view item, std::vector<Key> keys = {}) {
  keys.insert(keys.end(), {{"count", defined("test"), "How many there are."},
                           {"some", defined(item), "It holds for at least one."},
                           {"every", defined(item), "It holds for each, and so if there is none."}});
  return condition(kind, std::move(keys));
}

Json with_positions(Json schema, std::string_view item) {
  return with(std::move(schema), "patternProperties", with({}, "^-?[0-9]+$", defined(item)));
}

Json datum_test() {
  const Json bound = any_of({number(), boolean()});
  const Json bounds = condition_on_items("test", "test",
                                         {{"min", bound},
                                          {"max", bound},
                                          {"multiple-of", whole_number(1)},
                                          {"dynamic", boolean(), "Whether a size is free."},
                                          {"present", boolean()}});
  return any_of({text(), number(), boolean(), list_of(defined("test")), with_positions(bounds, "test")});
}

Json node_condition() {
  return condition("node",
                   {{"op", defined("operators"),
                     "The operator, as a pattern or a list of them. Without a dot, it is one of the standard's, or of "
                     "any domain if `domain` is given."},
                    {"trait", defined("operators"),
                     "The kind of work that it does, such as \"convolves\", or a list of which it has any."},
                    {"macs", defined("test"), "Its multiply-accumulates, at the sizes of `--dim` and `--shape`."},
                    {"flops", defined("test"), "Its floating-point operations."},
                    {"domain", defined("test"), "The operator's domain. The default one is \"ai.onnx\"."},
                    {"name", defined("test"), "The node's name."},
                    {"opset", defined("test"), "The opset that the model imports for the domain."},
                    {"attributes", defined("attributes"), "A condition for each attribute."},
                    {"inputs", defined("ports"), "Conditions on inputs, by position or for some or all."},
                    {"outputs", defined("ports"), "Conditions on outputs, by position or for some or all."},
                    {"live", boolean(), "Whether it reaches an output."},
                    {"as", text(), "The name by which a message refers to it."}});
}

Json value_condition() {
  return condition(
      "value", {{"name", defined("test"), "The value's name."},
                {"type", defined("types"), "The element type, or a list of them. For a container, that of its items."},
                {"rank", defined("test"), "The number of axes."},
                {"shape", defined("test"), "The size of each axis."},
                {"size", defined("test"), "The number of elements."},
                {"elements", defined("test"), "What a constant of up to 65,536 elements holds."},
                {"bounds", defined("test"), "The least and the greatest that it can hold."},
                {"reaches", defined("test"), "The least and the greatest that are known to occur."},
                {"batch-axis", defined("test"), "The axis along which the samples lie apart."},
                {"constant", boolean(), "Whether it depends on no input."},
                {"initializer", boolean()},
                {"model-input", boolean()},
                {"model-output", boolean()},
                {"live", boolean(), "Whether it reaches an output."},
                {"present", boolean(), "Whether an optional input or output is given."},
                {"producer", defined("node"), "The node that makes it."},
                {"consumers", defined("consumers"), "The nodes that use it."},
                {"as", text(), "The name by which a message refers to it."}});
}

Json policy() {
  const Json bounds = table({{"min", whole_number()}, {"max", whole_number()}});
  const Json versions = any_of({whole_number(), with(bounds, "minProperties", 1)});
  const Json keys =
      table({{"allow-operators", one_or_list_of(text()),
              "The only operators that a model may use. A call of its own function is allowed, and the body is "
              "checked. A finding's subject is the operator."},
             {"deny-operators", one_or_list_of(text()), "Operators that a model must not use."},
             {"max-size", any_of({whole_number(), text()}),
              "In bytes, or with a unit as in \"50 MiB\": B, kB, MB, GB, KiB, MiB or GiB. External data counts. The "
              "subject is `size`."},
             {"max-parameters", whole_number(), "As `inspect` counts them. The subject is `parameters`."},
             {"max-nodes", whole_number(), "As `inspect` counts them. The subject is `nodes`."},
             {"opset", versions, "The opset of the default domain."},
             {"opsets", map_of(versions), "The opset of each domain that is imported. The subject is `opset DOMAIN`."},
             {"ir-version", versions, "The subject is `ir-version`."},
             {"metadata", any_of({one_or_list_of(text()), map_of(defined("test"))}),
              "The keys that must have a value, perhaps with a condition on each. The subject is the key."},
             {"input-names", defined("test"), "A condition that each name must meet. The subject is the name."},
             {"output-names", defined("test"), "The same for the outputs."}});
  return with(keys, "minProperties", 1);
}

Json fix() {
  const Json literal = one_or_list_of(any_of({text(), number()}));
  return table({{"title", text(), "What the fix does."},
                {"safe", boolean(), "Whether the results stay as they are. By default they are not taken to."},
                {"replace", literal,
                 "What takes the place of the node's first output, or of the value, such as \"x\", \"inputs.0\" or "
                 "\"LeakyRelu<alpha = slope.elements>(x)\". A name is a placeholder without its braces, and a number "
                 "becomes a constant of the type that its place needs."},
                {"op", text(), "The node's new operator."},
                {"inputs", map_of(literal), "New inputs by position, written as for `replace`. \"_\" leaves one out."},
                {"attributes", map_of(any_of({literal, boolean()})), "Attributes to set."},
                {"remove-attributes", one_or_list_of(text())}},
               {"title"});
}

Json custom_table() {
  Names categories = category_names();
  for (const Category of_the_run : {Category::file, Category::config}) std::erase(categories, in_words(of_the_run));
  Json schema = table({{"id", text_like("^[a-z0-9_-]+/[a-z0-9_-]+$"), "Such as \"acme/no-loops\"."},
                       {"severity", severities(), "By default, a warning."},
                       {"category", choice(categories)},
                       {"default", boolean(), "Whether it runs without being selected."},
                       {"stability", choice({in_words(Stability::stable), in_words(Stability::preview)}),
                        "In preview, it runs only when its id is selected."},
                       {"message", text(), "What was found. It may quote `{node}`, `{value}` and what `as` names."},
                       {"notes", one_or_list_of(text()), "The evidence."},
                       {"help", text(), "What to do."},
                       {"summary", text(), "One sentence for `onnxlint rules`."},
                       {"why", text(), "The harm, for `onnxlint explain`."},
                       {"match", defined("node"), "The nodes to report."},
                       {"match-value", defined("value"), "The values to report."},
                       {"pattern", text(), "The subgraphs to report, such as \"Min(Relu(x), 6)\"."},
                       {"where", with({}, "type", "object"), "Conditions on what the pattern captures."},
                       {"exclusive", boolean(), "Whether nothing else may read what the pattern's inner nodes write."},
                       {"fix", fix(), "How to mend it."},
                       {"policy", policy(), "What must be true of the whole model."}},
                      {"id"});
  for (const Names& needed :
       {Names{"match", "message"}, Names{"match-value", "message"}, Names{"pattern", "message"}, Names{"policy"}}) {
    schema["oneOf"].push_back(with({}, "required", needed));
  }
  return schema;
}

}  // namespace

std::vector<Key> custom_rule_definitions() {
  const Json element_type = choice(element_type_names());
  return {{"custom", custom_table()},
          {"node", node_condition()},
          {"value", value_condition()},
          {"operators", any_of({one_or_list_of(text()), condition("operators", {})})},
          {"types", any_of({one_or_list_of(element_type), condition("types", {})})},
          {"attributes", with(condition("attributes", {}), "additionalProperties", defined("test"))},
          {"ports", with_positions(condition_on_items("ports", "value"), "value")},
          {"consumers", condition_on_items("consumers", "node")},
          {"test", datum_test()}};
}

}  // namespace onnxlint::schemas
