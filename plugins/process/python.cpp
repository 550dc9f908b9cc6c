#include <fmt/format.h>

#include <array>

#include "linter/platform/files.h"
#include "linter/platform/machine.h"
#include "linter/platform/path.h"
#include "linter/platform/system.h"
#include "linter/text/embedded_file.h"
#include "linter/text/user_error.h"
#include "plugins/process/process_plugin.h"
#include "plugins/process/request.h"

namespace onnxlint::plugins {
namespace {

// The modules of python/onnxlint/plugin. The program carries them, so that they fit it and need not be installed.
constexpr auto runtime_sources = std::to_array<EmbeddedFile>({
#include "python_runtime.inc"
});

// The working directory leaves the import path before anything is imported: what lies there was not trusted.
constexpr std::string_view bootstrap = R"(import sys
sys.path[:] = [folder for folder in sys.path if folder]
if sys.version_info < (3, 9): sys.exit("onnxlint: plugins need Python 3.9 or later; set ONNXLINT_PYTHON")
import json
channel = open(3, "rb")
sources = json.loads(channel.readline())["sources"]
scope = {"__name__": "onnxlint.plugin._bootstrap"}
exec(compile(sources["_bootstrap"], "<onnxlint>", "exec"), scope)
scope["start"](sources, channel)
)";

// In a wheel, this program is PREFIX/lib/python3.N/site-packages/onnxlint/_bundle/bin/onnxlint.
std::optional<std::string> own_interpreter() {
  const fs::path bundle = fs::path(own_program()).parent_path().parent_path();
  const fs::path library = bundle.parent_path().parent_path().parent_path();
  const fs::path name = library.filename();
  if (bundle.filename() != "_bundle" || !name.native().starts_with("python")) return std::nullopt;
  const fs::path beside = library.parent_path().parent_path() / "bin" / name;
  return is_program(beside) ? beside.string()
                            : find_program(name);  // `pip install --user` has no interpreter of its own.
}

std::string find_interpreter() {
  if (const std::optional<std::string> chosen = environment_variable("ONNXLINT_PYTHON")) {
    const fs::path path = *chosen;
    if (path.has_parent_path() ? is_program(path) : find_program(path).has_value()) return *chosen;
    throw UserError(fmt::format("ONNXLINT_PYTHON is `{}`, which is not a program", *chosen));
  }
  if (const std::optional<std::string> own = own_interpreter()) return *own;
  const std::string name = this_system == System::windows ? "python" : "python3";
  if (const std::optional<std::string> usual = find_program(name)) return *usual;
  throw UserError(
      fmt::format("it needs Python, and there is no `{}` on the PATH; name an interpreter in ONNXLINT_PYTHON", name));
}

}  // namespace

Launch python_launch(const std::string& location) {
  const auto write_sources = [](JsonWriter& json) {
    json.key("sources").object([&] {
      for (const auto& [module, source] : runtime_sources) json.key(module).string(source);
    });
  };
  // A fixed seed makes sets, and so reports, come out the same on every run.
  return {.command = {.arguments = {find_interpreter(), "-u", "-c", std::string(bootstrap), location},
                      .variables = {{"PYTHONHASHSEED", "0"}, {"PYTHONSAFEPATH", "onnxlint"}}},
          .prologue = protocol::request("runtime", write_sources)};
}

}  // namespace onnxlint::plugins
