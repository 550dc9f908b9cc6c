/* The interface between onnxlint and a native plugin. Plain C99; <onnxlint/plugin.hpp> wraps it for C++.
 *
 * A plugin is a shared library that exports `onnxlint_plugin`. No exception may leave a callback.
 *
 * Compatibility: functions are only ever added, at the end of `OnnxlintApi`, and constants keep their values. The
 * other structs never change. So a plugin runs on every onnxlint that is at least as new as its header.
 *
 * Lifetimes: a context, and every handle, size and text had from it, is valid until the callback returns, and only on
 * its thread. onnxlint copies whatever it is handed. Models are checked in several processes and in no fixed order, so
 * keep nothing from one to the next. Callbacks nest: a rule that asks for an analysis may set off a shape function.
 *
 * A null handle, an index beyond the end, or a constant that this onnxlint lacks yields null, zero, an empty text or
 * "unknown". Unknown is not evidence: report only what is certain.
 */
#ifndef ONNXLINT_PLUGIN_H
#define ONNXLINT_PLUGIN_H

/* NOLINTBEGIN(modernize-deprecated-headers,modernize-use-using): this is C. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rises with each release that adds functions. */
#define ONNXLINT_ABI_VERSION 2

typedef struct OnnxlintContext OnnxlintContext; /* One call of a callback. */
typedef struct OnnxlintModel OnnxlintModel;
typedef struct OnnxlintGraph OnnxlintGraph;
typedef struct OnnxlintNode OnnxlintNode;
typedef struct OnnxlintValue OnnxlintValue;
typedef struct OnnxlintAttribute OnnxlintAttribute;
typedef struct OnnxlintTensor OnnxlintTensor;
typedef struct OnnxlintFacts OnnxlintFacts;   /* What inference knows of a value. */
typedef struct OnnxlintReport OnnxlintReport; /* A finding that a rule is making. */
typedef struct OnnxlintFile OnnxlintFile;     /* A checked file, as a reporter sees it. */
typedef struct OnnxlintFinding OnnxlintFinding;

/* Bytes without a closing zero. Those from a model may be anything. */
typedef struct OnnxlintText {
  const char* data;
  size_t size;
} OnnxlintText;

/* A number, an expression in the model's dynamic dimensions, or unknown. All zeros is unknown. */
typedef struct OnnxlintSize {
  uint64_t opaque[4];
} OnnxlintSize;

/* Element types and attribute types are numbered as in onnx.proto. */

enum { ONNXLINT_NOTE = 1, ONNXLINT_WARNING, ONNXLINT_ERROR };
enum { ONNXLINT_REQUIRED, ONNXLINT_OPTIONAL, ONNXLINT_VARIADIC };
enum { ONNXLINT_INPUTS = 1, ONNXLINT_OUTPUTS, ONNXLINT_CAPTURES, ONNXLINT_ALL_VALUES };
enum { ONNXLINT_MAIN_GRAPH = 1, ONNXLINT_SUBGRAPH, ONNXLINT_FUNCTION_BODY, ONNXLINT_TRAINING_GRAPH };
enum { ONNXLINT_SIZE_UNKNOWN, ONNXLINT_SIZE_NUMBER, ONNXLINT_SIZE_DYNAMIC };
enum { ONNXLINT_ADD = 1, ONNXLINT_SUBTRACT, ONNXLINT_MULTIPLY, ONNXLINT_FLOOR_DIVIDE, ONNXLINT_MIN, ONNXLINT_MAX };
enum { ONNXLINT_EQUAL = 1, ONNXLINT_DIFFERENT, ONNXLINT_AT_MOST };

enum {
  ONNXLINT_OPTION_BOOLEAN = 1,
  ONNXLINT_OPTION_INTEGER,
  ONNXLINT_OPTION_REAL,
  ONNXLINT_OPTION_STRING,
  ONNXLINT_OPTION_STRINGS
};

enum {
  ONNXLINT_KIND_UNKNOWN,
  ONNXLINT_KIND_TENSOR,
  ONNXLINT_KIND_SPARSE_TENSOR,
  ONNXLINT_KIND_SEQUENCE,
  ONNXLINT_KIND_MAP,
  ONNXLINT_KIND_OPTIONAL,
  ONNXLINT_KIND_OPAQUE
};

