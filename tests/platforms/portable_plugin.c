/* A plugin in ISO C that goes wrong as FAULT says. Without FAULT it works. */
#include <onnxlint/plugin.h>
#include <stdlib.h>
#include <string.h>

static const OnnxlintApi* api;

static bool is(const char* how) {
  const char* fault = getenv("FAULT");
  return fault && strcmp(fault, how) == 0;
}

static int descend(const volatile char* above) {
  volatile char frame[256] = {*above};
  return frame[0] ? descend(frame) + frame[1] : 0;
}

static void check(OnnxlintContext* context, const OnnxlintNode* node, void* data) {
  static int* volatile nowhere;
  if (is("crash")) *nowhere = 1;
  if (is("abort")) abort();
  if (is("recurse")) descend("on");
  while (is("hang")) continue;
  api->report(context, NULL, node, NULL, (OnnxlintText){"seen by C", strlen("seen by C")});
}

void onnxlint_plugin(OnnxlintGetApi get_api, OnnxlintContext* context) {
  api = get_api(context, ONNXLINT_ABI_VERSION);
  const OnnxlintRule rule = {.id = "acme/any", .severity = ONNXLINT_NOTE, .summary = "Any node.", .check_node = check};
  api->add_rule(context, &rule);
}
