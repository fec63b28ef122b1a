#include "core/tensors/recorder.h"

#include "core/platform/nvidia.h"
#include "core/tensors/tensors.h"

#include <atomic>
#include <c10/core/CachingDeviceAllocator.h>
#include <c10/core/StreamGuard.h>
#include <mutex>

namespace icd {
namespace {

/// The members of at::cuda::CUDAGraph. Its header needs a CUDA toolkit, which users lack, and its library is only
/// loaded at run time. A mangled name spells out the arguments, so a release that changes them is seen to have no such
/// member.
struct GraphMembers {
    using Plain = void (*)(void* graph);
    using Pool = std::pair<unsigned long long, unsigned long long>;

    template <typename Member>
    static Member named(const std::string& name)
    {
        return reinterpret_cast<Member>(torchCudaFunction(("_ZN2at4cuda9CUDAGraph" + name).c_str()));
    }

    void (*construct)(void* graph, bool keepsGraph) = named<decltype(construct)>("C1Eb");
    void (*begin)(void* graph, Pool pool,
                  int mode) = named<decltype(begin)>("13capture_beginESt4pairIyyE21cudaStreamCaptureMode");
    Plain end = named<Plain>("11capture_endEv");
    Plain replay = named<Plain>("6replayEv");
    Plain destroy = named<Plain>("D1Ev");

    bool areThere() const
    {
        return construct != nullptr && begin != nullptr && end != nullptr && replay != nullptr && destroy != nullptr;
    }
};

class CudaGraph final : public Recorder {
public:
    static std::unique_ptr<Recorder> make(Device device)
    {
        return members().areThere() && !hasBroken() ? std::make_unique<CudaGraph>(floatsOn(device).device()) : nullptr;
    }

    explicit CudaGraph(at::Device device) : m_device(device) { members().construct(m_graph.get(), false); }
    CudaGraph(const CudaGraph&) = delete;
    CudaGraph& operator=(const CudaGraph&) = delete;
    ~CudaGraph() override
    {
        if (m_graph)
            members().destroy(m_graph.get());
    }

    void record(const std::function<void()>& rehearsal, const std::function<void()>& work) override
    {
        constexpr int ignoreOtherThreads = 1; // cudaStreamCaptureModeThreadLocal
        // The usual stream cannot record. One other serves all recordings, since cuBLAS keeps memory for each.
        static std::mutex mutex;
        static std::map<int, c10::Stream> streams;
        const std::scoped_lock lock(mutex);
        const c10::impl::VirtualGuardImpl cuda(at::kCUDA);
        const c10::Stream aside = streams.try_emplace(m_device.index(), cuda.getNewStream(m_device)).first->second;
        cuda.getStream(m_device).synchronize();
        c10::getDeviceAllocator(at::kCUDA)->emptyCache(); // The memory of earlier recordings serves nothing else.
        const c10::StreamGuard onAside(aside);
        std::exception_ptr failure = failureOf(rehearsal);
        aside.synchronize();
        if (!failure) {
            members().begin(m_graph.get(), {}, ignoreOtherThreads);
            failure = failureOf(work);
            end();
        }
        if (failure)
            std::rethrow_exception(failure);
    }

    void replay() override { members().replay(m_graph.get()); }

private:
    struct alignas(64) Storage {
        std::array<std::byte, 8192> bytes; ///< A CUDAGraph takes a few hundred.
    };

    static const GraphMembers& members()
    {
        static const GraphMembers found;
        return found;
    }

    static std::atomic<bool>& hasBroken()
    {
        static std::atomic<bool> flag = false;
        return flag;
    }

    static std::exception_ptr failureOf(const std::function<void()>& work)
    {
        try {
            work();
            return nullptr;
        } catch (...) {
            return std::current_exception();
        }
    }

    void end()
    {
        try {
            members().end(m_graph.get());
        } catch (const c10::Error&) {
            // CUDA refused the recording. Torch's allocator still points at the graph, which must then never be freed.
            [[maybe_unused]] static const Storage* const abandoned = m_graph.release();
            hasBroken() = true;
            throw;
        }
    }

    at::Device m_device;
    std::unique_ptr<Storage> m_graph = std::make_unique<Storage>();
};

} // namespace

RecorderMakers& recorderMakers()
{
    static RecorderMakers makers{{Device::cuda(0).type, CudaGraph::make}};
    return makers;
}

} // namespace icd
