#include "plugins/native/library.h"

#include "linter/platform/shared_library.h"
#include "plugins/native/callback.h"

namespace onnxlint::plugins::native {
namespace {

bool is_supported(std::uint32_t abi_version) { return abi_version >= 1 && abi_version <= ONNXLINT_ABI_VERSION; }

const OnnxlintApi* get_api(OnnxlintContext* context, std::uint32_t abi_version) {
  static const OnnxlintApi table = [] {
    OnnxlintApi filled{};
    add_offer_functions(filled);
    add_graph_functions(filled);
    add_analysis_functions(filled);
    add_rule_functions(filled);
    add_shape_functions(filled);
    add_reporter_functions(filled);
    add_fix_functions(filled);
    add_knowledge_functions(filled);
    filled.fail = guarded([](OnnxlintContext*, OnnxlintText reason) {
      throw std::runtime_error(view(reason).empty() ? "it gave no reason" : std::string(view(reason)));
    });
    return filled;
  }();
  if (context->offer) context->offer->abi_version = abi_version;
  return is_supported(abi_version) ? &table : nullptr;
}

// One entry for each callback that is looked up by its position.
std::vector<std::string> outline(const Offer& offer) {
  std::vector<std::string> parts;
  parts.reserve(offer.rules.size());
  for (const OfferedRule& rule : offer.rules) parts.push_back("rule " + rule.description.id);
  for (const OfferedDomain& domain : offer.domains) {
    for (const OfferedOperator& op : domain.operators) parts.push_back(domain.name + ' ' + op.declared.name);
  }
  for (const OfferedReporter& reporter : offer.reporters) parts.push_back("reporter " + reporter.name);
  return parts;
}

}  // namespace

Offer open_library(const std::string& path) {
  const auto entry = reinterpret_cast<decltype(&onnxlint_plugin)>(load_symbol(path, "onnxlint_plugin"));
  if (!entry) throw std::runtime_error("it does not export `onnxlint_plugin`, so it is no plugin of onnxlint");

  Offer offer;
  OnnxlintContext context{.offer = &offer};
  call_plugin(context, [&] { entry(get_api, &context); });
  if (!offer.abi_version) throw std::runtime_error("its `onnxlint_plugin` did not ask for an ABI version");
  if (!is_supported(*offer.abi_version)) {
    throw std::runtime_error(fmt::format(
        "it is built for ABI version {}, but onnxlint {} offers version {}; upgrade onnxlint, or build the plugin "
        "against this one",
        *offer.abi_version, ONNXLINT_VERSION, ONNXLINT_ABI_VERSION));
  }
  return offer;
}

std::unique_lock<std::recursive_mutex> plugins_turn() {
  static std::recursive_mutex turn;
  return std::unique_lock(turn);
}

const Offer& Library::opened() {
  const auto turn = plugins_turn();
  if (own_offer) return *own_offer;
  Offer found = open_library(path);
  if (outline(found) != outline(offer)) throw std::runtime_error("it offers other things than when the run began");
  return own_offer.emplace(std::move(found));
}

}  // namespace onnxlint::plugins::native
