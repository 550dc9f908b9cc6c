#include "linter/targets/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "linter/model/wording.h"
#include "linter/ops/misspelt_operator.h"
#include "linter/shapes/inference.h"

namespace onnxlint::targets {
namespace {

std::string range_text(Range range) {
  if (range.last == Range::open) return fmt::format("{} and later", range.first);
  if (range.first == range.last) return std::to_string(range.first);
  return range.first <= 1 ? fmt::format("up to {}", range.last) : fmt::format("{} to {}", range.first, range.last);
}

// Names the nearest releases that `work`: later ones if there are any.
template <class Works>
std::string release_advice(const Target& target, const Works& works) {
  const Profile& profile = *target.profile;
  const auto works_in = [&](std::size_t release) { return works(Target{target.profile, release}); };
  for (std::size_t first = target.release + 1; first < profile.releases.size(); ++first) {
    if (!works_in(first)) continue;
    std::size_t last = first;
    while (last + 1 < profile.releases.size() && works_in(last + 1)) ++last;
    const std::string start = fmt::format("it needs {} {}", profile.title, profile.releases[first]);
    if (last + 1 == profile.releases.size()) return start + " or later";
    return last == first ? start : fmt::format("{} to {}", start, profile.releases[last]);
  }
  for (std::size_t release = target.release; release-- > 0;) {
    if (works_in(release))
      return fmt::format("{} {} was the last to take it", profile.title, profile.releases[release]);
  }
  return {};
}

void add_remarks(Problem& problem, const Remarks& remarks) {
  problem.note(remarks.note);
  problem.advise(remarks.help);
  problem.doubt(remarks.doubt);
}

ProblemKind kind_of(Status status, ProblemKind if_unsupported) {
  if (status == Status::fallback) return ProblemKind::fallback;
  return status == Status::unknown ? ProblemKind::unverified : if_unsupported;
}

std::string restriction_message(const Target& target, const Restriction& restriction, const std::string& what) {
  static constexpr std::array by_effect{"{} refuses {}", "{} fails when it runs {}", "{} silently misreads {}",
                                        "it is not known whether {} runs {}", "{} takes a slower path for {}"};
  const char* const wording = by_effect.at(static_cast<std::size_t>(restriction.effect));
  return fmt::format(fmt::runtime(wording), target.title(), what) + ": " + restriction.message;
}

bool holds_every_value(ElementType wide, ElementType narrow) {
  if (narrow == ElementType::boolean) return true;
  if (bits_of(narrow) < 8 || bits_of(narrow) >= bits_of(wide)) return false;
  return is_integer(narrow) || (is_float(narrow) && is_float(wide) && bits_of(narrow) >= 16);
}

// Words one answer for one node.
class Explainer {
 public:
  Explainer(const Target& asked, const Answer& answer, const Node& node, Analyses& analyses)
      : asked_(asked), answer_(answer), node_(node), analyses_(analyses), support_(*answer.target, analyses) {}

  Problem explain() {
    const bool is_usage = answer_.cause >= Cause::restriction || answer_.cause == Cause::form;
    Problem problem{.kind = kind_of(answer_.status, is_usage ? ProblemKind::usage : ProblemKind::missing_operator),
                    .site = node_,
                    .subject = fmt::format("{} on {}", qualified_name(*node_.op), asked_.id()),
                    .message = answer_.is_handed_over ? handover_message() : message()};
    if (answer_.target != &asked_ && answer_.cause != Cause::schema)
      problem.note(fmt::format("{} leaves the node to {}", asked_.title(), title()));
    problem.advise(release_advice(*answer_.target, [&](const Target& other) {
      if (broken_limit(other, node_.op->domain, node_.op->opset)) return false;
      const Status status = Support(other, analyses_).of(node_).status;
      return status <= Status::fallback && status < answer_.status;
    }));
    add_details(problem);
    problem.doubt(answer_.target->doubt());
    return problem;
  }

 private:
  [[nodiscard]] std::string title() const { return answer_.target->title(); }
  [[nodiscard]] std::string type_name() const { return type_names(support_.type_of(answer_.value)).front(); }

