#include "core/distill/speed.h"
#include "core/simd/path.h"
#include "tests/model/tensor_checks.h"
#include "tests/support/testing.h"

namespace icd::test {
namespace {

template <typename Compute>
auto onPath(fused::Path path, const Compute& compute)
{
    const fused::PathChoice choice(path);
    return compute();
}

/// The largest difference of any fused path from the plain one, relative to the plain result's largest entry.
float worstDeparture(const std::function<Matrix()>& compute)
{
    const Matrix plain = onPath(fused::Path::Plain, compute);
    Eigen::VectorXf departures(fused::availablePaths().size() - 1);
    for (Eigen::Index index = 0; index < departures.size(); ++index)
        departures[index] = largestDifference(onPath(fused::availablePaths()[index + 1], compute), plain);
    return departures.maxCoeff<Eigen::PropagateNaN>() / plain.cwiseAbs().maxCoeff();
}

} // namespace

class FastPathTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { m_threads = computeThreads(); }
    void cleanup() const { prepareComputeThread(m_threads); }

    void theFastestPathIsTheDefaultAndIsAnotherComputation()
    {

        for (const Model& model : {mini().model, kernel().model}) {
            const auto answers = [&] {
                return model.prepare(gaussianRows(30, 4, 3, 1))
                    .answers(gaussianRows(50, 4, 3, 2).features)
                    .probabilities();
            };
            // Each path rounds in its own way, so equal bits show which one ran.
            QVERIFY(onPath(fused::availablePaths().back(), answers) == answers());
            QVERIFY(onPath(fused::Path::Plain, answers) != answers());
        }
    }

    void everyPathAgreesWithThePlainOne_data() { addRowPerArchitecture(); }
    void everyPathAgreesWithThePlainOne()
    {
        const Model model = architectureOfRow();
        // On and beside the edges of vectors, blocks of keys and tiles, with threads that do not divide the work
        // evenly.
        int threads = 0;
        for (const SpeedCase& size : {SpeedCase{2, 1, 1, 2}, {16, 128, 2, 2}, {49, 65, 14, 3}, {131, 207, 19, 7}}) {
            prepareComputeThread(1 + threads++ % 3);
            const Context context = gaussianRows(size.points, size.features, size.classes, 1);
            const Context queries = gaussianRows(size.queries, size.features, size.classes, 2);
            QCOMPARE_LT(
                worstDeparture([&] { return model.prepare(context).answers(queries.features).probabilities(); }),
                2e-5F);
            if (size.points > 2) // Two points standardise to the same place wherever they are.
                QCOMPARE_LT(worstDeparture([&] { return model.gradient(context, queries); }), 1e-3F);
        }
    }

    void bothFormsAgreeWhereWeightsAreTooManyToKeep()
    {
        const Context context = gaussianRows(2100, 3, 2, 1);
        const auto gradient = [&] { return kernel().model.gradient(context, gaussianRows(70, 3, 2, 2)); };
        const Matrix plain = onPath(fused::Path::Plain, gradient);
        QCOMPARE_LT(largestDifference(gradient(), plain), 1e-3F * plain.cwiseAbs().maxCoeff());
    }

    void theGradientsOfWeightsAgreeToo()
    {
        prepareComputeThread(3);

        const auto compute = [&] { return weightGradients(sourcePath("resources/kernel.ckpt")); };
        const std::vector<Matrix> plain = onPath(fused::Path::Plain, compute);
        for (const fused::Path path : std::span(fused::availablePaths()).subspan(1)) {
            const std::vector<Matrix> fast = onPath(path, compute);
            for (std::size_t index = 0; index < plain.size(); ++index)
                QCOMPARE_LE(largestDifference(fast[index], plain[index]),
                            2e-3F * plain[index].cwiseAbs().maxCoeff() + 1e-6F);
        }
    }

    void aNanInTheContextIsNeverHidden()
    {
        Context context = gaussianRows(20, 3, 2, 1);
        context.features(4, 1) = std::numeric_limits<float>::infinity();
        for (const fused::Path path : fused::availablePaths()) {
            const fused::PathChoice choice(path);
            QVERIFY(kernel().model.gradient(context, gaussianRows(10, 3, 2, 2)).hasNaN());
        }
    }

private:
    int m_threads = 0;
};

const bool isFastPathTestRegistered = registerTest<FastPathTest>();

} // namespace icd::test

#include "fast_path_test.moc"
