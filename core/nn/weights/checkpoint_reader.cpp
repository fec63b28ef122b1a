#include "core/base/error.h"
#include "core/nn/weights/checkpoint.h"
#include "core/nn/weights/pickle.h"

#include <caffe2/serialize/inline_container.h>

namespace icd {
namespace {

using PickleKind = PickleValue::Kind;

constexpr std::int64_t maxFileBytes = std::int64_t{1} << 30;
constexpr std::size_t maxNameLength = 200;

class CheckpointReader {
public:
    // PyTorch does not compress, so an honest file grows only by copies and by widening its numbers.
    CheckpointReader(std::istream& file, std::int64_t fileBytes) : m_archive(&file), m_bytesAllowed(6 * fileBytes) {}

    Checkpoint read()
    {
        if (m_archive.hasRecord("byteorder") && record("byteorder") != "little")
            throw BadContents("its numbers are stored big-endian");
        const Pickle pickle(record("data.pkl"));
        const PickleValue& root = pickle.root();
        const bool isTriple = root.kind == PickleKind::Sequence && root.items.size() == 3;
        const PickleValue* state = isTriple ? &pickle.item(root, 0) : pickle.find(root, "state_dict");
        const PickleValue* config = isTriple ? &pickle.item(root, 2) : pickle.find(root, "config");
        if (state == nullptr || config == nullptr || state->kind != PickleKind::Dict ||
            config->kind != PickleKind::Dict)
            throw BadContents("it is a PyTorch file, but not a TabPFN's weights and config");

        Checkpoint checkpoint;
        for (std::size_t position = 0; position < config->items.size(); position += 2)
            addSetting(checkpoint, pickle.item(*config, position).text, pickle.item(*config, position + 1));
        if (checkpoint.setting(weightFormatKey, weightFormatVersion) > weightFormatVersion)
            throw BadContents("it was written by a newer ICD Explorer");
        for (std::size_t position = 0; position < state->items.size(); position += 2) {
            std::string_view name = pickle.item(*state, position, PickleKind::Text).text.substr(0, maxNameLength);
            if (name.starts_with("module."))
                name.remove_prefix(7);
            checkpoint.tensors[std::string(name)] = tensor(pickle, pickle.item(*state, position + 1));
        }
        return checkpoint;
    }

private:
    void addSetting(Checkpoint& checkpoint, std::string_view key, const PickleValue& value)
    {
        const std::string name(key.substr(0, maxNameLength));
        if (value.kind == PickleKind::Boolean) {
            checkpoint.config[name] = value.integer != 0;
        } else if (value.kind == PickleKind::Integer) {
            checkpoint.config[name] = value.integer;
        } else if (value.kind == PickleKind::Real) {
            checkpoint.config[name] = value.real;
        } else if (value.kind == PickleKind::Text) {
            spend(value.text.size());
            checkpoint.config[name] = std::string(value.text);
        }
    }

    /// `call` is _rebuild_tensor_v2(storage, offset, sizes, strides, ...), with everything counted in elements.
    at::Tensor tensor(const Pickle& pickle, const PickleValue& call)
    {
        if (call.kind != PickleKind::Call || pickle.item(call, 0).text != "_rebuild_tensor_v2")
            throw BadContents("its weights are not plain tensors");
        const PickleValue& arguments = pickle.item(call, 1, PickleKind::Sequence);
        const at::Tensor values = storage(pickle, pickle.item(arguments, 0, PickleKind::PersistentId));
        const std::int64_t offset = pickle.item(arguments, 1, PickleKind::Integer).integer;
        const std::vector<std::int64_t> sizes = counts(pickle, pickle.item(arguments, 2, PickleKind::Sequence));
        const std::vector<std::int64_t> strides = counts(pickle, pickle.item(arguments, 3, PickleKind::Sequence));

        // In doubles, which cannot overflow here and are exact for every size that passes.
        double elements = 1;
        auto last = static_cast<double>(offset);
        for (std::size_t axis = 0; axis < std::min(sizes.size(), strides.size()); ++axis) {
            elements *= static_cast<double>(sizes[axis]);
            last += static_cast<double>(sizes[axis] - 1) * static_cast<double>(strides[axis]);
        }
        const auto available = static_cast<double>(values.numel());
        if (elements == 0)
            return at::empty({0});
        if (sizes.size() != strides.size() || offset < 0 || last >= available || elements > available)
            throw BadContents("one of its tensors claims more numbers than the file holds");
        spend(static_cast<std::size_t>(elements) * sizeof(float));
        return at::empty(sizes).copy_(values.as_strided(sizes, strides, offset));
    }