enum {
  ONNXLINT_MODEL_PRODUCER_NAME = 1,
  ONNXLINT_MODEL_PRODUCER_VERSION,
  ONNXLINT_MODEL_DOMAIN,
  ONNXLINT_MODEL_DOC,
  ONNXLINT_MODEL_PATH /* Empty for standard input. */
};

enum {
  ONNXLINT_NODE_IS_LIVE = 1,     /* It reaches an output of its graph. */
  ONNXLINT_NODE_AFFECTS_RESULTS, /* It is live, and in code that is known to run at inference. */
  ONNXLINT_NODE_CALLS_FUNCTION   /* It runs one of the model's own functions. */
};

enum {
  ONNXLINT_VALUE_IS_INPUT = 1,
  ONNXLINT_VALUE_IS_OUTPUT,
  ONNXLINT_VALUE_IS_INITIALIZER,
  ONNXLINT_VALUE_IS_LIVE,
  ONNXLINT_VALUE_IS_CONSTANT,        /* Certainly the same on every run. */
  ONNXLINT_VALUE_VARIES_WITH_INPUTS, /* The elements or the shape of an input may change it. */
  ONNXLINT_VALUE_VARIES_WITH_DATA    /* The elements of an input may. */
};

enum {
  ONNXLINT_STATISTIC_COUNT = 1,
  ONNXLINT_STATISTIC_NANS,
  ONNXLINT_STATISTIC_INFINITIES,
  ONNXLINT_STATISTIC_ZEROS,
  ONNXLINT_STATISTIC_MIN, /* This and the next three are of the finite elements, and absent if there is none. */
  ONNXLINT_STATISTIC_MAX,
  ONNXLINT_STATISTIC_MEAN,
  ONNXLINT_STATISTIC_DEVIATION
};

enum { ONNXLINT_MACS = 1, ONNXLINT_FLOPS, ONNXLINT_PEAK_ACTIVATION_BYTES };

/* What has become of the positions along one dimension of the inputs. */
enum {
  ONNXLINT_POSITIONS_UNKNOWN,
  ONNXLINT_POSITIONS_ABSENT, /* The value has nothing to do with them. */
  ONNXLINT_POSITIONS_APART,  /* Each has its own part of one axis, computed from no other. */
  ONNXLINT_POSITIONS_MIXED
};

/* Which built-in rule reports what a shape function rejects. */
enum { ONNXLINT_SHAPE_MISMATCH = 1, ONNXLINT_TYPE_MISMATCH, ONNXLINT_INVALID_ATTRIBUTE };

enum {
  ONNXLINT_FINDING_RULE = 1,
  ONNXLINT_FINDING_CATEGORY,
  ONNXLINT_FINDING_MESSAGE,
  ONNXLINT_FINDING_HELP,
  ONNXLINT_FINDING_GRAPH,
  ONNXLINT_FINDING_NODE,
  ONNXLINT_FINDING_OP_TYPE,
  ONNXLINT_FINDING_VALUE,
  ONNXLINT_FINDING_SUBJECT,
  ONNXLINT_FINDING_EXCERPT,
  ONNXLINT_FINDING_FINGERPRINT
};

/* What a plugin declares. Strings end in a zero; a null one is empty. Each `data` comes back to its callbacks. */

typedef struct OnnxlintOptionValue {
  int32_t type;    /* ONNXLINT_OPTION_... */
  int64_t integer; /* Never negative; 0 or 1 for a boolean. */
  double real;
  const char* const* texts; /* One for a string. */
  size_t text_count;
} OnnxlintOptionValue;

typedef struct OnnxlintOption {
  const char* name;
  const char* help;
  OnnxlintOptionValue default_value;
} OnnxlintOption;

