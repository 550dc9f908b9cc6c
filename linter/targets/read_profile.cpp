#include "linter/targets/read_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "linter/model/wording.h"
#include "linter/targets/profile_values.h"
#include "linter/text/encoding.h"
#include "linter/text/toml_values.h"

namespace onnxlint::targets {
namespace {

using toml_values::Entry;
using toml_values::fail;
using toml_values::parsed;
using Names = std::initializer_list<std::string_view>;

constexpr std::int64_t newest_format = 1;
constexpr auto top_keys = std::to_array<std::string_view>(
    {"format", "name",      "title", "source",    "releases",       "extends",   "keep",  "fallback",     "unlisted",
     "custom", "note",      "help",  "doubt",     "doubt-releases", "tolerates", "folds", "drops-unused", "functions",
     "casts",  "type-sets", "limit", "operators", "restriction",    "schemas",   "basis"});

// A table whose keys have been checked.
class Fields {
 public:
  Fields(const Entry& table, Names keys) : Fields(table, std::span(keys)) {}
  Fields(const Entry& table, std::span<const std::string_view> keys) : table_(table), entries_(table.table()) {
    for (const Entry& entry : entries_) {
      if (std::ranges::count(keys, entry.name()) == 0) entry.fail_unknown("key", keys);
    }
  }

  [[nodiscard]] const Entry* find(std::string_view key) const {
    const auto found = std::ranges::find(entries_, key, &Entry::name);
    return found == entries_.end() ? nullptr : &*found;
  }
  [[nodiscard]] const Entry& require(std::string_view key) const {
    const Entry* entry = find(key);
    if (!entry) fail(table_.node->source(), fmt::format("this {} lacks {}", table_.name(), quote(key)));
    return *entry;
  }
  [[nodiscard]] std::vector<Entry> table(std::string_view key) const {
    const Entry* entry = find(key);
    return entry ? entry->table() : std::vector<Entry>();
  }
  [[nodiscard]] std::vector<Entry> list(std::string_view key, std::string_view expected = "a list of strings") const {
    const Entry* entry = find(key);
    return entry ? entry->list(expected) : std::vector<Entry>();
  }

  // Each leaves its target as it is if the key is absent.
  void read(std::string_view key, std::string& text) const {
    if (const Entry* entry = find(key)) text = entry->string();
  }
  void read(Remarks& remarks) const {
    read("note", remarks.note);
    read("help", remarks.help);
    read("doubt", remarks.doubt);
  }
  template <class Enum>
  void choose(std::string_view key, Enum& choice, Names names) const {
    if (const Entry* entry = find(key)) {
      choice =
          static_cast<Enum>(parsed(*entry, [&](std::string_view name) { return parse_choice(name, names, "value"); }));
    }
  }
  void read(std::string_view key, Status& status) const {
    choose(key, status, {"supported", "fallback", "unknown", "unsupported"});
  }

 private:
  Entry table_;
  std::vector<Entry> entries_;
};

Range range_of(const Entry& entry) {
  if (entry.node->is_integer()) return {entry.count(), entry.count()};
  return parsed(entry, parse_range);
}

// These leave only what holds in one release.
void pin(Releases& releases, std::size_t release) { releases = includes(releases, release) ? all_releases : 0; }

template <class Item>
void pin(std::vector<Item>& items, std::size_t release) {
  std::erase_if(items, [&](const Item& item) { return !includes(item.releases, release); });
  for (Item& item : items) item.releases = all_releases;
}

class ProfileReader {
 public:
  explicit ProfileReader(const ProfileText& source) : source_(source) {}

  Profile read(const Entry& document) && {
    const Fields top(document, top_keys);
    read_base(top);
    read_settings(top);
    for (const Entry& entry : top.list("limit", "a list of tables, each under `[[limit]]`")) read_limit(entry);
    for (const Entry& entry : top.table("operators")) read_operator(entry);
    for (const Entry& entry : top.list("restriction", "a list of tables, each under `[[restriction]]`")) {
      read_restriction(entry);
    }
    const auto gravity = [](const Restriction& restriction) {
      return std::pair(std::max(restriction.effect, Effect::misread), !restriction.remarks.doubt.empty());
    };
    std::ranges::stable_sort(profile_.restrictions, {}, gravity);
    return std::move(profile_);
  }

 private:
  static std::vector<std::string> release_names(const Fields& top) {
    std::vector<std::string> names;
    for (const Entry& entry : top.list("releases")) {
      const std::string& name = entry.string();
      if (words_of(name) != std::vector<std::string_view>{name} || std::ranges::count(names, name) != 0) {
        fail(entry.node->source(), "each release needs a name of its own, without spaces or commas");
      }
      if (names.size() == most_releases) fail(entry.node->source(), "a profile has at most 64 releases");
      names.push_back(name);
    }
    return names;
  }

