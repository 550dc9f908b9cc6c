/* A plugin in C that goes wrong as FAULT says: `PLACE:HOW`, as in `rule:crash`. Without FAULT it works. */
#define _POSIX_C_SOURCE 200809L
#include <onnxlint/plugin.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const OnnxlintApi* api;

static OnnxlintText text(const char* letters) { return (OnnxlintText){letters, strlen(letters)}; }

static bool is(const char* place, const char* how) {
  char wanted[64];
  const char* fault = getenv("FAULT");
  snprintf(wanted, sizeof wanted, "%s:%s", place, how);
  return fault && strcmp(fault, wanted) == 0;
}

static void misbehave(const char* place, OnnxlintContext* context) {
  static int* volatile nowhere;
  if (is(place, "crash")) *nowhere = 1;
  if (is(place, "exit")) exit(0);
  if (is(place, "vanish")) _exit(0);
  if (is(place, "print")) printf("chatter\n");
  if (is(place, "fail")) api->fail(context, text("out of luck"));
  if (is(place, "deaf")) signal(SIGALRM, SIG_IGN);
  while (is(place, "hang") || is(place, "deaf")) pause();
}

__attribute__((constructor)) static void on_opening(void) { misbehave("constructor", NULL); }

static void check(OnnxlintContext* context, const OnnxlintNode* node, void* data) {
  (void)data;
  misbehave("rule", context);
  if (is("rule", "option")) api->option(context, "unlisted");
  if (is("rule", "misplaced")) api->write(context, text("not a reporter"));
  if (is("rule", "handle")) node = (const OnnxlintNode*)8;
  const char* message = is("rule", "empty") ? "" : is("rule", "control") ? "\x1b[2J\n\xff" : "seen by C";
  OnnxlintReport* report = api->report(context, NULL, node, NULL, text(message));
  if (is("rule", "severity")) api->report_lower_to(context, report, 77);
}

static void infer(OnnxlintContext* context, const OnnxlintNode* node, void* data) {
  const OnnxlintSize dims[] = {api->size_from_number(7)};
  (void)node;
  (void)data;
  misbehave("shape", context);
  if (is("shape", "kind")) api->reject(context, 77, text("no"), text(""));
  api->set_output_shape(context, 0, dims, 1);
}

static void render(OnnxlintContext* context, void* data) {
  (void)data;
  api->write(context, text("begun, "));
  misbehave("reporter", context);
  if (is("reporter", "binary")) api->write(context, text("\x01\xff"));
  api->write(context, text("done\n"));
}

void onnxlint_plugin(OnnxlintGetApi get_api, OnnxlintContext* context) {
  if (is("load", "silent")) return;
  api = get_api(context, is("load", "abi") ? 9999 : 1); /* As a plugin built for onnxlint 0.1 does. */
  if (!api || is("load", "empty")) return;
  misbehave("load", context);

  const char* const relu[] = {is("load", "operator") ? "Rleu" : "Relu"};
  const OnnxlintRule rule = {.id = is("load", "builtin") ? "unused-input" : "faulty/relu",
                             .severity = is("load", "severity") ? 77 : ONNXLINT_NOTE,
                             .summary = is("load", "pointer") ? (const char*)8 : "Reports each Relu.",
                             .operators = relu,
                             .operator_count = is("load", "count") ? (size_t)-1 : 1,
                             .check_node = is("load", "checkless") ? NULL : check};
  api->add_rule(context, &rule);
  if (is("load", "twice")) api->add_rule(context, &rule);

  const OnnxlintParameter any = {.name = "X", .types = is("load", "type") ? "flaot" : NULL, .type_variable = "T"};
  const OnnxlintOperator op = {
      .name = "Op", .since = 1, .inputs = &any, .input_count = 1, .outputs = &any, .output_count = 1, .infer = infer};
  const OnnxlintDomain domain = {
      .name = is("load", "domain") ? "com.microsoft" : "faulty", .version = 1, .operators = &op, .operator_count = 1};
  api->add_domain(context, &domain);

  const OnnxlintReporter reporter = {.name = is("load", "format") ? "json" : "faulty/words", .render = render};
  api->add_reporter(context, &reporter);
}
