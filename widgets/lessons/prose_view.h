#pragma once

#include "core/desktop/lessons/prose.h"

#include <QTextBrowser>

namespace icd {

/// Shows prose with its formulas and pictures. It loads nothing else, and follows no link by itself.
class ProseView : public QTextBrowser {
public:
    /// If it `fits`, the type shrinks, as far as it can be read, before anything has to scroll.
    ProseView(const QString& name, bool fits);

    /// `pictures` may be null.
    void setProse(Prose prose, std::shared_ptr<const Pictures> pictures = {});

    QVariant loadResource(int type, const QUrl& name) override;

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void layOut();
    void fill(QTextDocument& text, double scale);
    /// Returns its tag. `draw` is called only if it is shown.
    std::string addImage(QSize size, const std::string& description, std::function<QImage()> draw);
    std::string addFormula(const std::string& latex, bool standsAlone, const QFont& type);
    std::string addPicture(const std::string& name, const std::string& description, double scale);

    bool m_fits;
    Prose m_prose;
    std::shared_ptr<const Pictures> m_pictures;
    std::map<std::string, QImage> m_decoded;
    std::vector<std::function<QImage()>> m_images;
    QSize m_room;
};

} // namespace icd
