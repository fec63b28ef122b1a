#include "core/user_data/model_download.h"

#include "core/base/platform/files.h"
#include "core/base/text.h"

#include <curl/curl.h>
#include <memory>

namespace icd {
namespace {

constexpr long silenceLimitSeconds = 60;

struct Reception {
    std::size_t expected;
    const ReportProgress& progress;
    const StopToken& stop;
    std::string bytes = {};
};

std::size_t receivePiece(char* piece, std::size_t /*one*/, std::size_t size, void* state)
{
    Reception& reception = *static_cast<Reception*>(state);
    if (reception.bytes.size() + size > reception.expected)
        return 0;
    reception.bytes.append(piece, size); // Room is reserved, so nothing is thrown through libcurl.
    return size;
}

int reportReception(void* state, curl_off_t /*total*/, curl_off_t /*received*/, curl_off_t /*toSend*/,
                    curl_off_t /*sent*/)
{
    const Reception& reception = *static_cast<Reception*>(state);
    if (reception.progress && !reception.bytes.empty())
        reception.progress(static_cast<double>(reception.bytes.size()) / static_cast<double>(reception.expected));
    return reception.stop.requested() ? 1 : 0;
}

std::string fetched(const CatalogueEntry& entry, const ReportProgress& progress, const StopToken& stop)
{
    Reception reception{static_cast<std::size_t>(entry.bytes), progress, stop};
    reception.bytes.reserve(reception.expected);
    const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
    CURL* curl = handle.get();
    curl_easy_setopt(curl, CURLOPT_URL, entry.url.c_str());
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "icd-explorer/" ICD_VERSION);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
    curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR, entry.url.starts_with("https:") ? "https" : "http,https");
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, silenceLimitSeconds);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, silenceLimitSeconds);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receivePiece);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reception);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, reportReception);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &reception);

    const CURLcode outcome = curl_easy_perform(curl);
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    switch (outcome) {
    case CURLE_OK:
        return std::move(reception.bytes);
    case CURLE_ABORTED_BY_CALLBACK:
        throw Cancelled();
    case CURLE_HTTP_RETURNED_ERROR:
        throw BadContents(fmt::format("the server refused, with HTTP status {}", status));
    case CURLE_WRITE_ERROR:
        throw BadContents("the server sent more than the published file holds");
    default:
        throw BadContents(fmt::format("the network failed: {}", curl_easy_strerror(outcome)));
    }
}

} // namespace

void downloadModel(const CatalogueEntry& entry, const ReportProgress& progress, const StopToken& stop)
{
    const std::string path = cachePath(entry);
    try {
        std::error_code unwritable; // The file reports it.
        std::filesystem::create_directories(std::filesystem::path(path).parent_path(), unwritable);
        OutputFile file(path);
        const std::string bytes = fetched(entry, progress, stop);
        if (sha256(bytes) != entry.sha256)
            throw BadContents("the file does not have the published SHA-256, so it was thrown away");
        file.write(bytes);
        file.commit();
    } catch (const Error& cause) {
        throw Error(
            "download-failed", fmt::format("Could not download {} ({})", entry.title, cause.note().cause),
            fmt::format("to install it by hand, save {} as {}. The built-in models still work", entry.url, path));
    }
}

} // namespace icd
