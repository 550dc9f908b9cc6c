#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "cli/write_file.h"
#include "linter/platform/path.h"
#include "linter/text/embedded_file.h"
#include "linter/text/plain_text.h"
#include "linter/text/spelling.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {
namespace {

// The files of plugins/templates. The first folder of each is its language, or `common`.
constexpr auto templates = std::to_array<EmbeddedFile>({
#include "templates.inc"
});

constexpr auto languages = std::to_array<std::string_view>({"cpp", "python"});

// The part of the rules' ids before the slash: `My_Team` gives `my-team`. Empty if the name will not do.
std::string vendor_from(std::string_view folder_name) {
  const std::string name = replaced(lower_case(folder_name), {{"_", "-"}});
  const bool is_sound = !name.empty() && name.front() >= 'a' && name.back() != '-' &&
                        name.find("--") == std::string::npos &&
                        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
  return is_sound ? name : "";
}

std::string filled_in(std::string_view text, const std::string& vendor) {
  // The suffix keeps the name clear of Python's own modules and of CMake's reserved targets.
  const std::string module = replaced(vendor, {{"-", "_"}}) + (vendor.ends_with("rules") ? "" : "_rules");
  return replaced(text, {{"@VENDOR@", vendor}, {"@MODULE@", module}, {"@VERSION@", ONNXLINT_VERSION}});
}

void write_new_file(const fs::path& path, std::string_view text) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) throw cannot_write(path.native(), error.message());
  write_file(path, text, Access::create);
}

std::string for_shell(const std::string& word) {
  const bool is_plain = std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-./").find(static_cast<char>(letter)) != std::string::npos;
  });
  return is_plain ? word : "'" + replaced(word, {{"'", "'\\''"}}) + "'";
}

std::string_view next_steps(std::string_view language) {
  if (language == "python") return "  onnxlint test --plugin @MODULE@.py tests\n";
  return "  cmake -B build -Donnxlint_DIR=\"$(onnxlint cmake-dir)\"\n"
         "  cmake --build build\n"
         "  onnxlint test --plugin build/@MODULE@.so tests\n";
}

}  // namespace

ExitCode run_new_plugin(CommandLine& line) {
  std::string language = "python";
  line.value("--language", "LANGUAGE", "python (the default) or cpp",
             [&](const std::string& given) { language = find_named("language", given, languages); });
  line.footer("NAME is the folder to make. Its last part starts the ids of the rules, as in NAME/grouped-conv.");
  const Words operands = line.parse();
  if (operands.empty() || operands.front().empty()) line.fail("name the plugin");
  line.expect_none(std::span(operands).subspan(1));

  const fs::path folder = operands.front();
  const std::string name = (fs::absolute(folder) / "").lexically_normal().parent_path().filename();
  const std::string vendor = vendor_from(name);
  if (vendor.empty()) {
    throw UserError(
        fmt::format("`{}` cannot name a plugin; start with a letter, and use only letters and digits "
                    "with single `-` or `_` between them",
                    name));
  }
  if (std::error_code ignored; fs::exists(folder, ignored) && !(is_directory(folder) && fs::is_empty(folder))) {
    throw UserError(fmt::format("`{}` already exists, and is left as it is", folder.string()));
  }

  for (const auto& [path, text] : templates) {
    const std::size_t slash = path.find('/');
    if (path.substr(0, slash) != language && path.substr(0, slash) != "common") continue;
    write_new_file(folder / filled_in(path.substr(slash + 1), vendor), filled_in(text, vendor));
  }
  print(fmt::format("Wrote a plugin with the rule `{}/grouped-conv` and its test. To try it:\n\n  cd {}\n{}", vendor,
                    for_shell(folder.string()), filled_in(next_steps(language), vendor)));
  return ExitCode::clean;
}

}  // namespace onnxlint::cli
