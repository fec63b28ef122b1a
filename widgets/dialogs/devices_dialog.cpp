#include "widgets/dialogs/devices_dialog.h"

#include "widgets/style/wording.h"

#include <QDialogButtonBox>
#include <QRadioButton>

namespace icd {

DevicesDialog::DevicesDialog(const std::vector<DeviceEntry>& entries, Device inUse, QWidget* parent)
    : QDialog(parent), m_chosen(inUse)
{
    setWindowTitle("Devices");
    auto* column = new QVBoxLayout(this);
    for (const DeviceEntry& entry : entries) {
        auto* choice = described(new QRadioButton(menuText(entry.title)), qs(entry.title), "Compute here.");
        choice->setChecked(entry.device == inUse);
        choice->setEnabled(!entry.trouble);
        connect(choice, &QRadioButton::clicked, this,
                [this, device = entry.device.value_or(inUse)] { m_chosen = device; });
        column->addWidget(choice);
        if (entry.trouble)
            column->addWidget(explanationLabel(windowText(*entry.trouble)));
    }
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(pushButton("Use it", "Move the open run there."), QDialogButtonBox::AcceptRole);
    buttons->addButton(pushButton("Cancel", "Change nothing."), QDialogButtonBox::RejectRole);
    column->addSpacing(6);
    column->addWidget(buttons);
    column->setSizeConstraint(QLayout::SetFixedSize);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

} // namespace icd
