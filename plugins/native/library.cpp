#include "plugins/native/library.h"

#include <dlfcn.h>

#include <cstdio>

#include "linter/run/packing.h"
#include "linter/run/unchecked.h"
#include "linter/text/user_error.h"
#include "plugins/native/callback.h"

namespace onnxlint::plugins::native {
namespace {

bool is_supported(std::uint32_t abi_version) { return abi_version >= 1 && abi_version <= ONNXLINT_ABI_VERSION; }

void fail(OnnxlintContext* context, OnnxlintText reason) {
  guarded(context,
          [&] { throw std::runtime_error(view(reason).empty() ? "it gave no reason" : std::string(view(reason))); });
}

const OnnxlintApi* get_api(OnnxlintContext* context, std::uint32_t abi_version) {
  static const OnnxlintApi table = [] {
    OnnxlintApi filled{};
    add_offer_functions(filled);
    add_graph_functions(filled);
    add_analysis_functions(filled);
    add_rule_functions(filled);
    add_shape_functions(filled);
    add_reporter_functions(filled);
    filled.fail = fail;
    return filled;
  }();
  if (context->offer) context->offer->abi_version = abi_version;
  return is_supported(abi_version) ? &table : nullptr;
}

std::string loader_error(const std::string& path) {
  std::string cause = dlerror();
  if (cause.starts_with(path + ": ")) cause.erase(0, path.size() + 2);
  if (cause.find("version `GLIBCXX_") != std::string::npos || cause.find("version `CXXABI_") != std::string::npos) {
    cause +=
        "; it needs a newer C++ library than onnxlint's, so link it with `-static-libstdc++`, as "
        "`onnxlint_add_plugin` does";
  }
  return cause;
}

// The library stays open: the callbacks are in it.
Offer open_library(const std::string& path) {
  // A worker ends without flushing, which would lose what an author prints to debug.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) throw std::runtime_error(loader_error(path));
  const auto entry = reinterpret_cast<decltype(&onnxlint_plugin)>(dlsym(library, "onnxlint_plugin"));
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

// One entry for each callback that is looked up by its position.
std::vector<std::string> outline(const Offer& offer) {
  std::vector<std::string> parts;
  parts.reserve(offer.rules.size());
  for (const OfferedRule& rule : offer.rules) parts.push_back("rule " + rule.id);
  for (const OfferedDomain& domain : offer.domains) {
    for (const OfferedOperator& op : domain.operators) parts.push_back(domain.name + ' ' + op.name);
  }
  for (const OfferedReporter& reporter : offer.reporters) parts.push_back("reporter " + reporter.name);
  return parts;
}

}  // namespace

Library::Library(std::string name, std::string path, const Limits& limits)
    : name_(std::move(name)), path_(std::move(path)), limits_(limits) {
  offer_ = packing::unpack<Offer>(isolated([&] { return packing::pack(open_library(path_)); }));
}

void Library::reopen() {
  Offer offer = open_library(path_);
  if (outline(offer) != outline(offer_)) throw std::runtime_error("it offers other things than when the run began");
  opened_ = std::move(offer);
}

std::string Library::isolated(const std::function<std::string()>& work) const {
  using Answer = std::pair<bool, std::string>;  // Whether it worked; the result or the cause.
  const Work attempt = [&](std::size_t /*job*/) {
    try {
      return packing::pack(Answer(true, work()));
    } catch (const std::exception& error) {
      return packing::pack(Answer(false, error.what()));
    }
  };
  const JobResult result = std::move(run_in_workers({&limits_, 1}, attempt, {}).front());
  if (const auto* death = std::get_if<Death>(&result)) {
    throw UserError(death->exception.empty() ? "it " + what_happened(*death, limits_) : death->exception);
  }
  auto [has_worked, text] = packing::unpack<Answer>(std::get<std::string>(result));
  if (!has_worked) throw UserError(text);
  return std::move(text);
}

}  // namespace onnxlint::plugins::native