  void read_base(const Fields& top) {
    std::vector<std::string> releases = release_names(top);
    if (const Entry* entry = top.find("extends")) {
      const std::shared_ptr<const Target> base = parsed(*entry, source_.find);
      profile_ = *base->profile;
      const bool names_a_release = entry->string().ends_with(":" + base->release_name());
      if (names_a_release || releases != profile_.releases) {
        pin(profile_.inlines_functions, base->release);
        pin(profile_.doubted, base->release);
        pin(profile_.limits, base->release);
        pin(profile_.restrictions, base->release);
        for (auto& [name, kernels] : profile_.operators) pin(kernels, base->release);
        if (!profile_.schemas.empty()) {
          profile_.schemas = std::vector(std::max<std::size_t>(releases.size(), 1), profile_.schemas[base->release]);
        }
        if (base->fallback()) {
          profile_.fallbacks =
              std::vector(std::max<std::size_t>(releases.size(), 1), profile_.fallbacks[base->release]);
        }
      }
    }
    profile_.releases = std::move(releases);
    if (const Entry* keep = top.find("keep")) {
      if (!top.find("extends")) fail(keep->key->source(), "`keep` chooses among the operators of `extends`");
      std::set<std::string, std::less<>> kept;
      for (const Entry& entry : keep->list()) kept.insert(operator_name(entry));
      std::erase_if(profile_.operators, [&](const auto& listed) { return !kept.contains(listed.first); });
    }
  }

  void read_settings(const Fields& top) {
    profile_.name = source_.name;
    top.read("name", profile_.name);
    profile_.title = profile_.name;
    top.read("title", profile_.title);
    top.read("source", profile_.source);
    profile_.is_measured = false;  // That its base was measured says nothing of what it adds.
    top.choose("basis", profile_.is_measured, {"documents", "measured"});
    top.read("unlisted", profile_.unlisted);
    if (top.find("custom")) top.read("custom", profile_.custom.emplace());
    top.read(profile_.remarks);
    if (top.find("doubt")) profile_.doubted = all_releases;
    if (const Entry* entry = top.find("doubt-releases")) profile_.doubted = releases_of(*entry);
    if (const Entry* entry = top.find("tolerates")) profile_.tolerates = mapped(entry->list(), &Entry::string);
    top.choose("folds", profile_.folds, {"nothing", "constants", "shapes", "dynamic-shapes"});
    if (const Entry* entry = top.find("drops-unused")) profile_.drops_unused = entry->boolean();
    if (const Entry* entry = top.find("functions")) {
      const bool is_off = !entry->node->is_string() && !entry->boolean();
      profile_.inlines_functions = is_off ? 0 : all_releases;
      if (entry->node->is_string()) profile_.inlines_functions = releases_of(*entry);
    }
    if (const Entry* entry = top.find("schemas")) read_schemas(*entry);
    if (const Entry* entry = top.find("fallback")) read_fallbacks(*entry);
    for (const Entry& entry : top.table("type-sets")) profile_.type_sets[std::string(entry.name())] = types_of(entry);
    if (top.find("casts")) profile_.casts.clear();
    for (const Entry& entry : top.table("casts")) {
      const auto element = [](std::string_view name) {
        parse_types(name, {});
        if (const std::optional<ElementType> type = parse_element_type(name)) return *type;
        throw UserError(fmt::format("{} is no element type", quote(name)));
      };
      const ElementType from = toml_values::at(entry.key->source(), [&] { return element(entry.name()); });
      profile_.casts[from] = parsed(entry, element);
    }
  }

  void read_fallbacks(const Entry& entry) {
    constexpr std::string_view own_release = "{release}";
    const std::string& name = entry.string();
    if (!name.ends_with(own_release) || profile_.releases.empty()) {
      profile_.fallbacks = std::vector(std::max<std::size_t>(profile_.releases.size(), 1), parsed(entry, source_.find));
      return;
    }
    const std::string start = name.substr(0, name.size() - own_release.size());
    profile_.fallbacks = mapped(profile_.releases, [&](const std::string& release) {
      return toml_values::at(entry.node->source(), [&] { return source_.find(start + release); });
    });
  }

  void read_schemas(const Entry& entry) {
    parsed(entry, [](std::string_view name) { return parse_choice(name, Names{"onnxruntime"}, "value"); });
    const std::vector<RuntimeRelease> known = runtime_releases();
    profile_.schemas.clear();
    for (const std::string& name : profile_.releases) {
      const auto found = std::ranges::find(known, name, [](RuntimeRelease release) { return in_words(release); });
      if (found == known.end()) {
        fail(entry.node->source(), fmt::format("the schemas of ONNX Runtime {} are not known, only those of {} to {}",
                                               quote(name), known.front(), known.back()));
      }
      profile_.schemas.push_back(*found);
    }
    if (profile_.releases.empty()) profile_.schemas.push_back(known.back());
  }

  void read_limit(const Entry& table) {
    const Fields fields(table, {"ir", "opsets", "status", "releases", "note", "help", "doubt"});
    VersionLimit limit{.releases = releases_of(fields)};
    fields.read("status", limit.status);
    if (limit.status < Status::unknown) {
      fail(fields.require("status").node->source(), "the status of a limit is `unsupported` or `unknown`");
    }
    fields.read(limit.remarks);
    if (const Entry* entry = fields.find("ir")) {
      limit.range = range_of(*entry);
      profile_.limits.push_back(limit);
    }
    for (const Entry& entry : fields.table("opsets")) {
      if (entry.node->is_table()) fail(entry.key->source(), "put the domain in quotes: `\"ai.onnx\"`");
      limit.domain = entry.name() == "ai.onnx" ? "" : entry.name();
      limit.range = range_of(entry);
      profile_.limits.push_back(limit);
    }
  }

