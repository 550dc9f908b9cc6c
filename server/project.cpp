#include "server/project.h"

#include <algorithm>

#include "linter/config/find_config.h"
#include "linter/platform/path.h"
#include "linter/project/find_inputs.h"
#include "linter/text/encoding.h"
#include "linter/text/spelling.h"

namespace onnxlint::server {
namespace {

// Threads that what the user waits for may take beyond those of `--jobs`.
constexpr std::size_t urgent_threads = 3;

void cancel(std::optional<std::stop_source>& work) {
  if (work) work->request_stop();
  work.reset();
}

bool has_text_extension(const std::string& path) {
  return std::ranges::any_of(std::array{".onnxtxt", ".onnxtext", ".txtpb", ".textproto", ".prototxt", ".pbtxt"},
                             [&](std::string_view extension) { return has_extension(path, extension); });
}

void add_addresses(const std::vector<Problem>& problems, std::set<Address>& addresses) {
  for (const Problem& problem : problems) {
    addresses.insert(problem.spot.address);
    if (problem.source) addresses.insert(problem.source->address);
  }
}

}  // namespace

Project::Project(EventLoop& loop, Options options, Root root, Preferences preferences, Listener listener)
    : loop_(loop),
      options_(std::move(options)),
      root_(std::move(root)),
      preferences_(preferences),
      listener_(std::move(listener)) {
  preferences_.searches = preferences_.searches && !root_.path.empty();
}

const Document* Project::document(const Address& address) const {
  const auto found = documents_.find(address);
  return found == documents_.end() ? nullptr : &found->second;
}

bool Project::is_open(const std::string& path) const { return document({path}) || document({path, true}); }

// Whatever an editor makes of a binary file is not the model.
bool Project::is_typed(const std::string& path) const { return document({path}) && has_text_extension(path); }

bool Project::is_model(const Address& address) const {
  return address.is_dump || has_model_extension(address.path) || has_extension(address.path, ".onnxtext") ||
         models_.contains(address.path);
}

bool Project::is_config(const Address& address) const {
  if (!setup_ || !setup_->reads_config || address.is_dump) return false;
  const fs::path name = fs::path(address.path).filename();
  return address.path == setup_->config_path() ||
         (root_.holds(address.path) && (name == config_file_name || name == "pyproject.toml"));
}

Snapshot Project::snapshot(const std::string& path) const {
  const ModelState& model = models_.at(path);
  if (is_typed(path)) return {setup_, path, document({path})->text};
  return {setup_, path, std::nullopt, model.absence, model.version};
}

void Project::set_document(const Address& address, Document document) {
  documents_[address] = std::move(document);
  if (is_model(address)) {
    ModelState& model = models_[address.path];
    if (!address.is_dump && is_typed(address.path)) invalidate(model);
    // New text drags the old underlines along with it.
    if (address.is_dump && !model.is_stale && !model.work) listener_.on_problems({address});
  } else if (is_config(address)) {
    listener_.on_problems({address});
  }
}

void Project::close_document(const Address& address) {
  const bool was_typed = !address.is_dump && is_typed(address.path);
  documents_.erase(address);
  if (const auto model = models_.find(address.path); model != models_.end()) {
    if (was_typed) invalidate(model->second);
    for (auto& [request, state] : model->second.indexes) state.index.reset();
  } else if (is_config(address)) {
    listener_.on_problems({address});
  }
}

void Project::reload() {
  cancel(loading_);
  loading_ = loop_.start(
      [this, options = options_, root = root_, is_trusted = preferences_.is_trusted](const std::stop_token&) {
        return [this, setup = std::make_shared<const Setup>(options, root, is_trusted)] { adopt(setup); };
      },
      [this](const std::string& why) {
        loading_.reset();
        own_failures_ = {why};
      });
}

void Project::adopt(std::shared_ptr<const Setup> setup) {
  loading_.reset();
  std::set<Address> changed;
  if (setup_) add_addresses(setup_->problems, changed);
  setup_ = std::move(setup);
  add_addresses(setup_->problems, changed);
  for (const auto& [address, document] : documents_) {
    if (is_config(address)) changed.insert(address);
  }
  own_failures_.clear();
  set_settled({});
  listener_.on_problems(changed);
  for (auto& [path, model] : models_) invalidate(model);
  is_unsettled_ = true;
  cancel(searching_);
  watcher_.forget_folders();
  if (preferences_.searches && setup_->can_lint(root_.path)) {
    watcher_.watch_folder(root_.path);
    search({"."}, true);
  }
  for (const auto& then : std::exchange(waiting_for_setup_, {})) then();
}

void Project::when_set_up(std::function<void()> then) {
  setup_ ? then() : waiting_for_setup_.push_back(std::move(then));
}

void Project::search(std::vector<std::string> paths, bool is_whole) {
  const auto take = [this, is_whole](const std::map<std::string, std::string>& absences) {
    searching_.reset();
    for (auto& [path, model] : models_) model.is_found = model.is_found && !is_whole;
    for (const auto& [path, absence] : absences) {
      ModelState& model = models_[path];
      model.is_found = true;
      if (std::exchange(model.absence, absence) != absence) invalidate(model);
      watcher_.watch_folder(fs::path(path).parent_path().generic_string());
    }
  };
  searching_ = loop_.start(
      [this, take, is_whole, setup = setup_, paths = std::move(paths)](const std::stop_token&) {
        const FoundInputs found =
            find_inputs({.paths = paths, .force_exclude = true}, setup->run_for(setup->root.path).config);
        std::map<std::string, std::string> absences;
        for (const Input& input : found.inputs) absences[setup->root.absolute(input.path)] = input.absence;
        return [this, take, is_whole, absences, failures = found.failures] {
          take(absences);
          if (is_whole) own_failures_ = failures;  // A new file may well be gone again.
        };
      },
      [this](const std::string& why) {
        searching_.reset();
        own_failures_.push_back(why);
      });
}

void Project::take_arrivals() {
  for (const std::string& path : watcher_.arrivals()) arrivals_.insert(path);
  if (!preferences_.searches || !setup_->can_lint(root_.path)) arrivals_.clear();
  if (searching_) return;
  std::vector<std::string> paths;
  for (const std::string& path : std::exchange(arrivals_, {})) {
    if (!root_.holds(path)) continue;
    std::error_code ignored;
    const bool is_wanted = fs::is_regular_file(path, ignored) &&
                           is_searched_for(setup_->input_for(path).absolute_path, setup_->run_for(path).config);
    if (is_wanted || fs::is_directory(path, ignored)) paths.push_back(root_.relative(path));
  }
  if (!paths.empty()) search(std::move(paths), false);
}

void Project::look(bool is_patient) {
  if (!setup_ || loading_) return;
  watcher_.begin_round();
  if (watcher_.has_changed(setup_->sources, is_patient)) return reload();
  for (auto& [path, model] : models_) {
    if (model.is_stale || !watcher_.has_changed(model.sources, is_patient)) continue;
    model.absence.clear();
    invalidate(model);
  }
  take_arrivals();
  const auto is_pending = [](const auto& each) { return each.second.is_stale || each.second.work; };
  if (is_unsettled_ && !searching_ && std::ranges::none_of(models_, is_pending)) settle();
}

void Project::invalidate(ModelState& model) {
  model.is_stale = true;
  cancel(model.work);
  cancel(settling_);
  for (auto& [request, state] : model.indexes) {
    cancel(state.work);
    state.index.reset();
  }
}

void Project::drop_unwanted() {
  std::set<Address> changed;
  std::erase_if(models_, [&](auto& each) {
    auto& [path, model] = each;
    const auto is_awaited = [](const auto& state) { return !state.second.waiting.empty(); };
    if (model.is_found || is_open(path) || !model.waiting.empty() || std::ranges::any_of(model.indexes, is_awaited))
      return false;
    add_addresses(model.linted.problems, changed);
    cancel(model.work);
    for (auto& [request, state] : model.indexes) cancel(state.work);
    is_unsettled_ = true;
    return true;
  });
  listener_.on_problems(changed);
}

void Project::work() {
  if (!setup_ || loading_) return;
  const std::size_t most = options_.linter.workers.count;
  for (auto& [path, model] : models_) {
    // A new configuration may exclude it, which the search has yet to say.
    const bool is_urgent = is_open(path) || !model.waiting.empty();
    const bool has_room = is_urgent ? loop_.running() < most + urgent_threads : !searching_ && loop_.running() < most;
    if (model.is_stale && has_room) {
      if (model.absence.empty() && FileVersion::of(path) == FileVersion()) model.is_found = false;
      if (is_urgent || model.is_found) start_lint(path, model);
    }
    if (is_typed(path) && (model.is_stale || model.work)) continue;  // Its diagnostics come first.
    for (auto& [request, state] : model.indexes) {
      if (!state.waiting.empty() && !state.work) start_index(path, request);
    }
  }
  drop_unwanted();
}

void Project::start_lint(const std::string& path, ModelState& model) {
  model.is_stale = false;
  model.version = FileVersion::of(path);
  model.sources.clear();
  if (!is_typed(path)) model.sources.emplace_back(path, model.version);
  if (!setup_->can_lint(path)) return finish_lint(path, {});
  model.work = loop_.start(
      [this, taken = snapshot(path)](const std::stop_token& stop) {
        return [this, file = taken.path, linted = std::make_shared<Linted>(lint_snapshot(taken, stop))] {
          finish_lint(file, std::move(*linted));
        };
      },
      [this, path](const std::string& why) { finish_lint(path, {.failure = root_.relative(path) + ": " + why}); });
}

void Project::finish_lint(const std::string& path, Linted linted) {
  ModelState& model = models_.at(path);
  model.work.reset();
  model.sources.insert(model.sources.end(), linted.sources.begin(), linted.sources.end());
  std::set<Address> changed;
  for (const Address& own : {Address{path}, Address{path, true}}) {
    if (document(own)) changed.insert(own);
  }
  add_addresses(model.linted.problems, changed);
  add_addresses(linted.problems, changed);
  listener_.on_linted(path, linted);
  std::string().swap(linted.dump);
  model.linted = std::move(linted);
  listener_.on_problems(changed);
  is_unsettled_ = true;
  for (const auto& then : std::exchange(model.waiting, {})) then();
}

void Project::when_linted(const Address& address, std::function<void()> then) {
  if (!is_model(address)) return when_set_up(std::move(then));
  ModelState& model = models_[address.path];
  model.is_stale || model.work ? model.waiting.push_back(std::move(then)) : then();
}

void Project::with_index(const Address& address, bool with_facts, std::function<void(const Index&)> then) {
  if (!is_model(address)) return then({});
  ModelState::IndexState& state = models_[address.path].indexes[{address.is_dump, with_facts}];
  state.index ? then(*state.index) : state.waiting.push_back(std::move(then));
}

void Project::start_index(const std::string& path, IndexRequest request) {
  const auto finish = [this, path, request](const std::shared_ptr<const Index>& index) {
    ModelState::IndexState& state = models_.at(path).indexes.at(request);
    state.work.reset();
    state.index = index;
    for (const auto& then : std::exchange(state.waiting, {})) then(*index);
  };
  models_.at(path).indexes.at(request).work = loop_.start(
      [finish, request, taken = snapshot(path)](const std::stop_token& stop) {
        return [finish, index = std::make_shared<const Index>(index_snapshot(taken, request, stop))] { finish(index); };
      },
      [finish](const std::string& why) { finish(std::make_shared<const Index>(Index{.dump = "# " + why + '\n'})); });
}

void Project::settle() {
  is_unsettled_ = false;
  if (!setup_->own) return;
  std::vector<std::pair<std::string, FileReport>> reports;
  for (const auto& [path, model] : models_) {
    if (model.linted.report && setup_->configures(path)) reports.emplace_back(path, *model.linted.report);
  }
  cancel(settling_);
  settling_ = loop_.start(
      [this, setup = setup_, reports = std::move(reports), is_whole = preferences_.searches](const std::stop_token&) {
        return [this, settled = settle_reports(*setup, reports, is_whole)] { set_settled(settled); };
      },
      [this](const std::string& why) { set_settled({.failures = {why}}); });
}

void Project::set_settled(Settled settled) {
  cancel(settling_);
  std::set<Address> changed;
  add_addresses(settled_.problems, changed);
  settled_ = std::move(settled);
  add_addresses(settled_.problems, changed);
  listener_.on_problems(changed);
}

std::vector<Problem> Project::problems_at(const Address& address) const {
  if (const Document* typed = document(address); typed && is_config(address)) {
    if (std::optional<Problem> fault = setup_->check_config(address.path, typed->text)) return {std::move(*fault)};
    // What was found in the saved file may be mended by now, or stand on another line.
    if (decode_text(typed->text) != saved_text(address.path)) return {};
  }
  std::vector<Problem> found;
  const auto add = [&](const std::vector<Problem>& problems) {
    std::ranges::copy_if(problems, std::back_inserter(found), [&](const Problem& problem) {
      return problem.spot.address == address ||
             (preferences_.shows_in_source && problem.source && problem.source->address == address);
    });
  };
  if (setup_) add(setup_->problems);
  add(settled_.problems);
  for (const auto& [path, model] : models_) add(model.linted.problems);
  return found;
}

std::vector<std::string> Project::failures() const {
  std::vector<std::string> all = setup_ ? setup_->failures : std::vector<std::string>();
  all.insert(all.end(), own_failures_.begin(), own_failures_.end());
  all.insert(all.end(), settled_.failures.begin(), settled_.failures.end());
  for (const auto& [path, model] : models_) {
    if (!model.linted.failure.empty()) all.push_back(model.linted.failure);
  }
  return all;
}

bool Project::is_busy() const {
  return loading_ || searching_ || settling_ || is_unsettled_ ||
         std::ranges::any_of(models_, [](const auto& each) { return each.second.is_stale || each.second.work; });
}

}  // namespace onnxlint::server
