#pragma once

#include "core/nn/catalogue/catalogue.h"

namespace icd {

/// Fetches a published model to its `cachePath`, where the file appears only once its hash is right. A failure is an
/// Error whose remedy says where to put the file by hand.
void downloadModel(const CatalogueEntry& entry, const ReportProgress& progress, const StopToken& stop);

} // namespace icd
