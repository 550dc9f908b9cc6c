#include "rules/security/content/contents.h"

#include <algorithm>
#include <future>
#include <unordered_set>

#include "linter/load/tensor_stream.h"
#include "linter/text/characters.h"
#include "linter/text/secrets.h"
#include "rules/security/content/text_checks.h"

namespace onnxlint::rules {
namespace {

using Why = Contents::Skipped::Why;

constexpr std::size_t longest_label = 200;
constexpr std::uint32_t node_input = 1;

// Most of a graph is such fields, at the start of each node. `Walker::read` must have nothing to find in one.
constexpr auto is_harmless_name = [](std::uint32_t field, std::string_view text) {
  return is_name(Content::node, field) && is_printable_ascii(text) && (field == node_input || !find_secret(text));
};

class Walker {
 public:
  Walker(ByteSource& bytes, Contents& found) : bytes_(bytes), found_(found) {}

  void walk(WireMessage message, Content owner) {
    std::uint64_t end = owner == Content::node ? message.pass_short_texts(is_harmless_name) : message.place().offset;
    std::optional<Place> raw_data;
    while (message.next()) {
      const Place place = message.content();
      note_groups(owner, end, place.offset);
      end = place.end();
      const std::optional<Content> content = content_of(message, owner);
      const Part part{owner, message.field(), place};
      if (!content) {
        skip(part, Why::unknown_field);
      } else if (is_message(*content)) {
        enter(message.message(), *content);
      } else if (owner == Content::tensor && message.field() == static_cast<std::uint32_t>(DataField::raw_data)) {
        if (raw_data) skip({owner, part.number, *raw_data}, Why::overwritten);
        raw_data = place;
      } else if (content == Content::bytes) {
        read(part);
      }
    }
    if (end < message.place().end()) skip({owner, 0, between(end, message.place().end())}, Why::group);
  }

 private:
  struct Part {
    Content owner;
    std::uint32_t number;
    Place place;
  };

  static Place between(std::uint64_t begin, std::uint64_t end) {
    return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end - begin)};
  }

  [[nodiscard]] Field field_of(const Part& part) const { return {part.owner, part.number, part.place, label_}; }

  void enter(const WireMessage& message, Content content) {
    if (content != Content::attribute && content != Content::entry && content != Content::graph) {
      walk(message, content);
      return;
    }
    std::string outer = std::exchange(label_, {});
    walk(message, content);
    label_ = std::move(outer);
  }

  // The wire reader steps over groups, which shows as more room between two fields than a tag and a length take.
  void note_groups(Content owner, std::uint64_t previous_end, std::uint64_t start) {
    constexpr std::uint64_t longest_header = 10;
    if (start - previous_end > longest_header) skip({owner, 0, between(previous_end, start)}, Why::group);
  }

  void skip(const Part& part, Why why) {
    ++found_.skipped_count;
    found_.skipped_bytes += part.place.length;
    if (!found_.largest_skipped || found_.largest_skipped->field.place.length < part.place.length) {
      found_.largest_skipped = {field_of(part), why};
    }
    read(part);
  }

  void read(const Part& part) {
    const bool names = is_name(part.owner, part.number);
    bool has_payload = false;
    for (std::uint64_t at = 0; at < part.place.length; at += chunk_size) {
      const std::size_t size = std::min<std::uint64_t>(chunk_size + chunk_lookahead, part.place.length - at);
      const std::string_view text = bytes_.read(part.place.offset + at, size);
      const bool is_plain = is_printable_ascii(text);
      if (!is_plain && names) check_name(part, text);
      if (at == 0 && part.number == 1 && (part.owner == Content::attribute || part.owner == Content::entry)) {
        label_ = text.substr(0, longest_label);
      }
      // An input's name is checked where its value is defined.
      if (part.owner == Content::node && part.number == node_input) return;
      check_secrets(part, text, at == 0 && !names ? label_ : std::string_view());
      // A module may be called `home`, and its nodes then look like paths. Some converters name a graph after its file.
      if (!names || part.owner == Content::graph) check_path(part, text);
      if (names && part.place.length <= longest_label) return;
      has_payload = has_payload || check_payload(part, text, at, is_plain);
    }
  }

  // Names and tokens recur, and one finding for each is enough.
  bool is_new(const std::vector<Contents::Text>& list, std::string_view text) {
    return list.size() < Contents::most_listed && seen_.emplace(text).second;
  }

  void check_name(const Part& part, std::string_view name) {
    const std::optional<std::string_view> kind = find_deceptive_character(name);
    if (kind && is_new(found_.deceptive_names, name)) {
      found_.deceptive_names.push_back({field_of(part), *kind, std::string(name)});
    }
  }

  void check_secrets(const Part& part, std::string_view text, std::string_view label) {
    for (std::size_t count = 0; count < Contents::most_listed; ++count, label = {}) {
      const std::optional<Secret> secret = find_secret(text, label);
      if (!secret) return;
      if (is_new(found_.secrets, text.substr(secret->offset, secret->length))) {
        const std::string_view shown = text.substr(secret->offset, secret->public_length);
        found_.secrets.push_back({field_of(part), secret->kind, std::string(shown)});
      }
      text.remove_prefix(secret->offset + secret->length);
    }
  }

  void check_path(const Part& part, std::string_view text) {
    if (found_.home_folder) return;
    if (const auto folder = find_home_folder(text)) found_.home_folder = {field_of(part), {}, std::string(*folder)};
  }

  bool check_payload(const Part& part, std::string_view text, std::uint64_t at, bool is_plain) {
    if (found_.payloads.size() == Contents::most_listed) return true;
    std::optional<ForeignContent> content = at == 0 ? foreign_at_start(text) : std::nullopt;
    if (!content && !is_plain) content = find_foreign(text, 0, chunk_size);
    const bool is_base64 = !content;
    if (!content) content = find_encoded_foreign(text);
    if (!content) return false;
    content->offset += at;
    found_.payloads.push_back({field_of(part), *content, is_base64});
    return true;
  }

  ByteSource& bytes_;
  Contents& found_;
  std::string label_;
  std::unordered_set<std::string> seen_;
};

struct ContentWalk {
  explicit ContentWalk(Analyses& analyses) {
    constexpr std::uint32_t nodes_worth_a_thread = 500;
    const Model& model = analyses.model();
    const bool is_beside = model.progress->threads > 1 && model.node_count >= nodes_worth_a_thread;
    result = std::async(
        is_beside ? std::launch::async | std::launch::deferred : std::launch::deferred,
        [bytes = is_beside ? ByteSource::for_other_thread(model.bytes) : model.bytes] { return Contents(*bytes); });
  }

  mutable std::future<Contents> result;
};

}  // namespace

void Contents::start(Analyses& analyses) { analyses.get<ContentWalk>(); }

Contents::Contents(Analyses& analyses) : Contents(analyses.get<ContentWalk>().result.get()) {}

Contents::Contents(ByteSource& bytes) {
  try {
    Walker(bytes, *this).walk(WireMessage(bytes), Content::model);
  } catch (const WireError& error) {
    // The loader has walked every message that this enters.
    throw IoError(std::string("The file changed while it was being read: ") + error.what());
  }
}

}  // namespace onnxlint::rules
