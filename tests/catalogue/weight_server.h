#pragma once

#include "tests/support/testing.h"

#include <QTcpServer>
#include <QTcpSocket>

namespace icd::test {

/// Serves a small weight file on loopback, well or badly according to the path.
class WeightServer {
public:
    WeightServer()
    {
        m_server.listen(QHostAddress::LocalHost);
        QObject::connect(&m_server, &QTcpServer::newConnection, [this] {
            QTcpSocket* socket = m_server.nextPendingConnection();
            QObject::connect(socket, &QTcpSocket::readyRead, [this, socket] { answer(*socket); });
        });
    }

    quint16 port() const { return m_server.serverPort(); }
    int requests() const { return m_requests; }

    CatalogueEntry entry(const QString& path) const
    {
        return {"served",         "Served model",      "",
                "none",           "served.ckpt",       fmt::format("http://127.0.0.1:{}{}", port(), path.toStdString()),
                m_weights.size(), sha256OfFile(m_file)};
    }

private:
    void answer(QTcpSocket& socket)
    {
        ++m_requests;
        const QString path = QUrl(socket.readAll().split(' ').value(1)).path();
        QByteArray body = m_weights + (path == "/padded" ? "more" : "");
        if (path == "/altered")
            body[5000] = static_cast<char>(~body[5000]);
        QByteArray status = "200 OK";
        if (path == "/forbidden" || path == "/moved" || path == "/loop") {
            status = path == "/forbidden"
                         ? "403 Forbidden"
                         : "302 Found\r\nLocation: " + QByteArray(path == "/loop" ? "/loop" : "/weights");
            body = "Not here.";
        }
        socket.write("HTTP/1.1 " + status +
                     "\r\nConnection: close\r\nContent-Length: " + QByteArray::number(body.size()) + "\r\n\r\n");
        socket.write(path == "/cut" || path == "/stalled" ? body.first(20'000) : body);
        if (path != "/stalled")
            socket.disconnectFromHost();
    }

    std::string m_file = sourcePath("tests/parity/fixtures/v2.ckpt");
    QByteArray m_weights = QByteArray::fromStdString(readFile(m_file, 1 << 20));
    int m_requests = 0;
    QTcpServer m_server;
};

} // namespace icd::test
