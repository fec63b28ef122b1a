#include "widgets/style/icons.h"

#include "widgets/style/theme.h"
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>
#include <array>

namespace icd {

namespace {

/// SVG paths in a square of 20, in the order of Symbol. A step of no length is a dot.
constexpr std::array symbolPaths{
    "M3 15.5V5.5Q3 4.5 4 4.5H7.5L9.5 6.5H15Q16 6.5 16 7.5V9M3 15.5L5.5 9H18L15.5 15.5Z",
    "M3.5 3.5H8.5V8.5H3.5ZM11.5 6A2.6 2.6 0 1 0 16.7 6A2.6 2.6 0 1 0 11.5 6M3 16.5L6 11.3L9 16.5ZM14 11L17 14L14 17L11 "
    "14Z",
    "M16.5 3.5Q12 6 8.5 10.5L10 12Q14.5 8.5 16.5 3.5ZM7.5 12Q5 12 5 14.5Q5 16 3 16.5Q9 17.5 8.7 13.2",
    "M10 5.5Q7 3.5 3 4.5V15Q7 14 10 16Q13 14 17 15V4.5Q13 3.5 10 5.5V16",
    "M10 12.5V3M6.5 6.5L10 3L13.5 6.5M4 11.5V16.5H16V11.5",
    "M3 6H10.5M14.5 6H17M3 14H5.5M9.5 14H17M10.5 6A2 2 0 1 0 14.5 6A2 2 0 1 0 10.5 6M5.5 14A2 2 0 1 0 9.5 14A2 2 0 1 0 "
    "5.5 14",
    "M3 4H17V16H3ZM3 8H17M8 4V8M12.5 4V8",
    "M10 3.5L17 7.5L10 11.5L3 7.5ZM3 12L10 16L17 12",
    "M7.5 14Q7.5 12.5 6.3 11.3A5 5 0 1 1 13.7 11.3Q12.5 12.5 12.5 14ZM8.3 17H11.7",
    "M3 16.5Q9 16 10 10Q11 4 17 3.5M4.5 5.5H4.6M7 9H7.1M3.5 11H3.6M15.5 9H15.6M13.5 14H13.6M17 15H17.1",
    "M9 4.5A6.5 6.5 0 1 0 15.5 11H9ZM12 2.5V8H17.5A5.5 5.5 0 0 0 12 2.5Z",
    "M7 5H17M7 10H17M7 15H17M3.3 5H3.4M3.3 10H3.4M3.3 15H3.4",
    "M3 3H17V17H3ZM10 3V17M3 10H17M5.3 6.5L6.3 7.5L8 5.5M12.2 13.5L13.2 14.5L14.9 12.5",
    "M3 17H17M5 14V9M10 14V3.5M15 14V6.5",
    "M5.5 5.5L14.5 14.5M14.5 5.5L5.5 14.5"};

class SymbolEngine : public QIconEngine {
public:
    explicit SymbolEngine(Symbol symbol) : m_symbol(symbol) {}

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override
    {
        const Look look = Look::current();
        const QString drawing =
            R"(<svg viewBox="0 0 20 20"><path d="%1" fill="none" stroke="%2" stroke-opacity="%3" stroke-width="1.5" )"
            R"(stroke-linecap="round" stroke-linejoin="round"/></svg>)";
        QSvgRenderer(drawing
                         .arg(symbolPaths.at(static_cast<std::size_t>(m_symbol)),
                              (state == QIcon::On ? look.accent : look.faint).name(),
                              mode == QIcon::Disabled ? "0.4" : "1")
                         .toUtf8())
            .render(painter, area);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

    QIconEngine* clone() const override { return new SymbolEngine(m_symbol); }

private:
    Symbol m_symbol;
};

} // namespace

QIcon iconOf(Symbol symbol)
{
    return QIcon(new SymbolEngine(symbol));
}

} // namespace icd
