#include "linter/targets/find_target.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "linter/model/wording.h"
#include "linter/platform/byte_source.h"
#include "linter/platform/path.h"
#include "linter/platform/whole_file.h"
#include "linter/targets/read_profile.h"
#include "linter/text/embedded_file.h"
#include "linter/text/spelling.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

using targets::Profile;

constexpr auto built_ins = std::to_array<EmbeddedFile>({
#include "target_profiles.inc"
});

constexpr std::string_view extension = ".toml";
constexpr std::size_t most_mebibytes = 16;

std::string read_file(const fs::path& path, RememberedFiles* files) {
  try {
    if (std::error_code ignored; fs::is_other(path, ignored)) throw IoError("It is not a regular file");
    return files ? files->read(path, most_mebibytes) : read_whole_file(path, most_mebibytes);
  } catch (const IoError& error) {
    throw UserError(fmt::format("cannot read the target profile {}: {}", quote(path.string()), error.what()));
  }
}

UserError unknown_target(std::string_view name) {
  const std::vector<std::string_view> names = built_in_target_names();
  const std::optional<std::string_view> nearest = nearest_name(name, names);
  return UserError{fmt::format("unknown target {}{} The targets are {}, or the path of a profile that ends in `.toml`",
                               quote(name), nearest ? fmt::format("; did you mean {}?", quote(*nearest)) : ".",
                               separated(names, ", "))};
}

std::size_t release_of(const Profile& profile, std::string_view version) {
  const std::vector<std::string>& releases = profile.releases;
  if (releases.empty())
    throw UserError(fmt::format("the target {} has no versions; name it alone", quote(profile.name)));
  // A patch release stands for its minor release.
  for (std::string_view start = version;; start = start.substr(0, start.rfind('.'))) {
    const auto found = std::ranges::find(releases, start);
    if (found != releases.end()) return static_cast<std::size_t>(found - releases.begin());
    if (std::ranges::count(start, '.') < 2) break;
  }
  throw UserError(fmt::format("unknown version {} of the target {}; the known ones are {}", quote(version),
                              quote(profile.name), separated(releases, ", ")));
}

class Finder {
 public:
  explicit Finder(RememberedFiles* files) : files_(files) {}

  std::shared_ptr<const Target> find(std::string_view text, const fs::path& folder) {
    const std::size_t colon = has_extension(text, extension) ? std::string_view::npos : text.rfind(':');
    const std::string_view name = text.substr(0, colon);
    Target target{has_extension(name, extension) ? from_file((folder / parse_path(name)).lexically_normal())
                                                 : built_in(name)};
    const Profile& profile = *target.profile;
    target.release = colon == std::string_view::npos ? std::max<std::size_t>(profile.releases.size(), 1) - 1
                                                     : release_of(profile, text.substr(colon + 1));
    return std::make_shared<const Target>(std::move(target));
  }

 private:
  std::shared_ptr<const Profile> built_in(std::string_view name) {
    // Each is parsed when it is first needed, and never changes. One may build on another.
    static std::recursive_mutex parsing;
    const std::scoped_lock lock(parsing);
    static std::array<std::shared_ptr<const Profile>, built_ins.size()> parsed;
    const auto* found = std::ranges::find(built_ins, name, &EmbeddedFile::name);
    if (found == built_ins.end()) throw unknown_target(name);
    std::shared_ptr<const Profile>& profile = parsed.at(static_cast<std::size_t>(found - built_ins.begin()));
    if (!profile) profile = read(fmt::format("{}{}", name, extension), found->text, false);
    return profile;
  }

  std::shared_ptr<const Profile> from_file(const fs::path& path) {
    constexpr std::size_t longest_chain = 16;
    if (std::ranges::count(reading_, path) != 0 || reading_.size() > longest_chain) {
      throw UserError(fmt::format("the profile {} builds on itself", quote(path.string())));
    }
    reading_.push_back(path);
    std::shared_ptr<const Profile> profile = read(path, read_file(path, files_), true);
    reading_.pop_back();
    return profile;
  }

  std::shared_ptr<const Profile> read(const fs::path& path, std::string_view text, bool checks_names) {
    return std::make_shared<const Profile>(
        targets::read_profile({.name = path.stem().string(),
                               .file = path.string(),
                               .text = text,
                               .checks_names = checks_names,
                               .find = [&](std::string_view name) { return find(name, path.parent_path()); }}));
  }

  RememberedFiles* files_;
  std::vector<fs::path> reading_;
};

}  // namespace

std::shared_ptr<const Target> find_target(std::string_view name, const std::string& folder, RememberedFiles* files) {
  return Finder(files).find(name, folder);
}

std::vector<std::string_view> built_in_target_names() {
  std::vector<std::string_view> names;
  for (const EmbeddedFile& profile : built_ins) {
    if (!profile.name.starts_with('_')) names.push_back(profile.name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace onnxlint
