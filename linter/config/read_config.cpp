#include "linter/config/read_config.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/config/read_contract.h"
#include "linter/model/wording.h"
#include "linter/targets/find_target.h"
#include "linter/text/spelling.h"
#include "linter/text/toml_values.h"

namespace onnxlint {
namespace {

using toml_values::at;
using toml_values::Entry;
using toml_values::fail;
using toml_values::parsed;
using toml_values::parsed_each;

using Names = std::vector<std::string_view>;

Names layer_keys_and(std::initializer_list<std::string_view> more) {
  Names keys{"select", "ignore",  "fail-on",      "time-limit",  "memory-limit",
             "rules",  "targets", "skip-weights", "source-roots"};
  keys.insert(keys.end(), more);
  return keys;
}

const Names top_keys =
    layer_keys_and({"include", "exclude", "model", "allow", "baseline", "plugins", "custom", "operator"});
const Names model_keys = layer_keys_and({"path", "inputs", "outputs", "dims", "ranges", "budget"});
const Names allow_keys{"rule", "path", "subject", "reason", "expires"};

[[noreturn]] void fail_unknown_key(const Entry& entry, const Names& known) {
  std::string_view hint;
  if (std::ranges::count(top_keys, entry.name()) > 0) {
    hint = "it belongs at the top of the configuration, before the first table";
  } else if (std::ranges::count(model_keys, entry.name()) > 0) {
    hint = "it belongs in a `[[model]]`";
  }
  entry.fail_unknown("key", known, hint);
}

OptionValue read_option(const Entry& entry, const OptionSpec& option) {
  if (std::holds_alternative<bool>(option.default_value)) return entry.boolean();
  if (std::holds_alternative<std::int64_t>(option.default_value)) return entry.count();
  if (std::holds_alternative<double>(option.default_value)) return entry.real();
  if (std::holds_alternative<std::string>(option.default_value)) return entry.string();
  return parsed_each(entry.list(), [](const std::string& text) { return text; });
}

std::string read_day(const Entry& entry) {
  const std::optional<toml::date> day = entry.node->value_exact<toml::date>();
  if (!day) entry.fail_expecting("a date without quotes, such as 2027-01-31");
  return fmt::format("{:04}-{:02}-{:02}", day->year, day->month, day->day);
}

class ConfigReader {
 public:
  ConfigReader(Config& config, const Catalogue& catalogue, RememberedFiles* files)
      : config_(config), catalogue_(catalogue), files_(files) {}

  void read(const Entry& top) {
    for (const Entry& entry : top.table()) {
      if (entry.name() == "include") {
        config_.include = read_paths(entry.list());
      } else if (entry.name() == "exclude") {
        config_.exclude = read_paths(entry.list());
      } else if (entry.name() == "baseline") {
        config_.baseline = read_path(entry);
      } else if (entry.name() == "model") {
        for (const Entry& table : entry.repeated_tables()) config_.models.push_back(read_model(table));
      } else if (entry.name() == "allow") {
        for (const Entry& table : entry.repeated_tables()) config_.allows.push_back(read_allow(table));
        std::erase_if(config_.allows, [](const Allow& allow) { return allow.rule == &Catalogue::unloaded; });
      } else if (entry.name() != "plugins" && entry.name() != "custom" && entry.name() != "operator") {
        read_setting(entry, config_.base, top_keys);
      }
    }
  }

 private:
  void read_setting(const Entry& entry, Layer& layer, const Names& known) const {
    if (entry.name() == "select") {
      layer.select = read_selectors(entry, parse_selected);
    } else if (entry.name() == "ignore") {
      layer.ignore = read_selectors(entry, parse_ignored);
    } else if (entry.name() == "fail-on") {
      layer.fail_on = parsed(entry, parse_fail_on);
    } else if (entry.name() == "time-limit") {
      layer.time_limit = entry.amount();
    } else if (entry.name() == "memory-limit") {
      layer.memory_limit = entry.count();
    } else if (entry.name() == "skip-weights") {
      layer.skip_weights = entry.boolean();
    } else if (entry.name() == "targets") {
      const auto find = [&](std::string_view name) { return find_target(name, config_.folder, files_); };
      layer.targets = parsed_each(entry.list(), find);
    } else if (entry.name() == "source-roots") {
      layer.source_roots = mapped(entry.list(), [&](const Entry& item) { return read_path(item); });
    } else if (entry.name() == "rules") {
      for (const Entry& table : entry.table()) layer.rules.push_back(read_rule(table));
    } else {
      fail_unknown_key(entry, known);
    }
  }

  std::vector<Selector> read_selectors(const Entry& entry,
                                       Selector (*parse)(std::string_view, const Catalogue&)) const {
    return parsed_each(entry.list(), [&](std::string_view name) { return parse(name, catalogue_); });
  }

  [[nodiscard]] std::string read_path(const Entry& entry) const {
    const std::string path = parsed(entry, parse_path);
    return fmt::format("{}{}", is_absolute_path(path) ? "" : config_.folder + '/', path);
  }

