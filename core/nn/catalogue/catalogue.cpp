#include "core/nn/catalogue/catalogue.h"

#include "core/base/platform/files.h"
#include "core/base/platform/process.h"
#include "core/base/text.h"
#include "core/nn/architectures/loading.h"
#include "core/nn/architectures/vote/vote.h"
#include "core/nn/catalogue/built_in_files.h"

#include <algorithm>
#include <sstream>
#include <utility>

namespace icd {
namespace {

/// The folders that the tabpfn packages download into: 0.1.11 into itself, and later ones into a cache.
std::vector<std::filesystem::path> pythonFolders()
{
    std::vector<std::filesystem::path> folders{environmentVariable("TABPFN_MODEL_CACHE_DIR"),
                                               userCacheFolder() / "tabpfn", userDataFolder() / "tabpfn"};
    const auto addEach = [&](const std::filesystem::path& parent, const char* below) {
        std::error_code absent;
        for (const std::filesystem::directory_entry& child : std::filesystem::directory_iterator(parent, absent))
            folders.push_back(child.path() / below);
    };
    const std::filesystem::path hub = environmentVariable("HF_HOME");
    addEach((hub.empty() ? userCacheFolder() / "huggingface" : hub) / "hub/models--Prior-Labs--TabPFN-v2-clf/snapshots",
            "");
    for (const std::string& prefix : {environmentVariable("VIRTUAL_ENV"), environmentVariable("CONDA_PREFIX"),
                                      environmentVariable("HOME") + "/.local"}) {
        addEach(prefix + "/lib", "site-packages/tabpfn/models_diff");
        folders.emplace_back(prefix + "/Lib/site-packages/tabpfn/models_diff"); // Windows
    }
    std::erase(folders, "");
    return folders;
}

/// The current file of a model is NAME.ckpt, and an earlier one is released/NAME-VERSION.ckpt.
NamedModel openBuiltIn(const BuiltInFile& file, Device device)
{
    const std::string stem = std::filesystem::path(file.path).stem().string();
    const std::size_t hyphen = stem.find('-');
    const std::string name = stem.substr(0, hyphen);
    std::istringstream bytes{std::string(file.bytes)};
    return {loadModel(bytes, name, device), name,
            hyphen == std::string::npos ? findEntry(name)->title
                                        : fmt::format("{} (from {})", name, stem.substr(hyphen + 1)),
            sha256(file.bytes)};
}

NamedModel openPublished(const CatalogueEntry& entry, Device device)
{
    const std::string path = findWeights(entry);
    const Choice download(Setting::Download, entry.name);
    if (path.empty())
        throw InputError("model-absent",
                         fmt::format("{} is not on this computer, at {}", entry.title, cachePath(entry)),
                         {"fetch it with {}, or put the file there", {download}});
    if (sha256OfFile(path) != entry.sha256)
        throw InputError("wrong-hash", fmt::format("{} does not have the SHA-256 of {}", path, entry.title),
                         {"fetch it again with {}, or give its path as the model if you trust it", {download}});
    return {loadModel(path, device), entry.name, entry.title, entry.sha256};
}

NamedModel openFile(const std::filesystem::path& file, Device device)
{
    const std::string path = std::filesystem::absolute(file).lexically_normal().string();
    NamedModel opened{loadModel(path, device), path, printable(file.filename().string()), sha256OfFile(path)};
    const auto known = std::ranges::find(catalogue(), opened.sha256, &CatalogueEntry::sha256);
    if (known != catalogue().end())
        opened.title = known->title;
    else
        opened.title += opened.model.info().provenance.empty() ? " (weight file)" : " (from icd pretrain)";
    return opened;
}

} // namespace

std::span<const CatalogueEntry> catalogue()
{
    static const std::string v2Licence =
        fmt::format("Prior Labs License (Apache-2.0 with attribution). {}", priorLabsAttribution);
    static const std::string v2Folder =
        "https://huggingface.co/Prior-Labs/TabPFN-v2-clf/resolve/f851f2a3c941544733b712d8c0f96dfae9b28862/";
    static const std::vector<CatalogueEntry> entries{
        {"vote", "vote (built in)",
         "One layer of attention, with nothing pretrained: a prediction is the points' weighted vote. The quickest and "
         "most accurate way to distil a real table, with up to 2,000 features and 250 classes. It is not TabPFN.",
         "Apache-2.0", "vote"},
        {"mini", "mini (built in)",
         "A small network with TabPFN v1's architecture, which this project trained on synthetic tables. Quick enough "
         "to animate. Up to 100 features and 10 classes. It is not the published TabPFN.",
         "Apache-2.0", "mini.ckpt"},
        {"kernel", "kernel (built in)",
         "This project's own design, which weighs the columns and attends by distance. The stronger frozen model on "
         "real tables, with up to 2,000 features and 250 classes. It is not TabPFN.",
         "Apache-2.0", "kernel.ckpt"},
        {"tabpfn-v1", "TabPFN v1", "The model of the ICD paper. Up to 100 features and 10 classes.",
         "Apache-2.0, University of Freiburg", "prior_diff_real_checkpoint_n_0_epoch_42.cpkt",
         "https://github.com/PriorLabs/TabPFN/raw/refs/tags/v1.0.0/tabpfn/models_diff/"
         "prior_diff_real_checkpoint_n_0_epoch_42.cpkt",
         103'350'223, "3c9aadaeddbf51462af8c0ee4b3ca3c697890f77e92318abbb0821b75261c392"},
        {"tabpfn-v2", "TabPFN v2",
         "The stronger successor, in the file that its makers' package takes. Up to 500 features and 10 classes; slow "
         "on a CPU for wide tables.",
         v2Licence, "tabpfn-v2-classifier-finetuned-zk73skhh.ckpt",
         v2Folder + "tabpfn-v2-classifier-finetuned-zk73skhh.ckpt", 29'009'539,
         "cf8c519c01eaf1613ee91239006d57b1c806ff5f23ac1aeb1315ba1015210e49"},
        {"tabpfn-v2-original", "TabPFN v2 (original)",
         "The same before it was fine-tuned on real tables, and so the one to benchmark. Exports from ICD Explorer 1 "
         "use it.",
         v2Licence, "tabpfn-v2-classifier.ckpt", v2Folder + "tabpfn-v2-classifier.ckpt", 29'016'968,
         "f65a35685aeef42e31b796d9bfa34e68d6fc780bc98e7bff7763802964cf435f"},
    };
    return entries;
}

const CatalogueEntry* findEntry(const std::string& name)
{
    const auto found = std::ranges::find(catalogue(), name, &CatalogueEntry::name);
    return found == catalogue().end() ? nullptr : &*found;
}

std::string cachePath(const CatalogueEntry& entry)
{
    return (userCacheFolder() / "icd-explorer" / "models" / entry.fileName).string();
}

std::string findWeights(const CatalogueEntry& entry)
{
    if (entry.isBuiltIn())
        return entry.fileName;
    std::vector<std::filesystem::path> folders = pythonFolders();
    folders.insert(folders.begin(), std::filesystem::path(cachePath(entry)).parent_path());
    for (const std::filesystem::path& folder : folders) {
        if (const auto file = folder / entry.fileName;
            isPlainFile(file) && std::cmp_equal(file_size(file), entry.bytes))
            return file.string();
    }
    return {};
}

NamedModel modelForPlainRows(const NamedModel& model)
{
    return model.model.info().isVote() ? openModel("kernel", model.deviceForOthers()) : model;
}

NamedModel openModel(const std::string& nameOrPath, Device device)
{
    if (const CatalogueEntry* entry = findEntry(nameOrPath)) {
        if (entry->name == voteModelName)
            return {voteModel(device.isOptional ? Device::cpu() : device), entry->name, entry->title, {}, device};
        return entry->isBuiltIn()
                   ? openBuiltIn(*std::ranges::find(builtInFiles(), entry->fileName, &BuiltInFile::path), device)
                   : openPublished(*entry, device);
    }
    if (isPlainFile(nameOrPath))
        return openFile(nameOrPath, device);
    if (nameOrPath.starts_with(foreignModelPrefix))
        throw InputError("foreign-model",
                         fmt::format("This was distilled for {}, which only Python can run", inQuotes(nameOrPath)),
                         "name a model to use in its place");
    std::string names;
    for (const CatalogueEntry& entry : catalogue())
        names += entry.name + ", ";
    throw InputError("unknown-model", "There is no model or weight file called " + printable(nameOrPath, 300),
                     fmt::format("choose {}or the path of a weight file", names));
}

NamedModel reopenModel(const std::string& wish, const StoredModel& stored, Device device)
{
    if (wish != automaticModel && wish != stored.name)
        return openModel(wish, device);
    if (findEntry(stored.name) == nullptr && sha256OfFile(stored.name) == stored.sha256)
        return openModel(stored.name, device);
    for (const BuiltInFile& file : builtInFiles()) {
        if (sha256(file.bytes) == stored.sha256)
            return openBuiltIn(file, device);
    }
    const auto published = std::ranges::find(catalogue(), stored.sha256, &CatalogueEntry::sha256);
    const bool isPublished =
        !stored.sha256.empty() && published != catalogue().end() && findEntry(stored.name) != nullptr;
    return openModel(isPublished ? published->name : stored.name, device);
}

Notes NamedModel::notes() const
{
    return attribution().empty() ? Notes() : Notes{{"attribution", attribution()}};
}

} // namespace icd