  [[nodiscard]] std::string handover_message() const {
    const std::string second = answer_.target->fallback()->title();
    if (!answer_.restriction) return fmt::format("{}, so it falls back to {}", message(), second);
    return fmt::format("{} leaves {} to {}: {}", title(), node_, second, answer_.restriction->message);
  }

  [[nodiscard]] std::string message() const {
    switch (answer_.cause) {
      case Cause::restriction:
        return restriction_message(*answer_.target, *answer_.restriction, in_words(node_));
      case Cause::schema:
        return fmt::format("{} has another form of the operator: {}", title(), support_.schema_refusal(node_)->message);
      case Cause::opset:
        return fmt::format("{} does not support {} at opset {}", title(), node_, node_.op->opset.value_or(0));
      case Cause::type:
        return fmt::format("{} does not support {} for `{}`", title(), node_, type_name());
      case Cause::form:
        return fmt::format("{} does not support {} in this form", title(), node_);
      case Cause::cast:
        return fmt::format("{} has no `{}` kernel for {}, and casts around it", title(), type_name(), node_);
      default:
        if (answer_.status == Status::unknown) return fmt::format("it is not known whether {} runs {}", title(), node_);
        if (answer_.status == Status::fallback && !answer_.is_handed_over) {
          return fmt::format("{} runs {} by a fallback", title(), node_);
        }
        return fmt::format("{} does not support {}", title(), node_);
    }
  }

  void add_details(Problem& problem) {
    const Remarks& general = answer_.target->profile->remarks;
    const Kernel* kernel = answer_.kernel;
    if (const Restriction* restriction = answer_.restriction) {
      add_evidence(problem, restriction->when);
      add_remarks(problem, restriction->remarks);
      problem.mend = restriction->mend;
    } else if (answer_.cause == Cause::unlisted) {
      problem.note(general.note);
      problem.advise(runtime_slip_advice(*node_.op).value_or(""));
      if (problem.help.empty()) problem.advise(general.help);
    } else if (answer_.cause == Cause::listed || answer_.cause == Cause::form) {
      add_evidence(problem, kernel->when);
      add_remarks(problem, kernel->remarks);
    } else if (answer_.cause == Cause::schema) {
      if (problem.help.empty()) problem.advise(support_.schema_refusal(node_)->advice);
    } else if (answer_.cause == Cause::cast) {
      problem.advise("if speed matters, deploy the model in the type that the target computes in");
    } else {
      answer_.cause == Cause::opset ? add_opsets(problem) : add_types(problem);
      problem.doubt(kernel->remarks.doubt);
    }
    if (problem.help.empty()) problem.advise(usual_advice());
  }

  [[nodiscard]] std::string usual_advice() const {
    if (answer_.status == Status::unknown) return "try the model on the target";
    if (answer_.status == Status::fallback) return "if speed matters, express it with operators that the target has";
    return "express it in another way before exporting";
  }

  void add_evidence(Problem& problem, const std::optional<Condition>& condition) {
    if (!condition) return;
    for (const std::string& note : condition->evidence(&node_, analyses_)) problem.note(note);
  }

  void add_opsets(Problem& problem) {
    std::vector<Range> ranges;
    for (const Kernel* kernel : support_.kernels(node_)) {
      if (kernel->status <= Status::fallback) ranges.push_back(kernel->opsets);
    }
    std::ranges::sort(ranges, {}, &Range::first);
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < ranges.size();) {
      Range joined = ranges[i];
      for (; i < ranges.size() && ranges[i].first - 1 <= joined.last; ++i)
        joined.last = std::max(joined.last, ranges[i].last);
      texts.push_back(range_text(joined));
    }
    if (texts.empty()) return;
    problem.note(fmt::format("it has {} at opsets {}", *node_.op, listed(texts)));
    problem.advise("export at such an opset, which `onnx.version_converter` can also convert to");
  }

