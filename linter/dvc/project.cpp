#include "linter/dvc/project.h"

// As for SHA-256, the newer interface would link in all of the library.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <fmt/ranges.h>
#include <openssl/md5.h>

#include "linter/platform/byte_source.h"
#include "linter/platform/machine.h"
#include "linter/platform/path.h"
#include "linter/platform/system.h"
#include "linter/platform/whole_file.h"
#include "linter/text/encoding.h"
#include "linter/text/plain_text.h"

namespace onnxlint::dvc {
namespace {

fs::path variable(const char* name, const fs::path& otherwise) {
  return environment_variable(name).value_or(otherwise.native());
}

fs::path home() { return variable(this_system == System::windows ? "USERPROFILE" : "HOME", "/"); }

// Where DVC looks for the settings of the user, and then for those of the machine.
std::array<fs::path, 2> usual_config_folders() {
  if (this_system == System::windows) {
    return {variable("LOCALAPPDATA", home() / "AppData/Local") / "iterative/dvc",
            variable("ProgramData", "C:/ProgramData") / "iterative/dvc"};
  }
  if (this_system == System::macos) {
    return {home() / "Library/Application Support/dvc", "/Library/Application Support/dvc"};
  }
  return {variable("XDG_CONFIG_HOME", home() / ".config") / "dvc", "/etc/xdg/dvc"};
}

// The `dir` under `[cache]`, as `dvc cache dir` writes it.
std::optional<fs::path> cache_named_in(const fs::path& config) {
  if (std::error_code ignored; !fs::is_regular_file(config, ignored)) return std::nullopt;
  const std::string text = decode_text(read_whole_file(config, 1));
  std::string_view section;
  for (const std::string_view whole_line : lines_of(text)) {
    const std::string_view line = trimmed(whole_line);
    if (line.starts_with('[')) section = line;
    const std::size_t equals = line.find('=');
    if (!section.starts_with("[cache]") || trimmed(line.substr(0, equals)) != "dir") continue;
    const std::string_view value = trimmed(line.substr(equals + 1));
    const bool is_quoted = value.starts_with('"') || value.starts_with('\'');
    const std::string_view folder =
        is_quoted ? value.substr(1, value.find(value.front(), 1) - 1) : trimmed(value.substr(0, value.find('#')));
    return folder.starts_with("~/") ? home() / folder.substr(2) : config.parent_path() / folder;
  }
  return std::nullopt;
}

fs::path cache_of(const fs::path& project) {
  for (const std::string& config : config_files(project)) {
    if (const std::optional<fs::path> cache = cache_named_in(config)) return *cache;
  }
  return project / ".dvc/cache";
}

}  // namespace

std::optional<std::string> project_of(const std::string& path) {
  for (fs::path folder = path;; folder = folder.parent_path()) {
    if (std::error_code ignored; fs::is_directory(folder / ".dvc", ignored)) return folder;
    if (!folder.has_relative_path()) return std::nullopt;
  }
}

std::array<std::string, 4> config_files(const std::string& project) {
  const fs::path own = fs::path(project) / ".dvc";
  const auto [of_user, of_machine] = usual_config_folders();
  return {own / "config.local", own / "config", variable("DVC_GLOBAL_CONFIG_DIR", of_user) / "config",
          variable("DVC_SYSTEM_CONFIG_DIR", of_machine) / "config"};
}

std::optional<std::string> cached_file(const std::string& project, std::string_view md5) {
  constexpr std::size_t digits = 32;
  const std::string_view hex = md5.ends_with(".dir") ? md5.substr(0, md5.rfind('.')) : md5;
  if (hex.size() != digits || hex.find_first_not_of("0123456789abcdef") != std::string_view::npos) return std::nullopt;
  const fs::path cache = cache_of(project);
  // What was added before DVC 3 stays where it was.
  for (const fs::path& folder : {cache / "files/md5", cache}) {
    std::string file = folder / md5.substr(0, 2) / md5.substr(2);
    if (std::error_code ignored; fs::is_regular_file(file, ignored)) return file;
  }
  return std::nullopt;
}

std::string md5_of_file(const std::string& path) {
  constexpr std::size_t piece_size = 256 << 10;
  const std::shared_ptr<ByteSource> bytes = ByteSource::open(path);
  MD5_CTX state{};
  MD5_Init(&state);
  for (std::uint64_t offset = 0; offset < bytes->size(); offset += piece_size) {
    const std::string_view piece = bytes->read(offset, piece_size);
    MD5_Update(&state, piece.data(), piece.size());
  }
  std::array<unsigned char, MD5_DIGEST_LENGTH> digest{};
  MD5_Final(digest.data(), &state);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace onnxlint::dvc
