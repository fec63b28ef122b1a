#pragma once

#include "core/base/hash.h"
#include "core/nn/model/model.h"

#include <span>

namespace icd {

/// Before the name of a model that only Python can run.
inline constexpr const char* foreignModelPrefix = "python:";

/// TabPFN v2's licence asks for these words wherever its weights are used.
inline constexpr const char* priorLabsAttribution = "Built with PriorLabs-TabPFN";

/// A model that can be asked for by name.
struct CatalogueEntry {
    std::string name;
    std::string title;
    std::string summary;
    std::string licence;
    std::string fileName;
    std::string url = {}; ///< Empty for a built-in model.
    std::int64_t bytes = 0;
    std::string sha256 = {};

    bool isBuiltIn() const { return url.empty(); }
};

struct NamedModel {
    Model model;
    std::string name;  ///< What `openModel` takes to open it again.
    std::string title; ///< For people. Only a file with a published hash is called a published model.
    std::string sha256;
    std::optional<Device> spareDevice = {}; ///< A GPU that vote has left unused.

    /// On which to open another model for the same work.
    Device deviceForOthers() const { return spareDevice.value_or(model.device()); }
    std::string attribution() const { return model.info().architecture == "tabpfn-v2" ? priorLabsAttribution : ""; }
    /// That attribution, if there is one.
    Notes notes() const;
};

std::span<const CatalogueEntry> catalogue();
/// Null for any other name.
const CatalogueEntry* findEntry(const std::string& name);

/// Where a download goes, and where the user may put the file by hand.
std::string cachePath(const CatalogueEntry& entry);

/// A file of the right name and size, in our cache or where the Python package keeps it. Empty if there is none,
/// and never for a built-in model.
std::string findWeights(const CatalogueEntry& entry);

/// `model` itself, but for vote, which has learnt nothing about rows that were not made for it. kernel then stands in.
NamedModel modelForPlainRows(const NamedModel& model);

/// Opens a catalogue name or a weight file. It never downloads.
NamedModel openModel(const std::string& nameOrPath, Device device);

/// The very weights that were stored, if any release has had them, unless `wish` names another model.
NamedModel reopenModel(const std::string& wish, const StoredModel& stored, Device device);

} // namespace icd
