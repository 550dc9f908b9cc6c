#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/event_loop.h"
#include "server/linting.h"
#include "server/watcher.h"

namespace onnxlint::server {

struct Document {
  std::string uri;
  std::string text;
  std::int64_t version = 0;
};

/// The client's, from `initializationOptions`.
struct Preferences {
  bool is_trusted = true;
  bool searches = true;  ///< Whether models are looked for, beyond the open ones.
  bool shows_in_source = true;
};

/// The models of one workspace and their findings, kept level with its files and with the client's documents.
class Project {
 public:
  struct ModelState {
    struct IndexState {
      std::shared_ptr<const Index> index;
      std::optional<std::stop_source> work;
      std::vector<std::function<void(const Index&)>> waiting;
    };

    Linted linted;  ///< The last result, which stays on show until the next.
    bool is_found = false;
    bool is_stale = true;
    std::string absence;
    FileVersion version;  ///< Of the file, when it was last linted.
    Versions sources;
    std::optional<std::stop_source> work;
    std::vector<std::function<void()>> waiting;
    std::map<IndexRequest, IndexState> indexes;
  };

  /// Each is told what has changed.
  struct Listener {
    std::function<void(const std::set<Address>&)> on_problems;
    std::function<void(const std::string& path, const Linted&)> on_linted;
  };

  Project(EventLoop& loop, Options options, Root root, Preferences preferences, Listener listener);

  /// Reads the configuration anew, and lints all models.
  void reload();
  /// Looks for files that have changed.
  void look(bool is_patient);
  /// Starts whatever work is due. Call it after each event.
  void work();

  void set_document(const Address& address, Document document);
  void close_document(const Address& address);
  /// The client has seen a new file or folder.
  void note_arrival(const std::string& path) { arrivals_.insert(path); }

  /// Calls back once the address's findings are those of its present text; at once if it is no model.
  void when_linted(const Address& address, std::function<void()> then);
  /// Calls back with the index of the address as it is by then. The index is empty if the address is no model.
  void with_index(const Address& address, bool with_facts, std::function<void(const Index&)> then);
  void when_set_up(std::function<void()> then);

  [[nodiscard]] const Root& root() const { return root_; }
  /// Null until the configuration has been read.
  [[nodiscard]] const Setup* setup() const { return setup_.get(); }
  [[nodiscard]] const std::map<std::string, ModelState>& models() const { return models_; }
  [[nodiscard]] const Document* document(const Address& address) const;
  [[nodiscard]] Snapshot snapshot(const std::string& path) const;
  /// Those that stand there, or whose line of Python does.
  [[nodiscard]] std::vector<Problem> problems_at(const Address& address) const;
  /// Why something was not checked.
  [[nodiscard]] std::vector<std::string> failures() const;
  [[nodiscard]] bool is_busy() const;

 private:
  [[nodiscard]] bool is_open(const std::string& path) const;
  [[nodiscard]] bool is_typed(const std::string& path) const;
  [[nodiscard]] bool is_config(const Address& address) const;
  [[nodiscard]] bool is_model(const Address& address) const;

  void adopt(std::shared_ptr<const Setup> setup);
  void search(std::vector<std::string> paths, bool is_whole);
  void take_arrivals();
  void invalidate(ModelState& model);
  void start_lint(const std::string& path, ModelState& model);
  void finish_lint(const std::string& path, Linted linted);
  void start_index(const std::string& path, IndexRequest request);
  void settle();
  void set_settled(Settled settled);
  void drop_unwanted();

  EventLoop& loop_;
  Options options_;
  Root root_;
  Preferences preferences_;
  Listener listener_;
  Watcher watcher_;

  std::shared_ptr<const Setup> setup_;
  std::optional<std::stop_source> loading_;
  std::vector<std::function<void()>> waiting_for_setup_;
  std::map<Address, Document> documents_;
  std::map<std::string, ModelState> models_;
  std::set<std::string> arrivals_;
  std::optional<std::stop_source> searching_;
  std::vector<std::string> own_failures_;  // Of loading and searching.
  Settled settled_;
  bool is_unsettled_ = false;
  std::optional<std::stop_source> settling_;
};

}  // namespace onnxlint::server
