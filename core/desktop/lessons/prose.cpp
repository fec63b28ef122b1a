#include "core/desktop/lessons/prose.h"

#include <QMimeDatabase>
#include <QRegularExpression>
#include <QUrl>
#include <md4c-html.h>

namespace icd {
namespace {

QString unescapedHtml(QString text)
{
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&");
}

std::string addressOf(const QString& attribute)
{
    return QUrl::fromPercentEncoding(unescapedHtml(attribute).replace("&#x27;", "'").toUtf8()).toStdString();
}

} // namespace

Prose proseOf(const std::string& markdown)
{
    std::string html;
    const auto add = [](const MD_CHAR* text, MD_SIZE size, void* to) {
        static_cast<std::string*>(to)->append(text, size);
    };
    md_html(markdown.data(), static_cast<MD_SIZE>(markdown.size()), add, &html,
            MD_FLAG_NOHTML | MD_FLAG_LATEXMATHSPANS | MD_FLAG_TABLES, 0);
    // Prices are no formula: neither "$5 and $10" nor "$5-$10".
    static const QRegularExpression prices(R"(<x-equation>(\s[^<]*|[^<]*\s|[^<]*(?=</x-equation>\d))</x-equation>)");
    return QString::fromStdString(html).replace(prices, "$\\1$").toStdString();
}

Prose plainProse(const std::string& text)
{
    return QString::fromStdString(text).toHtmlEscaped().toStdString();
}

std::string finishedHtml(const Prose& prose, const SetFormula& formula, const SetPicture& picture)
{
    static const QRegularExpression part(
        R"re(<x-equation( type="display")?>([^<]*)</x-equation>|<img src="([^"]*)" alt="([^"]*)"[^>]*>)re");
    const QString html = QString::fromStdString(prose);
    std::string finished;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& found : part.globalMatch(html)) {
        finished += html.mid(done, found.capturedStart() - done).toStdString();
        finished += found.hasCaptured(2)
                        ? formula(unescapedHtml(found.captured(2)).toStdString(), found.hasCaptured(1))
                        : picture(addressOf(found.captured(3)), unescapedHtml(found.captured(4)).toStdString());
        done = found.capturedEnd();
    }
    return finished + html.mid(done).toStdString();
}

std::string mediaTypeOf(const std::string& picture)
{
    return QMimeDatabase().mimeTypeForData(QByteArray::fromStdString(picture)).name().toStdString();
}

std::vector<std::string> linksIn(const Prose& prose)
{
    static const QRegularExpression link(R"re(<a href="([^"]*)")re");
    std::vector<std::string> addresses;
    for (const QRegularExpressionMatch& found : link.globalMatch(QString::fromStdString(prose)))
        addresses.push_back(addressOf(found.captured(1)));
    return addresses;
}

} // namespace icd
