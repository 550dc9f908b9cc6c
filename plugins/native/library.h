#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugins/native/offer.h"

namespace onnxlint::plugins::native {

/// Loads the library into this process, for good. Throws `std::runtime_error`.
Offer open_library(const std::string& path);

/// A plugin's shared library. A process that has workers never opens it, so nothing that it does can stop the report: a
/// worker says what it offers, and each worker that needs it opens it for itself.
struct Library {
  std::string name;  ///< As the user gave it.
  std::string path;
  Offer offer;  ///< Its callbacks only say which there are.
  std::optional<Offer> own_offer;

  /// The same offer, with callbacks that this process may call. Throws `std::runtime_error`.
  const Offer& opened();
};

/// The shape functions point to the library. Throws `UserError` if a domain is unsound.
void declare_domains(Library& library, DomainBuilder& builder);

}  // namespace onnxlint::plugins::native
