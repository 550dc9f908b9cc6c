#include "linter/git/revision.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "linter/dvc/project.h"
#include "linter/git/git_command.h"
#include "linter/git/route.h"
#include "linter/load/lfs_pointer.h"
#include "linter/platform/descriptor.h"
#include "linter/platform/files.h"
#include "linter/platform/interruption.h"
#include "linter/platform/path.h"
#include "linter/text/plain_text.h"
#include "linter/text/shell_word.h"

namespace onnxlint::git {
namespace {

std::vector<std::string_view> records_of(std::string_view output) { return parts_of(output, {"\0", 1}); }

// Where Git LFS keeps the content that a pointer stands for, within its store.
std::optional<std::string> object_path(ByteSource& pointer) {
  constexpr std::string_view key = "\noid sha256:";
  constexpr std::size_t digits = 64;
  const std::string_view text = pointer.read(0, pointer.size());
  const std::size_t at = text.find(key);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view id = text.substr(at + key.size(), digits);
  if (id.size() != digits || id.find_first_not_of("0123456789abcdef") != std::string_view::npos) return std::nullopt;
  return fmt::format("objects/{}/{}/{}", id.substr(0, 2), id.substr(2, 2), id);
}

}  // namespace

Revision::Revision(BaseCommit base) : base_(std::move(base)) {
  const std::string top = base_.repository + (base_.repository.ends_with('/') ? "" : "/");
  const std::string listing = run(top, {"ls-tree", "-r", "-z", "--full-tree", base_.id}).output;
  for (const std::string_view record : records_of(listing)) {  // "MODE TYPE ID\tPATH"
    const std::string_view head = record.substr(0, record.find('\t'));
    Entry entry{Kind::file, std::string(head.substr(head.rfind(' ') + 1))};
    if (head.starts_with("120000")) entry.kind = Kind::link;
    if (head.starts_with("160000")) entry.kind = Kind::submodule;
    tree_.emplace(top + std::string(record.substr(head.size() + 1)), std::move(entry));
  }

  // Git's own search for renames would read whole models into memory, and sees only pointers where LFS is used.
  const std::string names = run(top, {"diff", "--name-only", "-z", "--no-renames", "--no-ext-diff", "--no-textconv",
                                      "--ignore-submodules=none", base_.id, "--"})
                                .output +
                            run(top, {"ls-files", "-z", "--others", "--exclude-standard"}).output;
  for (std::string_view name : records_of(names)) {
    if (name.ends_with('/')) name.remove_suffix(1);  // A repository within this one.
    changes_.insert(top + std::string(name));
  }
  read_dvc_records();
}

void Revision::read_dvc_records() {
  const dvc::ReadFile read_then = [&](const std::string& path) -> std::optional<std::string> {
    const auto found = tree_.find(path);
    if (found == tree_.end() || found->second.kind != Kind::file) return std::nullopt;
    // A project may have thousands of pointers, which is too many processes.
    std::optional<std::string> text = changes_.contains(path) ? std::nullopt : dvc::read_working_file(path);
    return text ? text : run(base_.repository, {"cat-file", "blob", found->second.id}).output;
  };
  for (const std::string& path : known_paths()) {
    if (!dvc::is_record(path)) continue;
    dvc_then_.add_record(path, read_then);
    dvc_now_.add_record(path, changes_.contains(path) || !is_absent(path) ? dvc::read_working_file : read_then);
  }
  Paths unmatched = dvc_then_.unmatched_in(dvc_now_, changes_);
  unmatched.merge(dvc_now_.unmatched_in(dvc_then_, changes_));
  changes_.merge(unmatched);
}

Revision::Paths Revision::known_paths() const {
  Paths paths = changes_;
  for (const auto& [path, entry] : tree_) paths.insert(path);
  return paths;
}

Revision::Paths Revision::files_read() const {
  Paths paths = dvc_then_.files_read();
  paths.insert(dvc_now_.files_read().begin(), dvc_now_.files_read().end());
  return paths;
}

// Empty if it cannot be read, which then counts as a change.
const std::string& Revision::present_md5(const std::string& path) const {
  const auto [entry, is_new] = present_md5s_.try_emplace(path);
  try {
    if (is_new) entry->second = dvc::md5_of_file(path);
  } catch (const IoError&) {
    entry->second.clear();
  }
  return entry->second;
}

// The record is as it was, but an export that has not been through `dvc add` is a change too.
Change Revision::change_of_dvc_file(const std::string& path) const {
  if (!dvc_then_.tracks_file(path)) return Change::certain;
  const std::string recorded = dvc_then_.md5_of(path);
  if (recorded.empty()) return Change::unknown;
  return recorded == present_md5(path) ? Change::none : Change::certain;
}

Change Revision::change_of(const std::string& path) const {
  const std::vector<std::string> route = route_to(path);
  if (passes_through(route, changes_)) return Change::certain;
  if (is_absent(route.back()) || tree_.contains(route.back())) return Change::none;
  for (const std::string& step : route) {
    if (std::error_code ignored; dvc_then_.holding(step) && fs::is_regular_file(step, ignored)) {
      return change_of_dvc_file(step);
    }
  }
  std::error_code ignored;
  return lies_in_submodule(route.back()) || fs::is_directory(route.back(), ignored) ? Change::none : Change::unknown;
}

bool Revision::is_stale(const std::string& path) const {
  return std::ranges::any_of(route_to(path), [&](const std::string& step) {
    const dvc::Output* output = dvc_now_.holding(step);
    if (!output || output->md5.empty() || !passes_through({&step, 1}, changes_)) return false;
    // Content that DVC has never seen is a newer export.
    const std::string& md5 = present_md5(step);
    return !md5.empty() && md5 != dvc_now_.md5_of(step) &&
           (md5 == dvc_then_.md5_of(step) || dvc_now_.cached(*output, md5));
  });
}

bool Revision::lies_in_submodule(std::string_view path) const {
  return std::ranges::any_of(steps_to(path), [&](std::string_view step) {
    const auto found = tree_.find(step);
    return found != tree_.end() && found->second.kind == Kind::submodule;
  });
}

bool Revision::has(const std::string& path) const {
  const auto inside = tree_.lower_bound(path + '/');
  return tree_.contains(path) || (inside != tree_.end() && inside->first.starts_with(path + '/')) ||
         !dvc_then_.touching(path).empty();
}

std::optional<Blob> Revision::blob_of(std::string path) const {
  for (int links = 0; links < most_links; ++links) {
    const std::vector<std::string_view> steps = steps_to(path);
    const auto step = std::ranges::find_if(steps, [&](std::string_view each) { return tree_.contains(each); });
    if (step == steps.end()) return dvc_then_.tracks_file(path) ? std::optional(Blob{.path = path}) : std::nullopt;
    const Entry& entry = tree_.find(*step)->second;
    if (entry.kind == Kind::file && *step == path) return Blob{.path = path, .id = entry.id};
    if (entry.kind != Kind::link) break;
    std::string target = run(base_.repository, {"cat-file", "blob", entry.id}).output;
    target.append(path, step->size());
    path = (fs::path(*step).parent_path() / target).lexically_normal();
  }
  return std::nullopt;
}

// `git cat-file --filters` would do, but it holds the whole content in memory and may download it.
std::optional<std::string> Revision::extract(const Blob& blob, const std::string& destination) const {
  if (blob.id.empty()) {
    const std::string md5 = dvc_then_.md5_of(blob.path);
    // A model whose data alone has changed is still at hand.
    if (std::optional<std::string> cached = dvc_then_.cached(*dvc_then_.holding(blob.path), md5)) return cached;
    return !md5.empty() && md5 == present_md5(blob.path) ? std::optional(blob.path) : std::nullopt;
  }
  Descriptor file(destination, Access::create_private);
  run(base_.repository, {"cat-file", "blob", blob.id}, [&](std::string_view piece) {
    DeferredInterruption::check();
    write_all(file.get(), piece);
  });
  file.close();

  const std::shared_ptr<ByteSource> bytes = ByteSource::open(destination);
  const std::optional<std::string> object = is_lfs_pointer(*bytes) ? object_path(*bytes) : std::nullopt;
  if (!object) return destination;
  std::string stored = lfs_store() + '/' + *object;
  std::error_code error;
  const std::uint64_t size = fs::file_size(stored, error);
  if (error || size != lfs_content_size(*bytes)) return std::nullopt;
  return stored;
}

const std::string& Revision::lfs_store() const {
  if (lfs_store_.empty()) {
    const std::string configured = attempt(base_.repository, {"config", "lfs.storage"}).line();
    lfs_store_ = fs::path(base_.repository) / run(base_.repository, {"rev-parse", "--git-common-dir"}).line() /
                 (configured.empty() ? "lfs" : configured);
  }
  return lfs_store_;
}

std::string Revision::explain_unfetched(const Blob& blob, std::string_view what) const {
  if (!blob.id.empty()) {
    return fmt::format("Git LFS has not fetched {}; run `git lfs fetch {} {}`", what,
                       shell_word(usual_remote(base_.repository)), base_.id);
  }
  // `dvc fetch` takes no revision, and `--all-commits` does not reach the base of a shallow clone.
  return fmt::format("DVC has not fetched {}; run `git branch -f onnxlint-base {} && dvc fetch --all-branches {}`",
                     what, base_.id, shell_word(fs::path(blob.path).lexically_proximate(fs::current_path()).native()));
}

}  // namespace onnxlint::git