typedef struct OnnxlintRule {
  const char* id;       /* `vendor/name`. */
  const char* category; /* `custom` if empty. */
  int32_t severity;     /* The usual level, and the highest. */
  bool off_by_default;
  bool reads_weights; /* `--skip-weights` turns it off. */
  const char* summary;
  const char* why;
  const char* remedy;
  const char* quiet;
  const char* example;
  const OnnxlintOption* options;
  size_t option_count;
  const char* const* operators; /* Those that `check_node` wants, as `Relu` or `com.acme.Warp`; none means all. */
  size_t operator_count;
  void (*check_node)(OnnxlintContext* context, const OnnxlintNode* node, void* data);
  void (*check_graph)(OnnxlintContext* context, const OnnxlintGraph* graph, void* data);
  void (*check_model)(OnnxlintContext* context, const OnnxlintModel* model, void* data);
  void* data;
} OnnxlintRule;

typedef struct OnnxlintParameter {
  const char* name;
  const char* types;         /* Between spaces, as in `float float16 seq(tensor(int64))`. Any tensor if empty. */
  const char* type_variable; /* Parameters that share one have the same type. */
  int32_t presence;          /* Only the last may be variadic, which means one or more. */
} OnnxlintParameter;

typedef struct OnnxlintAttributeSpec {
  const char* name;
  int32_t type;
  bool required;
  /* `int64_t`, `float` or `const char*` items, as suits the type. Null if there is no default. */
  const void* default_items;
  size_t default_count;
} OnnxlintAttributeSpec;

typedef struct OnnxlintOperator {
  const char* name;
  int64_t since; /* The domain's version that brought this form. It applies until a later form does. */
  const OnnxlintParameter* inputs;
  size_t input_count;
  const OnnxlintParameter* outputs;
  size_t output_count;
  const OnnxlintAttributeSpec* attributes;
  size_t attribute_count;
  /* Optional. Called for nodes that fit the schema; their outputs already have the types that it implies. */
  void (*infer)(OnnxlintContext* context, const OnnxlintNode* node, void* data);
  void* data;
} OnnxlintOperator;

typedef struct OnnxlintDomain {
  const char* name;
  int64_t version;  /* The newest that the plugin knows. A model that imports a later one gets no error. */
  bool is_complete; /* Whether any other operator of the domain is an error. */
  const OnnxlintOperator* operators;
  size_t operator_count;
} OnnxlintDomain;

typedef struct OnnxlintReporter {
  const char* name; /* `vendor/name`, for `--format` and `--report`. */
  const char* summary;
  void (*render)(OnnxlintContext* context, void* data);
  void* data;
} OnnxlintReporter;

/* Takes a piece of a tensor. Returns whether to go on. */
typedef bool (*OnnxlintSink)(const void* bytes, size_t size, void* data);

/* States a fix with the `edit_` functions. */
typedef void (*OnnxlintEditor)(OnnxlintContext* context, void* data);

/* A value of the model, or else one that the fix has added. All zeros leaves an input out. */
typedef struct OnnxlintOperand {
  const OnnxlintValue* value;
  size_t added;
} OnnxlintOperand;

typedef struct OnnxlintNamedSize {
  OnnxlintText name; /* Of a dynamic dimension. */
  int64_t size;
} OnnxlintNamedSize;

/* The sizes at which a dynamic dimension runs. A few below `min` may do so too. */
typedef struct OnnxlintDimension {
  OnnxlintText name;
  OnnxlintText text; /* "a multiple of 32, and at least 32". */
  int64_t min;
  int64_t max; /* -1 if there is none; 0 if no size runs. */
  int64_t step;
} OnnxlintDimension;

typedef struct OnnxlintRange {
  double low; /* No element lies outside these two, which may be infinite. */
  double high;
  double reached_low; /* These two do occur. The first is the greater if nothing is known. */
  double reached_high;
  bool may_be_nan;
} OnnxlintRange;

