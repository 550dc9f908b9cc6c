#include "linter/finding/finding_record.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "linter/finding/statement.h"
#include "linter/model/exporter_names.h"
#include "linter/text/mapped.h"
#include "linter/text/phrases.h"

namespace onnxlint {
namespace {

// How alike two findings of one rule are, from the most to the least.
enum class Likeness : std::uint8_t { identical, renumbered, same_place, same_kind_of_place, same_subject };

// What a rule's subjects are, and so whether a number in one may be an exporter's counter.
enum class Subjects : std::uint8_t { graph_names, interface_names, verbatim };

Subjects subjects_of(const Finding& finding) {
  // These name a domain, a key or a path; most rules of targets name a release.
  static constexpr auto verbatim = std::to_array<std::string_view>(
      {"missing-opset-import", "unknown-opset", "custom-operator", "duplicate-metadata-key", "unsafe-external-path"});
  const bool names_a_release = finding.category == "target" && finding.subject != finding.location.value;
  if (names_a_release || std::ranges::count(verbatim, finding.rule) > 0) return Subjects::verbatim;
  return finding.category == "interface" ? Subjects::interface_names : Subjects::graph_names;
}

std::string message_without_counters(std::string_view message) {
  std::string text;
  for (bool is_name = false; !message.empty(); is_name = !is_name) {
    const std::string_view part = message.substr(0, message.find('`'));
    text += is_name ? without_counters(part) : std::string(part);
    message.remove_prefix(std::min(part.size() + 1, message.size()));
  }
  return text;
}

// Printable text has no line ends, so they can separate the parts.
std::string key_of(const FindingRecord& record, Likeness likeness, Subjects subjects) {
  // Callers know inputs and outputs by name: `mask_2` is not `mask_1` renumbered.
  const bool is_chosen =
      subjects == Subjects::interface_names && record.op_type.empty() && !is_made_up_by_exporter(record.subject);
  const std::string stem =
      is_chosen || subjects == Subjects::verbatim ? record.subject : without_counters(record.subject);
  const std::string graph = without_counters(record.graph);
  switch (likeness) {
    case Likeness::identical:
      return fmt::format("{}\n{}\n{}\n{}", record.graph, record.subject, record.op_type, record.message);
    case Likeness::renumbered:
      return fmt::format("{}\n{}\n{}\n{}", graph, stem, record.op_type, message_without_counters(record.message));
    case Likeness::same_place:
      return fmt::format("{}\n{}\n{}", record.graph, record.subject, record.op_type);
    case Likeness::same_kind_of_place:
      return fmt::format("{}\n{}\n{}", graph, stem, record.op_type);
    case Likeness::same_subject:
      break;
  }
  // A finding about a domain or a file may point at another kind of node each time.
  return stem == record.subject ? fmt::format("{}\n{}", graph, stem) : std::string();
}

bool has_only_a_message(const FindingRecord& record) { return !record.notes && !record.gist; }

bool may_be_reworded(const FindingRecord& record) { return !record.is_of_this_release || has_only_a_message(record); }

std::vector<std::string> sentences_of(const FindingRecord& record) {
  if (record.gist) return *record.gist;
  std::vector<std::string> sentences = record.notes.value_or(std::vector<std::string>());
  sentences.insert(sentences.begin(), record.message);
  return sentences;
}

// What one record or finding says.
struct Account {
  std::vector<Statement> statements;
  std::string text;

  explicit Account(const FindingRecord& record) {
    for (const std::string& sentence : sentences_of(record)) {
      statements.emplace_back(sentence);
      text += sentence;
    }
  }

  [[nodiscard]] bool names(std::string_view subject) const { return text.find(quote(subject)) != std::string::npos; }
};

// Whether a finding with the subject of a record is the fault that was recorded, or a part of it.
class SameFault {
 public:
  SameFault(std::span<const FindingRecord> earlier, std::span<const Finding> findings)
      : earlier_(earlier), findings_(findings) {
    for (const FindingRecord& record : earlier) {
      recorded_.emplace_back(record);
      places_.insert(place_of(record));
    }
    for (const Finding& finding : findings) found_.emplace_back(record_of(finding));
  }

  [[nodiscard]] bool holds(std::size_t old_index, std::size_t new_index) const {
    const FindingRecord& record = earlier_[old_index];
    const Finding& finding = findings_[new_index];
    if (has_moved(record, finding)) return false;
    if (has_only_a_message(record)) return says_no_more(std::array{Statement(finding.message)}, old_index, finding);
    return says_no_more(found_[new_index].statements, old_index, finding);
  }