  void read_operator(const Entry& entry) {
    const bool looks_like_a_domain = entry.name() == "com" || entry.name() == "ai" || entry.name() == "org";
    if (looks_like_a_domain) fail(entry.key->source(), "put a name with dots in quotes: `\"com.microsoft.Gelu\"`");
    const std::string name =
        toml_values::at(entry.key->source(), [&] { return parse_operator(entry.name(), source_.checks_names); });
    std::vector<Kernel>& kernels = profile_.operators[name];
    kernels.clear();
    if (entry.node->is_boolean()) {
      kernels.push_back({.status = entry.boolean() ? Status::supported : Status::unsupported});
    } else if (entry.node->is_table()) {
      kernels.push_back(kernel_of(entry, name));
    } else {
      for (const Entry& item : entry.list("`true`, `false`, a table or a list of tables")) {
        kernels.push_back(kernel_of(item, name));
      }
    }
  }

  [[nodiscard]] Kernel kernel_of(const Entry& table, const std::string& name) const {
    const Fields fields(
        table, {"opsets", "releases", "types", "inputs", "outputs", "when", "status", "note", "help", "doubt"});
    Kernel kernel{.releases = releases_of(fields), .when = condition_of(fields, {&name, 1})};
    if (const Entry* entry = fields.find("opsets")) kernel.opsets = range_of(*entry);
    if (const Entry* entry = fields.find("types")) kernel.first_type = types_of(*entry);
    for (const Entry& entry : fields.list("inputs")) kernel.inputs.push_back(types_of(entry));
    for (const Entry& entry : fields.list("outputs")) kernel.outputs.push_back(types_of(entry));
    fields.read("status", kernel.status);
    fields.read(kernel.remarks);
    return kernel;
  }

  void read_restriction(const Entry& table) {
    const Fields fields(table,
                        {"op", "when", "effect", "message", "note", "help", "doubt", "fix", "opsets", "releases"});
    Restriction restriction{.releases = releases_of(fields), .message = fields.require("message").string()};
    for (const Entry& entry : fields.require("op").string_or_list()) {
      const bool is_special = entry.string() == Restriction::every_node || entry.string() == Restriction::whole_model;
      restriction.operators.push_back(is_special ? entry.string() : operator_name(entry));
    }
    if (const Entry* entry = fields.find("opsets")) restriction.opsets = range_of(*entry);
    restriction.when = condition_of(fields, restriction.operators);
    fields.choose("effect", restriction.effect, {"refused", "fails", "misread", "unknown", "fallback"});
    fields.choose("fix", restriction.mend,
                  {"none", "drop-outputs", "explicit-pads", "lowercase-equation", "slice-axes", "zero-point"});
    fields.read(restriction.remarks);
    profile_.restrictions.push_back(std::move(restriction));
  }

  [[nodiscard]] std::string operator_name(const Entry& entry) const {
    return parsed(entry, [&](std::string_view name) { return parse_operator(name, source_.checks_names); });
  }

  [[nodiscard]] TypeMask types_of(const Entry& entry) const {
    TypeMask types = 0;
    for (const Entry& item : entry.string_or_list()) {
      types |= parsed(item, [&](std::string_view text) { return parse_types(text, profile_.type_sets); });
    }
    return types;
  }

  [[nodiscard]] Releases releases_of(const Fields& fields) const {
    const Entry* entry = fields.find("releases");
    return entry ? releases_of(*entry) : all_releases;
  }

  [[nodiscard]] Releases releases_of(const Entry& entry) const {
    return parsed(entry, [&](std::string_view text) { return parse_releases(text, profile_.releases); });
  }

  [[nodiscard]] std::optional<Condition> condition_of(const Fields& fields,
                                                      std::span<const std::string> operators) const {
    const Entry* entry = fields.find("when");
    if (!entry) return std::nullopt;
    return parsed(*entry, [&](std::string_view text) {
      Condition condition = parse_condition(text);
      if (source_.checks_names) check_attributes(condition, operators);
      return condition;
    });
  }

  const ProfileText& source_;
  Profile profile_;
};

}  // namespace

Profile read_profile(const ProfileText& source) {
  const toml::table document = toml_values::parse_document(decode_text(source.text), source.file);
  // Before the keys are checked, since a newer format has others.
  const auto format = document.find("format");
  if (format == document.end()) {
    throw UserError(fmt::format("{}:1:1: a target profile starts with `format = {}`", source.file, newest_format));
  }
  if (const Entry entry{&format->first, &format->second}; entry.count() != newest_format) {
    fail(entry.node->source(),
         fmt::format("this onnxlint reads profiles of format {}, not {}", newest_format, entry.count()));
  }
  const toml::key name("profile");
  return ProfileReader(source).read({&name, &document});
}

}  // namespace onnxlint::targets
