// The Traces page on large generated traces: the time from an action to its drawn answer.

#include "core/base/random.h"
#include "tests/bench/measure.h"
#include "tests/window/driver.h"
#include "views/charts/chart_view.h"

#include <QApplication>
#include <QLineEdit>
#include <QTest>
#include <QTreeView>

using namespace headroom;
using namespace headroom::bench;
using namespace headroom::test;

namespace {

constexpr int tenMillion = 10'000'000;

Trace requestTrace(int workloads)
{
    Trace trace;
    Random random(1);
    for (int workload = 0; workload < workloads; ++workload) {
        Requests requests;
        Nanos time = 0;
        for (int request = 0; request < tenMillion / workloads; ++request)
            requests.add(time += toNanos(1e-3 * random.logNormal(2)), std::int64_t{4096} << random.below(6), Op::Read);
        trace.streams.push_back(makeStream(QString("volume-%1").arg(workload), std::move(requests)));
    }
    return trace;
}

Trace seriesTrace()
{
    Trace trace{.info = {.kind = TraceKind::Series}, .series = {{.name = "cpu"}}};
    Random random(2);
    for (int sample = 0; sample < tenMillion; ++sample) {
        trace.series[0].time.push_back(sample * nanosPerSecond);
        trace.series[0].value.push_back((2 + std::sin(sample * 1e-5)) * random.logNormal(0.2));
    }
    return trace;
}

void timePage(const QString& what, Trace trace)
{
    seal(trace);
    const auto data = std::make_shared<const Trace>(std::move(trace));
    Driver driver;
    driver.document().edit("Import", [&](Project& project) {
        addTrace(project, {.name = "big", .info = data->info, .data = TraceHandle(data)});
    });
    const auto time = [&](const QString& action, int runs, auto&& act) {
        const auto actAndWait = [&] {
            act();
            // Not settle(), whose pauses would be most of the time.
            while (!driver.document().jobs().isIdle())
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            QCoreApplication::processEvents();
            QCoreApplication::processEvents();
        };
        print(what + ": " + action, measure(actAndWait, runs));
    };

    time("open the page", 1, [&] { driver.window().showPage("traces"); });
    auto& timeline = driver.find<ChartView>("traceTimeline");
    time("zoom in", 1, [&] { QTest::keyClick(&timeline, Qt::Key_Plus); });
    int left = 100;
    time("mark half of it", 3, [&] {
        QTest::mousePress(&timeline, Qt::LeftButton, {}, {left += 7, 100});
        QTest::mouseRelease(&timeline, Qt::LeftButton, {}, {left + timeline.width() / 2, 100});
    });
    if (data->info.members.size() > 1) {
        time("pick the next workload", 3, [&] { QTest::keyClick(&driver.find<QTreeView>("traceTree"), Qt::Key_Down); });
        int digit = 0;
        time("filter", 3, [&] { driver.find<QLineEdit>("traceFilter").setText(QString::number(++digit)); });
    }
    time("quality summary", 1, [&] { driver.clickTab("Quality"); });
}

} // namespace

int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    timePage("A workload of 10 million requests", requestTrace(1));
    timePage("10,000 workloads", requestTrace(10'000));
    timePage("A series of 10 million samples", seriesTrace());
}
