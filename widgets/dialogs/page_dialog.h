#pragma once

#include "widgets/page/web_page.h"

#include <QDialog>

class QCheckBox;

namespace icd {

/// Says which real rows a web page will hold, and asks whether to leave them out.
class PageDialog : public QDialog {
public:
    PageDialog(const Lesson& lesson, const RunInfo& open, QWidget* parent);

    PageRows rows() const;

private:
    QCheckBox* m_leavesOut;
};

} // namespace icd
