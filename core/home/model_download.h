#pragma once

#include "core/catalogue/catalogue.h"
#include "core/platform/files.h"

#include <QCryptographicHash>
#include <QNetworkAccessManager>

namespace icd {

/// Fetches one published model into the user's cache. The file appears there only once its hash is right.
/// Destroying this cancels it.
class ModelDownload : public QObject {
    Q_OBJECT

public:
    explicit ModelDownload(CatalogueEntry entry, QObject* parent = nullptr);
    ~ModelDownload() override;

    /// Exactly one of `succeeded` and `failed` follows, and never before this returns.
    void start();

signals:
    void progressed(qint64 received, qint64 total);
    void succeeded(const QString& path);
    /// The remedy says where to put the file by hand.
    void failed(const icd::Note& failure);

private:
    void request();
    void receive();
    void finish();
    void guard(void (ModelDownload::*stage)());
    void dropReply();

    CatalogueEntry m_entry;
    QNetworkAccessManager m_network;
    QNetworkReply* m_reply = nullptr;
    std::optional<OutputFile> m_file;
    QCryptographicHash m_hash{QCryptographicHash::Sha256};
    qint64 m_received = 0;
};

} // namespace icd
