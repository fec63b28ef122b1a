#pragma once

#include <QObject>

namespace icd {

/// Lets a control that has the focus keep the keys that work it, which are otherwise the window's shortcuts.
class KeyGuard : public QObject {
public:
    explicit KeyGuard(QObject* parent);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace icd
