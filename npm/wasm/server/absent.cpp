// Stands in for the language server, which needs threads and processes.

#include "linter/text/user_error.h"
#include "server/server.h"

namespace onnxlint::server {

bool serve(const Options& /*options*/) {
  throw UserError("the npm package has no language server; install the native program for that");
}

std::vector<const JobKind*> job_kinds() { return {}; }

}  // namespace onnxlint::server
