#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "tests/support/files.h"

#include <QScopeGuard>
#include <QTest>

#include <atomic>
#include <thread>

using namespace headroom;

class BaseTest : public QObject {
    Q_OBJECT

private slots:
    void init() { setThreadCount(4); }

    void nestedLoopsVisitEachPairOnce()
    {
        std::vector<std::atomic<int>> visits(50 * 40);
        parallelFor(
            50, [&](std::size_t outer) { parallelFor(40, [&](std::size_t inner) { ++visits[outer * 40 + inner]; }); });
        QVERIFY(std::ranges::all_of(visits, [](const auto& count) { return count == 1; }));
    }

    void theLowestFailureIsPassedOn()
    {
        std::atomic<bool> laterFailed = false;
        const auto work = [&](std::size_t index) {
            while (index == 0 && !laterFailed)
                std::this_thread::yield();
            laterFailed = true;
            throw Error(QString::number(index));
        };
        QCOMPARE(test::errorOf([&] { parallelFor(100, work); }), "0");
    }

    void cancelStopsALoop()
    {
        std::stop_source stop;
        std::atomic<int> calls = 0;
        const auto work = [&](std::size_t) {
            stop.request_stop();
            ++calls;
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, parallelFor(1000, work, Progress(stop.get_token(), {})));
        QVERIFY(calls <= threadCount());
    }

    // Some compilers for Windows free a thread's variables before they destroy them.
    void aThreadsVariablesLastUntilTheyAreDestroyed()
    {
        static thread_local int mark = 0;
        int found = 0;
        std::jthread([&] {
            thread_local const auto atExit = qScopeGuard([&] { found = mark; });
            mark = 7;
        }).join();
        QCOMPARE(found, 7);
    }

    void partsOfProgressNest()
    {
        double done = 0;
        QString step;
        const Progress whole({},
                             [&](double share, const QString& text) { std::tie(done, step) = std::pair(share, text); });
        whole.part(0.5, 1, "second half").part(0, 0.5).report(0.5);
        QCOMPARE(done, 0.625);
        QCOMPARE(step, "second half");
    }

    void randomDrawsHaveTheirMoments()
    {
        constexpr int draws = 100'000;
        Random random(7);
        double uniform = 0;
        double exponential = 0;
        double squares = 0;
        for (int i = 0; i < draws; ++i) {
            uniform += random.uniform() / draws;
            exponential += random.exponential(3) / draws;
            squares += std::pow(random.normal(), 2) / draws;
        }
        QVERIFY(std::abs(uniform - 0.5) < 0.01 && std::abs(exponential - 3) < 0.05 && std::abs(squares - 1) < 0.02);
        QVERIFY(Random(7, 1).next() != Random(7, 2).next());
    }

    void aFailedWriteNamesTheFile()
    {
        const test::Scratch scratch;
        QVERIFY(test::errorOf([&] { writeFile(scratch.path("missing/out.csv"), "x"); }).contains("missing/out.csv"));
    }

    void aMessageOutlastsANullCharacter()
    {
        QVERIFY(Error(QString("a") + QChar::Null + " is unknown").message().text().endsWith("unknown"));
    }

    void namesStayApart() { QCOMPARE(unusedName("db", {"db", "db 2"}), "db 3"); }
};

QTEST_GUILESS_MAIN(BaseTest)
#include "base_test.moc"
