#pragma once

#include "core/nn/tensors/gpus.h"
#include "widgets/style/controls.h"

namespace icd {

/// Asks where to compute. A device that cannot be used says why, and what to do about it.
class DevicesDialog : public QDialog {
public:
    DevicesDialog(const std::vector<DeviceEntry>& entries, Device inUse, QWidget* parent);

    Device chosen() const { return m_chosen; }

private:
    Device m_chosen;
};

} // namespace icd
