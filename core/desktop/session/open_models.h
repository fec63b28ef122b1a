#pragma once

#include "core/nn/catalogue/catalogue.h"

namespace icd {

/// The window's device, and the last few models that were opened on it.
class OpenModels {
public:
    /// As for `chooseDevice`, which is put off until a device is needed.
    explicit OpenModels(std::string deviceWish) : m_deviceWish(std::move(deviceWish)) {}

    Device device();
    void useDevice(Device chosen);
    /// Why a GPU was passed over.
    const Notes& deviceNotes() const { return m_deviceNotes; }

    NamedModel open(const std::string& name);
    /// The same, but read again if it is a weight file that has been rewritten meanwhile.
    NamedModel openAfresh(const std::string& name);

private:
    std::string m_deviceWish;
    std::optional<Device> m_device;
    Notes m_deviceNotes;
    std::vector<NamedModel> m_recent; ///< Newest last.
};

NamedModel movedTo(const NamedModel& named, Device device);

} // namespace icd
