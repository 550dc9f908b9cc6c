#include "linter/git/base_commit.h"

#include <fmt/format.h>

#include <optional>

#include "linter/git/git_command.h"
#include "linter/platform/machine.h"
#include "linter/text/phrases.h"
#include "linter/text/shell_word.h"
#include "linter/text/user_error.h"

namespace onnxlint::git {
namespace {

constexpr std::size_t shortest_id = 7;
constexpr std::size_t full_id = 40;

std::optional<std::string> commit_of(const std::string& repository, const std::string& revision) {
  if (revision.starts_with('-')) return std::nullopt;
  const Outcome found = attempt(repository, {"rev-parse", "--verify", "--quiet", revision + "^{commit}"});
  return found.succeeded ? std::optional(found.line()) : std::nullopt;
}

bool is_shallow(const std::string& repository) {
  return run(repository, {"rev-parse", "--is-shallow-repository"}).line() == "true";
}

// The remotes, each with a line end before and after it.
std::string remotes_of(const std::string& repository) { return '\n' + run(repository, {"remote"}).output; }

// The command that brings in `name`: a branch, a tag or a commit.
std::string fetch_advice(const std::string& repository, const std::string& name, bool shallow) {
  const std::string fetch = shallow ? "git fetch --unshallow" : "git fetch";
  const std::string remote = shell_word(usual_remote(repository));
  if (const std::size_t slash = name.find('/'); slash != std::string::npos) {
    const std::string named_remote = name.substr(0, slash);
    if (remotes_of(repository).find('\n' + named_remote + '\n') != std::string::npos) {
      // A clone of a single branch fetches no other unless it is told where to put it.
      const std::string refspec = fmt::format("+{}:refs/remotes/{}", name.substr(slash + 1), name);
      return fmt::format("`{} {} {}`", fetch, shell_word(named_remote), shell_word(refspec));
    }
  }
  if (name.size() >= shortest_id && name.find_first_not_of("0123456789abcdef") == std::string::npos) {
    return name.size() >= full_id ? fmt::format("`{} {} {}`", fetch, remote, name) : fmt::format("`{}`", fetch);
  }
  return fmt::format("`{0} {1} {2}` for a branch, or `{0} --tags {1}` for a tag", fetch, remote,
                     shell_word(name + ':' + name));
}

UserError unknown_revision(const std::string& repository, const std::string& revision) {
  if (revision.find("..") != std::string::npos) {
    return UserError(
        fmt::format("{} is a range; name the one revision to compare the working tree with", quote(revision)));
  }
  const std::string name = revision.substr(0, revision.find_first_of("~^"));
  const bool lacks_only_ancestors = commit_of(repository, name).has_value();
  const std::string unknown = fmt::format("Git knows no commit {}", quote(revision));
  if (const std::string remote = usual_remote(repository) + '/';
      !lacks_only_ancestors && name != "HEAD" && commit_of(repository, remote + name)) {
    return UserError(fmt::format("{}; did you mean {}?", unknown, quote(remote + revision)));
  }
  if (is_shallow(repository)) {
    return UserError(fmt::format(
        "this shallow clone lacks {}; run {}; in GitHub Actions, check out with `fetch-depth: 0`", quote(revision),
        lacks_only_ancestors ? "`git fetch --unshallow`" : fetch_advice(repository, name, true)));
  }
  if (lacks_only_ancestors || name == "HEAD" || name.starts_with('-') || remotes_of(repository).size() == 1) {
    return UserError(unknown);
  }
  return UserError(
      fmt::format("{}; if it is yet to be fetched, run {}", unknown, fetch_advice(repository, name, false)));
}

// A shallow clone hides a commit's parents from everything but the commit's own text.
bool is_parent_of_head(const std::string& repository, const std::string& id) {
  const std::string text = attempt(repository, {"cat-file", "commit", "HEAD"}).output;
  return text.find("\nparent " + id + '\n') < text.find("\n\n");
}

}  // namespace

std::string usual_remote(const std::string& repository) {
  const std::string remotes = remotes_of(repository);
  if (remotes.size() == 1 || remotes.find("\norigin\n") != std::string::npos) return "origin";
  return remotes.substr(1, remotes.find('\n', 1) - 1);
}

BaseCommit find_base_commit(const std::string& revision, bool use_merge_base) {
  const Outcome top = attempt(".", {"rev-parse", "--show-toplevel"});
  if (!top.succeeded) throw UserError(fmt::format("cannot compare with {}: {}", quote(revision), top.complaint));
  BaseCommit base{.repository = top.line(), .revision = revision};
  const std::optional<std::string> id = commit_of(base.repository, revision);
  if (!id) throw unknown_revision(base.repository, revision);
  base.id = *id;
  if (!use_merge_base) return base;

  if (const Outcome fork = attempt(base.repository, {"merge-base", *id, "HEAD"}); fork.succeeded) {
    base.id = fork.line();
    base.is_merge_base = base.id != *id;
  } else if (is_shallow(base.repository) && !is_parent_of_head(base.repository, *id)) {
    base.caveat = fmt::format(
        "this shallow clone does not show where HEAD left {0}, so what {0} gained since counts as a change too; "
        "`git fetch --unshallow` mends that",
        quote(revision));
  }
  return base;
}

BaseCommit find_base_of_hook() {
  if (const auto start = environment_variable("PRE_COMMIT_FROM_REF")) return find_base_commit(*start, true);
  const std::string repository = run(".", {"rev-parse", "--show-toplevel"}).line();
  std::optional<std::string> id = commit_of(repository, "HEAD");
  if (!id) id = run(repository, {"hash-object", "-t", "tree", "--stdin"}).line();
  return {.repository = repository, .revision = "HEAD", .id = *id};
}

}  // namespace onnxlint::git
