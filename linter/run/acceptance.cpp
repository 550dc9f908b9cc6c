#include "linter/run/acceptance.h"

#include <fmt/format.h>

#include <chrono>

#include "linter/text/printable.h"

namespace onnxlint {
namespace {

std::string today() {
  const std::chrono::year_month_day day = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()), static_cast<unsigned>(day.month()),
                     static_cast<unsigned>(day.day()));
}

// Every entry that fits counts as used, so that of two that overlap neither is called stale.
bool is_allowed(Finding& finding, const FilePlan& plan, UsedAllows& used) {
  bool allowed = false;
  for (const Allow* allow : plan.allows) {
    if (!allow->accepts(finding)) continue;
    used.insert(allow);
    if (has_expired(*allow)) {
      finding.notes.push_back(fmt::format("this was allowed until {}: {}", allow->expires, printable(allow->reason)));
    } else {
      allowed = true;
    }
  }
  return allowed;
}

}  // namespace

bool has_expired(const Allow& allow) { return !allow.expires.empty() && allow.expires < today(); }

std::uint32_t drop_allowed(std::vector<Finding>& findings, const FilePlan& plan, UsedAllows& used) {
  const auto is_accepted = [&](Finding& finding) { return is_allowed(finding, plan, used); };
  return static_cast<std::uint32_t>(std::erase_if(findings, is_accepted));
}

UsedAllows accept_findings(CheckResult& result) {
  UsedAllows used;
  for (std::size_t index = 0; index < result.files.size(); ++index) {
    result.files[index].allowed = drop_allowed(result.files[index].findings, result.plans[index], used);
  }
  return used;
}

std::vector<std::size_t> drop_recognised(std::span<const FindingRecord> records, std::vector<Finding>& findings) {
  if (records.empty()) return {};
  const Pairing pairing = recognise(records, findings);
  std::vector<std::size_t> used;
  std::vector<Finding> kept;
  for (std::size_t index = 0; index < findings.size(); ++index) {
    if (const std::optional<std::size_t> record = pairing.old_of(index)) {
      used.push_back(*record);
    } else {
      kept.push_back(std::move(findings[index]));
    }
  }
  findings = std::move(kept);
  return used;
}

bool has_failing_finding(const CheckResult& result) {
  for (std::size_t index = 0; index < result.files.size(); ++index) {
    for (const Finding& finding : result.files[index].findings) {
      if (result.plans[index].fail_on.fails(finding.severity)) return true;
    }
  }
  return false;
}

}  // namespace onnxlint