    static std::vector<std::int64_t> counts(const Pickle& pickle, const PickleValue& tuple)
    {
        std::vector<std::int64_t> values;
        for (std::size_t axis = 0; axis < tuple.items.size(); ++axis) {
            values.push_back(pickle.item(tuple, axis, PickleKind::Integer).integer);
            if (axis >= 8 || values.back() < 0 || values.back() > maxFileBytes)
                throw BadContents("one of its tensors has an impossible shape");
        }
        return values;
    }

    /// `id` holds ("storage", class, key, device, element count). The result borrows from m_records.
    at::Tensor storage(const Pickle& pickle, const PickleValue& id)
    {
        static const std::map<std::string_view, at::ScalarType> types{
            {"FloatStorage", at::kFloat},       {"DoubleStorage", at::kDouble}, {"HalfStorage", at::kHalf},
            {"BFloat16Storage", at::kBFloat16}, {"LongStorage", at::kLong},     {"IntStorage", at::kInt}};
        const PickleValue& fields = pickle.item(id, 0, PickleKind::Sequence);
        const auto type = types.find(pickle.item(fields, 1, PickleKind::Global).text);
        if (type == types.end())
            throw BadContents("it stores numbers of an unsupported type");
        const std::string_view key = pickle.item(fields, 2, PickleKind::Text).text.substr(0, maxNameLength);
        const std::string name = "data/" + std::string(key);
        const auto elements = static_cast<std::int64_t>(record(name).size() / c10::elementSize(type->second));
        return at::from_blob(m_records[name].first.get(), {elements}, type->second);
    }

    std::string_view record(const std::string& name)
    {
        auto found = m_records.find(name);
        if (found == m_records.end()) {
            if (!m_archive.hasRecord(name))
                throw BadContents("a part of it is missing");
            spend(m_archive.getRecordSize(name));
            auto [bytes, size] = m_archive.getRecord(name);
            found = m_records.try_emplace(name, std::move(bytes), size).first;
        }
        return {static_cast<const char*>(found->second.first.get()), found->second.second};
    }

    void spend(std::size_t bytes)
    {
        if (bytes > m_bytesAllowed)
            throw BadContents("it claims to hold far more than its size allows");
        m_bytesAllowed -= bytes;
    }

    caffe2::serialize::PyTorchStreamReader m_archive;
    std::size_t m_bytesAllowed;
    std::map<std::string, std::pair<at::DataPtr, std::size_t>> m_records;
};

/// Torch's reader loads its version records before we can check their sizes, and a compressed one can claim any size.
void refuseCompressedArchive(std::istream& file, std::int64_t fileBytes)
{
    // The central directory ends the file. Each entry starts with this signature, and has its method 10 bytes in.
    constexpr std::string_view signature = "PK\x01\x02";
    std::string tail(std::min<std::int64_t>(fileBytes, 1 << 20), '\0');
    file.seekg(fileBytes - std::ssize(tail)).read(tail.data(), std::ssize(tail));
    for (std::size_t entry = tail.find(signature); entry != std::string::npos;
         entry = tail.find(signature, entry + 1)) {
        if (entry + 12 <= tail.size() && tail.compare(entry + 10, 2, std::string_view("\x08\0", 2)) == 0)
            throw BadContents("it is a compressed archive, which PyTorch does not write");
    }
}

} // namespace

Checkpoint readCheckpoint(std::istream& file)
{
    std::string magic(4, '\0');
    file.read(magic.data(), std::ssize(magic));
    if (magic != "PK\x03\x04")
        throw BadContents("it is not a PyTorch weight file");
    const std::int64_t fileBytes = file.seekg(0, std::ios::end).tellg();
    if (fileBytes > maxFileBytes)
        throw BadContents("it is larger than the limit of 1 GiB");
    refuseCompressedArchive(file, fileBytes);
    file.seekg(0);
    try {
        return CheckpointReader(file, fileBytes).read();
    } catch (const c10::Error&) {
        throw BadContents("it is cut short or damaged");
    }
}

} // namespace icd
