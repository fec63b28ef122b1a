#include "core/base/hash.h"

#include <array>
#include <fmt/ranges.h>
#include <fstream>
#include <memory>
#include <openssl/evp.h>
#include <sstream>

namespace icd {
namespace {

std::string sha256Of(std::istream&& source)
{
    const std::shared_ptr<EVP_MD_CTX> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    EVP_DigestInit(hash.get(), EVP_sha256());
    for (std::array<char, 8192> piece{}; source.read(piece.data(), piece.size()).gcount() > 0;)
        EVP_DigestUpdate(hash.get(), piece.data(), source.gcount());
    std::array<unsigned char, 32> digest{};
    EVP_DigestFinal(hash.get(), digest.data(), nullptr);
    return source.eof() ? fmt::format("{:02x}", fmt::join(digest, "")) : "";
}

} // namespace

std::string sha256(std::string_view bytes)
{
    return sha256Of(std::istringstream(std::string(bytes)));
}

std::string sha256OfFile(const std::string& path)
{
    return sha256Of(std::ifstream(path, std::ios::binary));
}

} // namespace icd
