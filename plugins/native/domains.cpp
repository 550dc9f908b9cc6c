#include "linter/shapes/call.h"
#include "plugins/native/callback.h"
#include "plugins/native/library.h"

namespace onnxlint::plugins::native {
namespace {

static_assert(static_cast<int>(Presence::variadic) == ONNXLINT_VARIADIC);

void infer(Library& library, std::size_t domain, std::size_t index, Call& call) {
  try {
    const OnnxlintOperator& op = library.opened().domains.at(domain).operators.at(index).raw;
    OnnxlintContext context{.call = &call};
    call_plugin(context, [&] { op.infer(&context, handle_of(&call.node()), op.data); });
  } catch (const std::runtime_error& error) {
    throw ShapeFunctionFailure(error.what());
  }
}

}  // namespace

void declare_domains(Library& library, DomainBuilder& builder) {
  for (std::size_t number = 0; number < library.offer.domains.size(); ++number) {
    const OfferedDomain& offered = library.offer.domains[number];
    CustomDomain& domain = builder.add_domain(offered.name, offered.version, offered.is_complete);
    for (const auto& [raw, declared] : offered.operators) {
      const auto run = [&library, number, index = domain.operators.size()](Call& call) {
        infer(library, number, index, call);
      };
      builder.add_operator(domain, declared, raw.infer ? std::function<void(Call&)>(run) : nullptr);
    }
  }
}

}  // namespace onnxlint::plugins::native
