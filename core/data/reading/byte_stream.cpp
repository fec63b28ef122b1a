#include "core/data/reading/byte_stream.h"

#include "core/base/platform/files.h"
#include "core/base/text.h"

#include <cstring>
#include <utility>
#include <zlib.h>

namespace icd {
namespace {

constexpr std::size_t pieceBytes = 1 << 20;
constexpr std::size_t peekedBytes = 16;

} // namespace

ByteStream::ByteStream(TableFile file) : m_name(std::move(file.name))
{
    if (!file.bytes) {
        openFile();
        return;
    }
    const auto bytes = std::make_shared<const std::string>(std::move(*file.bytes));
    const auto position = std::make_shared<std::size_t>();
    m_fill = [=](char* buffer, std::size_t size) {
        const std::size_t length = bytes->copy(buffer, size, *position);
        *position += length;
        return length;
    };
    m_share = [=] { return static_cast<double>(*position) / std::max(1.0, static_cast<double>(bytes->size())); };
}

ByteStream::ByteStream(std::string name, std::string path, Fill fill, std::function<double()> share)
    : m_name(std::move(name)), m_path(std::move(path)), m_fill(std::move(fill)), m_share(std::move(share))
{
}

void ByteStream::openFile()
{
    namespace fs = std::filesystem;
    const bool isStandardInput = m_name == standardStream;
    if (std::error_code ignored; !isStandardInput && fs::is_directory(m_name, ignored))
        throw InputError("is-a-folder", m_name + " is a folder", "choose a CSV file in it");
    const int descriptor = os::openDescriptor(isStandardInput ? "" : m_name);
    gzFile opened = gzdopen(descriptor, "rb");
    if (opened == nullptr)
        throw InputError("cannot-open", fmt::format("Cannot open {} ({})", m_name, std::strerror(errno)),
                         "check the path");
    const std::shared_ptr<gzFile_s> file(opened, gzclose); // zlib reads plain files too.
    if (isStandardInput)
        m_name = "standard input";
    else if (isPlainFile(m_name)) // A pipe changes by its nature.
        m_path = fs::absolute(m_name).string();
    m_isStoredAsItIs = !m_path.empty() && gzdirect(opened) != 0;

    const auto stamp = [path = m_path] {
        return isPlainFile(path) ? std::optional(std::pair(fs::file_size(path), fs::last_write_time(path)))
                                 : std::nullopt;
    };
    const auto first = stamp();
    m_fill = [=, name = m_name](char* buffer, std::size_t size) {
        const int length = gzread(file.get(), buffer, static_cast<unsigned>(size));
        if (const auto now = stamp(); now && now != first)
            throw InputError("file-changed", fmt::format("{} changed while it was being read", name),
                             "try again when nothing is writing to it");
        int status = Z_OK;
        gzerror(file.get(), &status);
        if (length < 0 || status != Z_OK)
            throw InputError("cut-short", fmt::format("{} is cut short or cannot be read to its end", name),
                             "copy or download it again");
        return static_cast<std::size_t>(length);
    };
    m_share = [file, descriptor, size = first ? static_cast<double>(first->first) : 0] {
        return size > 0 ? std::min(1.0, static_cast<double>(os::positionOf(descriptor)) / size) : 0;
    };
}

bool ByteStream::startsWith(std::string_view magic)
{
    if (!m_peeked) {
        m_peeked.emplace(peekedBytes, '\0');
        m_peeked->resize(m_fill(m_peeked->data(), peekedBytes));
    }
    return m_peeked->starts_with(magic);
}

void ByteStream::appendTo(std::string& bytes)
{
    const std::size_t end = bytes.size() + pieceBytes;
    bytes += std::exchange(m_peeked, std::nullopt).value_or("");
    // A little first, so that a small file does not cost a megabyte.
    for (const std::size_t wanted : {end - pieceBytes + 4096, end}) {
        const std::size_t start = bytes.size();
        bytes.resize(wanted);
        bytes.resize(start + m_fill(bytes.data() + start, wanted - start));
        m_atEnd = bytes.size() < wanted;
        if (m_atEnd)
            return;
    }
}

std::string ByteStream::seekablePath()
{
    if (m_isStoredAsItIs)
        return m_path;
    m_copy = std::make_shared<ScratchFile>();
    std::int64_t copied = 0;
    for (std::string piece; !m_atEnd; piece.clear()) {
        appendTo(piece);
        copied += std::ssize(piece);
        if (copied > maxUnpackedBytes)
            throw expandsTooFar(m_name);
        m_copy->write(piece);
    }
    return m_copy->path();
}

InputError expandsTooFar(const std::string& name)
{
    return {"expands-too-far",
            fmt::format("{} expands to more than the limit of {} GiB, or to hundreds of times its own size", name,
                        maxUnpackedBytes >> 30),
            "unpack it, or save its table as CSV"};
}

} // namespace icd