  [[nodiscard]] std::vector<PathGlob> read_paths(const std::vector<Entry>& items) const {
    return parsed_each(items, [&](std::string_view pattern) { return PathGlob(pattern, config_.folder); });
  }

  [[nodiscard]] RuleSettings read_rule(const Entry& table) const {
    const Rule& rule = *at(table.key->source(), [&] { return &catalogue_.find(table.name()); });
    if (!table.node->is_table()) table.fail_expecting("a table such as `{ severity = \"error\" }`");
    RuleSettings settings{.rule = &rule};
    if (&rule == &Catalogue::unloaded) return settings;
    for (const Entry& entry : table.table()) {
      const auto option = std::ranges::find(rule.options, entry.name(), &OptionSpec::name);
      if (option != rule.options.end()) {
        settings.options.emplace(*option, read_option(entry, **option));
      } else if (entry.name() == "severity") {
        settings.severity = parsed(entry, parse_rule_severity);
        if (catalogue_.is_always_on(rule) && settings.severity != rule.severity) {
          fail(entry.node->source(),
               fmt::format("`{}` is always an error, because a file that was not checked must not pass", rule.id));
        }
      } else {
        Names known{"severity"};
        for (const OptionSpec* spec : rule.options) known.push_back(spec->name);
        fail_unknown_key(entry, known);
      }
    }
    return settings;
  }

  [[nodiscard]] ModelEntry read_model(const Entry& table) const {
    ModelEntry model{.line = table.node->source().begin.line};
    for (const Entry& entry : table.table()) {
      if (entry.name() == "path") {
        model.paths = read_paths(entry.string_or_list());
      } else if (!read_contract_part(entry, model.layer.contract)) {
        read_setting(entry, model.layer, model_keys);
      }
    }
    if (model.paths.empty()) fail(table.node->source(), "this `[[model]]` needs a `path`");
    return model;
  }

  [[nodiscard]] Allow read_allow(const Entry& table) const {
    Allow allow{.line = table.node->source().begin.line};
    for (const Entry& entry : table.table()) {
      if (entry.name() == "rule") {
        allow.rule = parsed(entry, [&](std::string_view id) { return &catalogue_.find(id); });
        if (allow.rule == catalogue_.incomplete_analysis) {
          fail(entry.node->source(),
               "an analysis that did not finish cannot be allowed; `exclude` the file, or raise `time-limit` or "
               "`memory-limit`");
        }
      } else if (entry.name() == "path") {
        allow.paths = read_paths(entry.string_or_list());
      } else if (entry.name() == "subject") {
        for (const Entry& item : entry.string_or_list()) allow.subjects.emplace_back(item.string());
      } else if (entry.name() == "reason") {
        allow.reason = entry.string();
      } else if (entry.name() == "expires") {
        allow.expires = read_day(entry);
      } else {
        fail_unknown_key(entry, allow_keys);
      }
    }
    if (!allow.rule) fail(table.node->source(), "this `[[allow]]` needs a `rule`");
    if (allow.reason.find_first_not_of(" \t\n") == std::string::npos) {
      fail(table.node->source(), "this `[[allow]]` needs a `reason` that tells the next reader why it is fine");
    }
    return allow;
  }

  Config& config_;
  const Catalogue& catalogue_;
  RememberedFiles* files_;
};

// An entry without paths applies to every file.
template <class Table>
GlobIndex index_of(const std::vector<Table>& tables) {
  std::vector<GlobIndex::Entry> entries;
  for (std::size_t number = 0; number < tables.size(); ++number) {
    if (tables[number].paths.empty()) entries.push_back({PathGlob("**", "/"), number});
    for (const PathGlob& glob : tables[number].paths) entries.push_back({glob, number});
  }
  return GlobIndex(std::move(entries));
}

}  // namespace

Severity parse_rule_severity(std::string_view name) {
  if (const std::optional<Severity> severity = parse_severity(name)) return *severity;
  const bool means_off = name == "off" || name == "ignore" || name == "none";
  throw unknown_name("severity", name, Names{"error", "warning", "note"},
                     means_off ? "to turn a rule off, list it in `ignore`" : "");
}

Preamble read_preamble(const ConfigFile& file) {
  Preamble preamble;
  for (const Entry& entry : file.top().table()) {
    if (entry.name() == "time-limit") preamble.limits.seconds = entry.amount();
    if (entry.name() == "memory-limit") preamble.limits.mebibytes = entry.count();
    if (entry.name() != "plugins") continue;
    for (const Entry& item : entry.list()) {
      if (item.string().empty()) item.fail_expecting("a path or a name");
      preamble.plugins.push_back(parsed(item, parse_path));
    }
  }
  return preamble;
}

Config read_config(const ConfigFile& file, const Catalogue& catalogue, RememberedFiles* files) {
  Config config{.file = file.name(), .folder = file.folder()};
  ConfigReader(config, catalogue, files).read(file.top());
  config.model_index = index_of(config.models);
  config.allow_index = index_of(config.allows);
  return config;
}

}  // namespace onnxlint
