#pragma once

// The operators that plugins declare.

#include <cstdint>
#include <functional>
#include <list>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "linter/ops/schema.h"

namespace onnxlint {

class Call;
struct Model;
struct Progress;

struct CustomOperator : Schema {
  std::string_view plugin;
  std::string activity;              ///< What `Progress` says while `infer` runs.
  std::function<void(Call&)> infer;  ///< May be empty. Throws a `Fault` or a `ShapeFunctionFailure`.
};

struct CustomDomain {
  std::string_view name;
  std::string_view plugin;
  std::int64_t version = 0;  ///< The newest that the plugin knows.
  bool is_complete = false;
  std::vector<CustomOperator> operators;
};

/// No rule may catch this: inference cannot finish.
class ShapeFunctionFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The domains that one `Linter`'s plugins declare.
class CustomDomains {
 public:
  CustomDomains() = default;
  /// The same schemas, without the shape functions of those plugins.
  CustomDomains(const CustomDomains& others, std::span<const std::string> muted_plugins);
  CustomDomains(const CustomDomains&) = delete;
  CustomDomains& operator=(const CustomDomains&) = delete;

  /// What the domain points to must stay alive. Its name must be new. This fills in each operator's `domain`, `until`,
  /// `custom`, `plugin` and `activity`.
  void add(CustomDomain domain);
  [[nodiscard]] const CustomDomain* find(std::string_view name) const;
  [[nodiscard]] const std::list<CustomDomain>& all() const { return domains_; }

 private:
  std::list<CustomDomain> domains_;
};

/// Readies a model that was just loaded: its operators learn which of `domains` they are of, and the work on it reports
/// to `progress`. Either may be null, and both must outlive that work.
void attach(Model& model, const CustomDomains* domains, Progress* progress);
/// Readies a model that was made from `original` as that one is, with its folder and its path.
void attach_like(Model& model, const Model& original);

}  // namespace onnxlint
