#include "core/desktop/session/open_models.h"

#include "core/nn/tensors/gpus.h"

namespace icd {

Device OpenModels::device()
{
    if (!m_device) {
        m_device = chooseDevice(m_deviceWish);
        m_deviceNotes = icd::deviceNotes(m_deviceWish);
    }
    return *m_device;
}

void OpenModels::useDevice(Device chosen)
{
    m_device = chosen;
    m_deviceNotes.clear();
    m_recent.clear();
}

NamedModel OpenModels::open(const std::string& name)
{
    const auto known = std::ranges::find(m_recent, name, &NamedModel::name);
    if (known != m_recent.end())
        return *known;
    m_recent.push_back(openModel(name, device()));
    if (m_recent.size() > 3)
        m_recent.erase(m_recent.begin());
    return m_recent.back();
}

NamedModel OpenModels::openAfresh(const std::string& name)
{
    std::erase_if(m_recent, [&](const NamedModel& known) {
        const std::string onDisk = known.name == name && findEntry(name) == nullptr ? sha256OfFile(name) : "";
        return !onDisk.empty() && onDisk != known.sha256;
    });
    return open(name);
}

NamedModel movedTo(const NamedModel& named, Device device)
{
    return named.model.device() == device ? named : reopenModel(automaticModel, {named.name, named.sha256}, device);
}

} // namespace icd