typedef struct OnnxlintApi {
  /* ---- Version 1 ---- */

  /* Anywhere: says that the callback could not do its job. It should then return. The run ends in exit code 2. */
  void (*fail)(OnnxlintContext* context, OnnxlintText reason);

  /* In `onnxlint_plugin`. */
  void (*add_rule)(OnnxlintContext* context, const OnnxlintRule* rule);
  void (*add_domain)(OnnxlintContext* context, const OnnxlintDomain* domain);
  void (*add_reporter)(OnnxlintContext* context, const OnnxlintReporter* reporter);

  /* The model as its file has it. It may be invalid. */
  const OnnxlintModel* (*model)(OnnxlintContext* context);
  int64_t (*model_ir_version)(const OnnxlintModel* model);
  OnnxlintText (*model_text)(const OnnxlintModel* model, int32_t field);
  /* These two return false beyond the end. The default domain is empty. */
  bool (*model_opset)(const OnnxlintModel* model, size_t index, OnnxlintText* domain, int64_t* version);
  bool (*model_metadata)(const OnnxlintModel* model, size_t index, OnnxlintText* key, OnnxlintText* value);
  const OnnxlintGraph* (*model_main_graph)(const OnnxlintModel* model);
  size_t (*model_graph_count)(const OnnxlintModel* model); /* Subgraphs and function bodies included. */
  const OnnxlintGraph* (*model_graph)(const OnnxlintModel* model, size_t index);

  OnnxlintText (*graph_name)(const OnnxlintGraph* graph);
  int32_t (*graph_role)(const OnnxlintGraph* graph);
  const OnnxlintNode* (*graph_owner)(const OnnxlintGraph* graph); /* Of a subgraph. */
  size_t (*graph_node_count)(const OnnxlintGraph* graph);
  const OnnxlintNode* (*graph_node)(const OnnxlintGraph* graph, size_t index);
  /* `list` is ONNXLINT_INPUTS, ONNXLINT_OUTPUTS or ONNXLINT_ALL_VALUES. */
  size_t (*graph_value_count)(const OnnxlintGraph* graph, int32_t list);
  const OnnxlintValue* (*graph_value)(const OnnxlintGraph* graph, int32_t list, size_t index);

  OnnxlintText (*node_name)(const OnnxlintNode* node);
  OnnxlintText (*node_op_type)(const OnnxlintNode* node);
  OnnxlintText (*node_domain)(const OnnxlintNode* node);
  int64_t (*node_opset)(const OnnxlintNode* node); /* The imported version of its domain. */
  const OnnxlintGraph* (*node_graph)(const OnnxlintNode* node);
  bool (*node_metadata)(const OnnxlintNode* node, size_t index, OnnxlintText* key, OnnxlintText* value);
  /* `list` is ONNXLINT_INPUTS, ONNXLINT_OUTPUTS or ONNXLINT_CAPTURES: the outer values that its subgraphs read. */
  size_t (*node_value_count)(const OnnxlintNode* node, int32_t list);
  const OnnxlintValue* (*node_value)(const OnnxlintNode* node, int32_t list, size_t index); /* Null if left out. */
  const OnnxlintAttribute* (*node_given_attribute)(const OnnxlintNode* node, size_t index);
  /* The node's own or else the schema's default. Null too if it depends on the caller of a function. */
  const OnnxlintAttribute* (*node_attribute)(OnnxlintContext* context, const OnnxlintNode* node, OnnxlintText name);

  /* A single value is a list of one. */
  OnnxlintText (*attribute_name)(const OnnxlintAttribute* attribute);
  int32_t (*attribute_type)(const OnnxlintAttribute* attribute);
  size_t (*attribute_count)(const OnnxlintAttribute* attribute);
  int64_t (*attribute_integer)(const OnnxlintAttribute* attribute, size_t index);
  float (*attribute_real)(const OnnxlintAttribute* attribute, size_t index);
  OnnxlintText (*attribute_string)(const OnnxlintAttribute* attribute, size_t index);
  const OnnxlintTensor* (*attribute_tensor)(const OnnxlintAttribute* attribute, size_t index);
  const OnnxlintGraph* (*attribute_graph)(const OnnxlintAttribute* attribute, size_t index);

  OnnxlintText (*value_name)(const OnnxlintValue* value);
  const OnnxlintGraph* (*value_graph)(const OnnxlintValue* value);
  const OnnxlintNode* (*value_producer)(const OnnxlintValue* value);
  const OnnxlintTensor* (*value_initializer)(const OnnxlintValue* value);
  /* The node of each use, those in subgraphs included, and which input of it the value is. */
  const OnnxlintNode* (*value_use)(const OnnxlintValue* value, size_t index, size_t* input);

  /* In a rule: the analyses, each computed once and shared with all other rules. */
  bool (*node_has)(OnnxlintContext* context, const OnnxlintNode* node, int32_t trait);
  bool (*value_has)(OnnxlintContext* context, const OnnxlintValue* value, int32_t trait);
  /* The opset that introduced the form of the operator that applies; 0 if there is no schema. */
  int64_t (*node_version)(OnnxlintContext* context, const OnnxlintNode* node);
  /* Also in a shape function, for its node's inputs. There it is null if a function's caller leaves the input out. */
  const OnnxlintFacts* (*value_facts)(OnnxlintContext* context, const OnnxlintValue* value);

  int32_t (*facts_kind)(const OnnxlintFacts* facts);
  int32_t (*facts_element_type)(const OnnxlintFacts* facts);
  int64_t (*facts_rank)(const OnnxlintFacts* facts); /* -1 if unknown. */
  OnnxlintSize (*facts_dim)(const OnnxlintFacts* facts, size_t axis);
  bool (*facts_are_assumed)(const OnnxlintFacts* facts);          /* The shape is declared, and nothing confirms it. */
  const OnnxlintFacts* (*facts_item)(const OnnxlintFacts* facts); /* Of a sequence, a map or an optional. */
  /* The stored tensor with the same elements, though perhaps in another shape. */
  const OnnxlintTensor* (*facts_tensor)(const OnnxlintFacts* facts);
  /* One element of a small integer tensor, such as a computed shape. */
  OnnxlintSize (*facts_element)(OnnxlintContext* context, const OnnxlintFacts* facts, size_t index);
  /* Up to 65,536 elements, if all are certain; else null. Valid until the next call that returns elements. */
  const int64_t* (*facts_integers)(OnnxlintContext* context, const OnnxlintFacts* facts, size_t* count);
  const double* (*facts_reals)(OnnxlintContext* context, const OnnxlintFacts* facts, size_t* count);

  OnnxlintSize (*size_from_number)(int64_t number);
  int32_t (*size_kind)(OnnxlintSize size);
  int64_t (*size_number)(OnnxlintSize size);
  OnnxlintSize (*size_compute)(OnnxlintSize left, int32_t operation, OnnxlintSize right);
  bool (*size_is_certainly)(OnnxlintSize left, int32_t relation, OnnxlintSize right);

  OnnxlintText (*tensor_name)(const OnnxlintTensor* tensor);
  int32_t (*tensor_element_type)(const OnnxlintTensor* tensor);
  const int64_t* (*tensor_dims)(const OnnxlintTensor* tensor, size_t* rank);
  uint64_t (*tensor_stored_size)(const OnnxlintTensor* tensor);
  bool (*tensor_is_external)(const OnnxlintTensor* tensor);
  /* As `facts_integers` and `facts_reals`, with a limit of the caller's. */
  const int64_t* (*tensor_integers)(OnnxlintContext* context, const OnnxlintTensor* tensor, size_t at_most,
                                    size_t* count);
  const double* (*tensor_reals)(OnnxlintContext* context, const OnnxlintTensor* tensor, size_t at_most, size_t* count);
  /* In a rule: streams the elements in the layout of `raw_data`, however they are stored. False if they are out of
   * reach, or if the sink stopped. The sink must call no function that reads elements or takes a context. */
  bool (*tensor_read)(OnnxlintContext* context, const OnnxlintTensor* tensor, OnnxlintSink sink, void* data);
  /* Likewise: results of the one pass over the weights. False if there is none, as under `--skip-weights`. */
  bool (*tensor_statistic)(OnnxlintContext* context, const OnnxlintTensor* tensor, int32_t which, double* result);
  bool (*tensor_hash)(OnnxlintContext* context, const OnnxlintTensor* tensor, uint64_t result[2]);

  /* How messages speak of things: "`Relu` node `act`", "`x`", "float[batch,3]", "2*seq", "float16". */
  OnnxlintText (*graph_phrase)(OnnxlintContext* context, const OnnxlintGraph* graph);
  OnnxlintText (*node_phrase)(OnnxlintContext* context, const OnnxlintNode* node);
  OnnxlintText (*value_phrase)(OnnxlintContext* context, const OnnxlintValue* value);
  OnnxlintText (*facts_phrase)(OnnxlintContext* context, const OnnxlintFacts* facts);
  OnnxlintText (*size_phrase)(OnnxlintContext* context, OnnxlintSize size);
  OnnxlintText (*element_type_phrase)(OnnxlintContext* context, int32_t element_type);

  /* In a rule. */
  OnnxlintOptionValue (*option)(OnnxlintContext* context, const char* name);
  /* Points at the value, else the node, else the graph; at the model if all are null. onnxlint escapes all text. */
  OnnxlintReport* (*report)(OnnxlintContext* context, const OnnxlintGraph* graph, const OnnxlintNode* node,
                            const OnnxlintValue* value, OnnxlintText message);
  void (*report_note)(OnnxlintContext* context, OnnxlintReport* report, OnnxlintText note);
  void (*report_help)(OnnxlintContext* context, OnnxlintReport* report, OnnxlintText help);
  void (*report_subject)(OnnxlintContext* context, OnnxlintReport* report, OnnxlintText subject);
  void (*report_lower_to)(OnnxlintContext* context, OnnxlintReport* report, int32_t severity);

  /* In a shape function. It should return after `reject`, or once a requirement has yielded false. */
  void (*set_output_type)(OnnxlintContext* context, size_t output, int32_t element_type);
  void (*set_output_shape)(OnnxlintContext* context, size_t output, const OnnxlintSize* dims, size_t rank);
  bool (*require_rank)(OnnxlintContext* context, size_t input, size_t rank);
  /* `why` explains the size, as in "the number of channels". `size` becomes what is then known of it. */
  bool (*require_dim)(OnnxlintContext* context, size_t input, int64_t axis, OnnxlintSize* size, OnnxlintText why);
  void (*reject)(OnnxlintContext* context, int32_t fault, OnnxlintText message, OnnxlintText help);

  /* In a reporter. Texts are UTF-8, on one line, without control characters. */
  const OnnxlintFile* (*run_file)(OnnxlintContext* context, size_t index);
  OnnxlintText (*run_failure)(OnnxlintContext* context, size_t index); /* Why something was not checked. */
  OnnxlintText (*run_json)(OnnxlintContext* context);                  /* The whole report of `--format json`. */
  OnnxlintText (*file_path)(OnnxlintContext* context, const OnnxlintFile* file);
  bool (*file_is_complete)(const OnnxlintFile* file);
  const OnnxlintFinding* (*file_finding)(const OnnxlintFile* file, size_t index);
  int32_t (*finding_severity)(const OnnxlintFinding* finding);
  OnnxlintText (*finding_text)(const OnnxlintFinding* finding, int32_t field);
  size_t (*finding_note_count)(const OnnxlintFinding* finding);
  OnnxlintText (*finding_note)(const OnnxlintFinding* finding, size_t index);
  void (*write)(OnnxlintContext* context, OnnxlintText bytes);

  /* ---- Version 2 ---- */

  /* In `onnxlint_plugin`, for the rule that was added last. With a pattern, its `check_node` is called only for the
   * nodes in which that ends. The other text tells its manual what its fixes do. */
  void (*set_rule_pattern)(OnnxlintContext* context, OnnxlintText pattern);
  void (*set_rule_fix)(OnnxlintContext* context, OnnxlintText text);

  /* In that `check_node`. What is left out is null, and a name that the pattern lacks fails the rule. */
  const OnnxlintValue* (*match_value)(OnnxlintContext* context, OnnxlintText name);
  const OnnxlintNode* (*match_node)(OnnxlintContext* context, OnnxlintText label);
  const OnnxlintNode* (*match_member)(OnnxlintContext* context, size_t index);
  bool (*match_is_exclusive)(OnnxlintContext* context); /* Nothing else reads what the nodes before the last write. */

  /* In a rule. `write` is called at once, and only if such fixes are being applied. */
  void (*report_fix)(OnnxlintContext* context, OnnxlintReport* report, OnnxlintText title, bool is_safe,
                     OnnxlintEditor write, void* data);

  /* In an editor. The first three return an `added`; the further outputs of a node have the next numbers. */
  size_t (*edit_add_tensor)(OnnxlintContext* context, OnnxlintText name, int32_t element_type, const int64_t* dims,
                            size_t rank, OnnxlintText raw_data);
  size_t (*edit_add_reals)(OnnxlintContext* context, OnnxlintText name, int32_t element_type, const int64_t* dims,
                           size_t rank, const double* reals, size_t count); /* onnxlint converts them. */
  size_t (*edit_add_node)(OnnxlintContext* context, OnnxlintText op, const OnnxlintOperand* inputs, size_t input_count,
                          size_t output_count);
  /* A null node is the one that was added last. The attribute gets the `default_items`, or is removed if they are null.
   */
  void (*edit_set_attribute)(OnnxlintContext* context, const OnnxlintNode* node,
                             const OnnxlintAttributeSpec* attribute);
  void (*edit_set_tensor_attribute)(OnnxlintContext* context, const OnnxlintNode* node, OnnxlintText name,
                                    size_t added);
  void (*edit_set_operator)(OnnxlintContext* context, const OnnxlintNode* node, OnnxlintText op);
  void (*edit_set_input)(OnnxlintContext* context, const OnnxlintNode* node, size_t index, OnnxlintOperand operand);
  void (*edit_replace)(OnnxlintContext* context, const OnnxlintValue* old, OnnxlintOperand operand);
  void (*edit_remove)(OnnxlintContext* context, const OnnxlintNode* node);

  /* A number, or unknown unless all of its dimensions are given. */
  OnnxlintSize (*size_at)(OnnxlintContext* context, OnnxlintSize size, const OnnxlintNamedSize* sizes, size_t count);
  /* A name that is no trait's fails the callback. */
  bool (*node_has_trait)(OnnxlintContext* context, const OnnxlintNode* node, OnnxlintText trait);

  /* In a rule. */
  bool (*dimension)(OnnxlintContext* context, size_t index, OnnxlintDimension* result); /* False beyond the end. */
  bool (*dimension_accepts)(OnnxlintContext* context, size_t index, int64_t size);      /* False if it surely fails. */
  /* Of the node, or of the model if that is null. False unless it is a number from which nothing is missing. */
  bool (*cost)(OnnxlintContext* context, const OnnxlintNode* node, int32_t which, const OnnxlintNamedSize* sizes,
               size_t count, double* result);
  void (*value_range)(OnnxlintContext* context, const OnnxlintValue* value, OnnxlintRange* result);
  /* ONNXLINT_POSITIONS_..., with their axis or the node that mixed them. An empty name stands for the batch. */
  int32_t (*value_placement)(OnnxlintContext* context, const OnnxlintValue* value, OnnxlintText dimension, size_t* axis,
                             const OnnxlintNode** origin);
  int32_t (*batching)(OnnxlintContext* context); /* Likewise, for the samples in all outputs. */

  /* For one that `node_attribute` lacks: what follows from the inputs, as `kernel_shape` does. Null outside a rule. */
  const OnnxlintAttribute* (*node_implied_attribute)(OnnxlintContext* context, const OnnxlintNode* node,
                                                     OnnxlintText name);
} OnnxlintApi;

/* Null if this onnxlint is too old. The plugin should then just return: onnxlint tells the user. */
typedef const OnnxlintApi* (*OnnxlintGetApi)(OnnxlintContext* context, uint32_t abi_version);

/* The one symbol that a plugin exports. It calls `get_api(context, ONNXLINT_ABI_VERSION)`, keeps the table, and adds
 * what it offers. It runs once in each process that uses the plugin, and must add the same things each time. */
#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
void onnxlint_plugin(OnnxlintGetApi get_api, OnnxlintContext* context);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-deprecated-headers,modernize-use-using) */

#endif
