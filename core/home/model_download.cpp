#include "core/home/model_download.h"

#include "core/base/text.h"

#include <QDir>
#include <QNetworkProxyFactory>
#include <QNetworkReply>
#include <QTimer>

namespace icd {
namespace {

constexpr int silenceLimitMilliseconds = 60'000;

int statusOf(const QNetworkReply& reply)
{
    return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

} // namespace

ModelDownload::ModelDownload(CatalogueEntry entry, QObject* parent) : QObject(parent), m_entry(std::move(entry)) {}

ModelDownload::~ModelDownload()
{
    dropReply();
}

void ModelDownload::start()
{
    QTimer::singleShot(0, this, [this] { guard(&ModelDownload::request); });
}

void ModelDownload::request()
{
    const std::string path = cachePath(m_entry);
    QDir().mkpath(QFileInfo(QString::fromStdString(path)).path());
    m_file.emplace(path);

    QNetworkProxyFactory::setUseSystemConfiguration(true);
    QNetworkRequest request(QUrl(QString::fromStdString(m_entry.url)));
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::NoLessSafeRedirectPolicy);
    request.setMaximumRedirectsAllowed(10);
    request.setTransferTimeout(silenceLimitMilliseconds);
    m_reply = m_network.get(request);
    connect(m_reply, &QNetworkReply::readyRead, this, [this] { guard(&ModelDownload::receive); });
    connect(m_reply, &QNetworkReply::finished, this, [this] { guard(&ModelDownload::finish); });
}

void ModelDownload::receive()
{
    const QByteArray bytes = m_reply->readAll();
    if (statusOf(*m_reply) != 200) // The body of a refusal or a redirect.
        return;
    m_received += bytes.size();
    if (m_received > m_entry.bytes)
        throw BadContents("the server sent more than the published file holds");
    m_hash.addData(bytes);
    if (m_file)
        m_file->write({bytes.data(), static_cast<std::size_t>(bytes.size())});
    emit progressed(m_received, m_entry.bytes);
}

void ModelDownload::finish()
{
    if (const int status = statusOf(*m_reply); status >= 400)
        throw BadContents(concat("the server refused, with HTTP status ", status));
    if (m_reply->error() == QNetworkReply::OperationCanceledError)
        throw BadContents("the server stopped answering");
    if (m_reply->error() != QNetworkReply::NoError)
        throw BadContents("the network failed: " + m_reply->errorString().toStdString());
    receive();
    if (m_hash.result().toHex().toStdString() != m_entry.sha256)
        throw BadContents("the file does not have the published SHA-256, so it was thrown away");
    if (m_file)
        m_file->commit();
    dropReply();
    emit succeeded(QString::fromStdString(cachePath(m_entry)));
}

void ModelDownload::guard(void (ModelDownload::*stage)())
{
    try {
        (this->*stage)();
    } catch (const Error& cause) {
        dropReply();
        m_file.reset();
        emit failed({"download-failed", concat("Could not download ", m_entry.title, " (", cause.note().cause, ")"),
                     concat("to install it by hand, save ", m_entry.url, " as ", cachePath(m_entry),
                            ". The built-in models still work")});
    }
}

void ModelDownload::dropReply()
{
    if (QNetworkReply* reply = std::exchange(m_reply, nullptr)) {
        reply->disconnect(this);
        reply->abort();
        reply->deleteLater();
    }
}

} // namespace icd
