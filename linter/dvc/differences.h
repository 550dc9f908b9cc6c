#pragma once

#include "linter/dvc/outputs.h"

namespace onnxlint::dvc {

/// The files that only one side tracks, or that the sides record differently. A folder stands for its files where a
/// listing is lacking. An output without a checksum differs if its record is among `changed_records`.
Outputs::Paths differences(const Outputs& before, const Outputs& after, const Outputs::Paths& changed_records);

}  // namespace onnxlint::dvc