  // A finding about several things has the first as its subject, and so gets another when that one is mended.
  [[nodiscard]] bool holds_for_the_rest(std::size_t old_index, std::size_t new_index) const {
    const FindingRecord& record = earlier_[old_index];
    const Finding& finding = findings_[new_index];
    return !may_be_reworded(record) && recorded_[old_index].names(finding.subject) &&
           !found_[new_index].names(record.subject) && says_no_more(found_[new_index].statements, old_index, finding);
  }

 private:
  using Place = std::tuple<std::string, std::string, std::string, Ordinal>;

  static Place place_of(const FindingRecord& record) {
    return {record.rule, record.op_type, without_counters(record.subject), record.ordinal};
  }

  // Once the graph has gained or lost a namesake, the place says nothing.
  [[nodiscard]] bool has_moved(const FindingRecord& record, const Finding& finding) const {
    return record.subject != finding.subject && record.ordinal.count == finding.ordinal.count &&
           record.ordinal != finding.ordinal && !places_.contains(place_of(record_of(finding)));
  }

  // Each recorded statement vouches for one.
  [[nodiscard]] bool says_no_more(std::span<const Statement> statements, std::size_t old_index,
                                  const Finding& finding) const {
    const std::vector<Statement>& recorded = recorded_[old_index].statements;
    std::vector<const Statement*> unused = mapped(recorded, [](const Statement& each) { return &each; });
    for (const Statement& statement : statements) {
      const auto match = std::ranges::find_if(
          unused, [&](const Statement* each) { return statement.is_within(*each, finding.location); });
      const auto has_its_words = [&](const Statement& each) { return statement.has_words_of(each); };
      if (match != unused.end()) {
        unused.erase(match);
      } else if (!may_be_reworded(earlier_[old_index]) || std::ranges::any_of(recorded, has_its_words)) {
        return false;
      }
    }
    return true;
  }

  std::span<const FindingRecord> earlier_;
  std::span<const Finding> findings_;
  std::vector<Account> recorded_;
  std::vector<Account> found_;
  std::set<Place> places_;
};

}  // namespace

FindingRecord record_of(const Finding& finding) {
  return {.rule = finding.rule,
          .graph = finding.location.graph,
          .subject = finding.subject,
          .op_type = finding.location.op_type,
          .severity = finding.severity,
          .message = finding.message,
          .ordinal = finding.ordinal,
          .notes = finding.gist.empty() ? std::optional(finding.notes) : std::nullopt,
          .gist = finding.gist.empty() ? std::nullopt : std::optional(finding.gist)};
}

Pairing recognise(std::span<const FindingRecord> earlier, std::span<const Finding> findings) {
  Pairing pairing(earlier.size(), findings.size());
  if (earlier.empty() || findings.empty()) return pairing;
  std::map<std::string, Subjects> subjects;  // By rule.
  for (const Finding& finding : findings) subjects.try_emplace(finding.rule, subjects_of(finding));
  const SameFault same_fault(earlier, findings);
  for (int levels_milder = 0; levels_milder <= static_cast<int>(Severity::error); ++levels_milder) {
    for (const Likeness likeness : {Likeness::identical, Likeness::renumbered, Likeness::same_place,
                                    Likeness::same_kind_of_place, Likeness::same_subject}) {
      const auto key = [&](const FindingRecord& record, int raise) {
        const std::string rest = key_of(record, likeness, subjects[record.rule]);
        return rest.empty() ? rest
                            : fmt::format("{}\n{}\n{}", record.rule, static_cast<int>(record.severity) + raise, rest);
      };
      pairing.by([&](std::size_t index) { return key(earlier[index], 0); },
                 [&](std::size_t index) { return key(record_of(findings[index]), levels_milder); },
                 [&](std::size_t old_index, std::size_t new_index) { return same_fault.holds(old_index, new_index); });
    }
  }
  pairing.by([&](std::size_t index) { return earlier[index].rule + '\n' + earlier[index].graph; },
             [&](std::size_t index) { return findings[index].rule + '\n' + findings[index].location.graph; },
             [&](std::size_t old_index, std::size_t new_index) {
               return findings[new_index].severity <= earlier[old_index].severity &&
                      same_fault.holds_for_the_rest(old_index, new_index);
             });
  return pairing;
}

}  // namespace onnxlint