  void add_types(Problem& problem) {
    const Value& value = *answer_.value;
    const TypeMask own = support_.type_of(&value);
    const TypeMask taken = support_.types_for(node_, value);
    problem.note(fmt::format("{} is {}", value, analyses_.get<Inference>().of(value)));
    if ((taken & own) != 0) {
      problem.note("it takes that type only together with other types of the node's remaining inputs and outputs");
    } else if (taken != 0) {
      problem.note(fmt::format("it takes {} there", listed(type_names(taken), "or", 12)));
    }
    const ElementType element = analyses_.get<Inference>().of(value).element;
    if (own != mask_of(element) || bits_of(element) == 0 || node_.is("Cast")) return;
    using enum ElementType;
    const auto candidates =
        is_float(element) ? std::vector{float32, float16, float64} : std::vector{int32, int64, uint8, float32, float16};
    for (const ElementType candidate : candidates) {
      if (is_integer(candidate) && bits_of(candidate) < bits_of(element) && (taken & mask_of(int64)) != 0) continue;
      if (!support_.in_table(node_, {own, mask_of(candidate)}).runs()) continue;
      problem.advise(fmt::format("there is a kernel for `{}`: cast around this node", candidate));
      // Only ONNX Runtime's CPU provider is known to cast between all these types, anywhere in a model.
      if (!asked_.profile->schemas.empty() && !asked_.fallback() && holds_every_value(candidate, element)) {
        problem.mend = Mend::cast;
        problem.found_type = element;
        problem.wider_type = candidate;
      }
      return;
    }
  }

  const Target& asked_;
  const Answer& answer_;
  const Node& node_;
  Analyses& analyses_;
  Support support_;
};

}  // namespace

std::string basis_note(const Target& target) {
  return target.profile->is_measured
             ? fmt::format("the profile of {} was measured on the real target", target.title())
             : fmt::format("the profile of {} was read from documents, not measured", target.title());
}

Problem explain_limit(const Target& target, const VersionLimit& limit, const Model& model, const OpsetImport* import) {
  const std::int64_t version = import ? import->version : model.ir_version.value_or(0);
  const std::string has = import ? fmt::format("imports {} at opset {}", quote(domain_name(import->domain)), version)
                                 : fmt::format("has IR version {}", version);
  Problem problem{.kind = kind_of(limit.status, ProblemKind::version),
                  .site = import ? Site(*import) : Site(model),
                  .subject = fmt::format("{} on {}", import ? domain_name(import->domain) : "ir_version", target.id()),
                  .message = fmt::format("the model {}, and {} {} {} {}", has, target.title(),
                                         limit.status == Status::unknown ? "is only known to take" : "takes",
                                         import ? "opsets" : "versions", range_text(limit.range))};
  problem.advise(
      release_advice(target, [&](const Target& other) { return !broken_limit(other, limit.domain, version); }));
  add_remarks(problem, limit.remarks);
  const std::int64_t nearest = std::clamp(version, limit.range.first, limit.range.last);
  if (!import && nearest < version && problem.blocks()) problem.lower_ir_version = nearest;
  if (limit.remarks.help.empty()) {
    problem.advise(
        import ? fmt::format("export at opset {}", nearest)
               : fmt::format("set `model.ir_version = {}` before saving, if the model uses nothing newer", nearest));
  }
  problem.doubt(target.doubt());
  return problem;
}

Problem explain_answer(const Target& target, const Answer& answer, const Node& node, Analyses& analyses) {
  return Explainer(target, answer, node, analyses).explain();
}

Problem explain_restriction(const Target& target, const Restriction& restriction, Analyses& analyses) {
  Problem problem{.kind = kind_of(status_of(restriction.effect), ProblemKind::usage),
                  .site = *analyses.model().graph,
                  .subject = fmt::format("graph on {}", target.id()),
                  .message = restriction_message(target, restriction, "the model")};
  if (restriction.when) problem.notes = restriction.when->evidence(nullptr, analyses);
  problem.advise(
      release_advice(target, [&](const Target& other) { return !includes(restriction.releases, other.release); }));
  add_remarks(problem, restriction.remarks);
  problem.doubt(target.doubt());
  return problem;
}

}  // namespace onnxlint::targets
