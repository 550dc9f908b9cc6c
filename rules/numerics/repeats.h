#pragma once

// What the rules about ranges share.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "linter/engine/context.h"
#include "linter/engine/range_premises.h"

namespace onnxlint::rules {

/// Computes the ranges, so a rule asks only once it has a question.
inline const Ranges& ranges_of(Context& context) { return ranges_under(context.settings(), context.analyses()); }

using OperatorTest = std::function<bool(const Operator&)>;

/// Whether it is one of these operators of the default domain.
bool is_among(const Operator& op, std::initializer_list<std::string_view> types);
bool uses_any(const Model& model, const OperatorTest& test);

/// The nodes that have a say in the results and pass both tests, in an order in which they can run. Each has a first
/// input and output.
std::vector<const Node*> nodes_that_count(Context& context, const OperatorTest& is_of_interest,
                                          const std::function<bool(const Node&)>& is_wanted = {});

/// Why a value is taken to reach its span, as a note. Empty if there is nothing to tell.
std::string grounds_of(const Reached& reach, Context& context);

/// Makes one finding of a cause that recurs in every layer: it points at the first node, and lists the others.
class Repeats {
 public:
  using Reporter = std::function<Report()>;

  /// Only the first reporter of each cause is called.
  void add(const std::string& cause, const Node& node, Reporter reporter);
  void report_all() const;

 private:
  struct Series {
    Reporter reporter;
    std::vector<const Node*> nodes;
  };

  std::map<std::string, std::size_t> positions_;
  std::vector<Series> series_;
};

/// Names the other nodes at which the cause of a finding recurs, if there are any.
void note_repeats(Report& report, std::span<const Node* const> others);

/// "`a`, `b` and 3 more".
std::string labels_of(std::span<const Node* const> nodes, std::size_t most = 5);

}  // namespace onnxlint::rules
