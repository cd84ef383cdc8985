#include "core/base/random.h"
#include "views/charts/chart_view.h"
#include "views/charts/shapes.h"
#include "views/charts/ticks.h"

#include <QSignalSpy>
#include <QTest>
#include <QToolTip>

using namespace headroom;

namespace {

void drag(ChartView& view, int fromX, int toX)
{
    QTest::mousePress(&view, Qt::LeftButton, {}, {fromX, 150});
    QTest::mouseRelease(&view, Qt::LeftButton, {}, {toX, 150});
}

bool showRamp(ChartView& view)
{
    view.setChart({.title = "Ramp", .layers = {{.name = "<b>name</b>", .x = {0, 50, 100}, .y = {0, 7, 10}}}});
    view.resize(600, 300);
    view.show();
    return QTest::qWaitForWindowActive(&view);
}

} // namespace

class ChartTest : public QObject {
    Q_OBJECT

private slots:
    void ticksAreRoundInTheirUnit()
    {
        QCOMPARE(ticksFor({.unit = Quantity::Bytes}, 0, 3.2 * 0x1p20, 4).labels,
                 QStringList({"0 MiB", "1 MiB", "2 MiB", "3 MiB"}));
        QCOMPARE(ticksFor({.unit = Quantity::Count}, 0, 2.2, 10).labels, QStringList({"0", "1", "2"}));
        QCOMPARE(ticksFor({.unit = Quantity::Bytes, .logarithmic = true}, 9e4, 2e7, 5).labels,
                 QStringList({"100 KiB", "1 MiB", "10 MiB"}));
        QCOMPARE(ticksFor({.unit = Quantity::DateTime}, 80000, 130000, 3).labels,
                 QStringList({"2 Jan", "06:00", "12:00"}));
    }

    void ticksAreDistinctAndInRange()
    {
        Random random(3);
        for (int trial = 0; trial < 2000; ++trial) {
            const Axis axis{.unit = static_cast<Quantity>(1 + random.below(10)), .logarithmic = random.chance(0.5)};
            const double low = std::pow(10, random.uniform(-4, 9));
            const double high = low * (1 + std::pow(10, random.uniform(-3, 4)));
            const Ticks ticks = ticksFor(axis, low, high, 8);
            QVERIFY(ticks.at.size() <= 10 && std::ranges::is_sorted(ticks.at));
            QVERIFY(ticks.at.isEmpty() || (ticks.at.front() >= low * 0.999999 && ticks.at.back() <= high * 1.000001));
            QVERIFY2(QStringList(ticks.labels).removeDuplicates() == 0, qPrintable(ticks.labels.join('|')));
        }
    }

    void aNarrowAxisStillGivesAScale()
    {
        QCOMPARE(ticksFor({.unit = Quantity::Share}, 0.1, 0.9, 3).labels, QStringList({"20%", "40%", "60%", "80%"}));
        Random random(4);
        for (int trial = 0; trial < 2000; ++trial) {
            const double low = random.uniform(1e9, 2e9);
            const Ticks ticks =
                ticksFor({.unit = Quantity::DateTime}, low, low + std::pow(10, random.uniform(0, 8.5)), 3);
            QVERIFY2(ticks.at.size() >= 2 && ticks.at.size() <= 5, qPrintable(ticks.labels.join('|')));
        }
    }

    void stackedBarsAddUpFromZero()
    {
        const Layer part{.kind = Layer::Kind::StackedBars, .x = {0, 1}, .y = {2, 3}};
        const Shapes shapes = shapesOf({.layers = {part, part}}, lightTheme());
        QVERIFY(shapes.tiles.back().y == 3 && shapes.tiles.back().y2 == 6);
        QVERIFY(shapes.y.low == 0 && shapes.y.high > 6);
    }

    void draggingZoomsAndADoubleClickResets()
    {
        ChartView view;
        QVERIFY(showRamp(view));
        const QSignalSpy ranges(&view, &ChartView::xRangeChanged);
        drag(view, 400, 200);
        QVERIFY(ranges.size() == 1 && ranges[0][0].toDouble() > 20 && ranges[0][1].toDouble() < 80);
        QTest::mouseDClick(&view, Qt::LeftButton);
        QCOMPARE(ranges.back(), QVariantList({0.0, 100.0}));
        QTest::keyClick(&view, Qt::Key_Plus);
        QVERIFY(ranges.back()[0].toDouble() > 0);
    }

    void aBrushMarksAndAClickClears()
    {
        ChartView view;
        view.setBrushable(true);
        QVERIFY(showRamp(view));
        const QSignalSpy brushes(&view, &ChartView::brushed);
        const QSignalSpy clears(&view, &ChartView::brushCleared);
        drag(view, 300, 599);
        QCOMPARE(qRound(brushes.back()[1].toDouble()), 100);
        drag(view, 300, 300);
        QCOMPARE(clears.size(), 1);
    }

    void hoveringShowsValuesAndKeepsNamesText()
    {
        ChartView view;
        QVERIFY(showRamp(view));
        QTest::mouseMove(view.windowHandle(), {300, 150});
        QTRY_VERIFY(QToolTip::text().contains("&lt;b&gt;name&lt;/b&gt;: 7"));
    }
};

QTEST_MAIN(ChartTest)
#include "chart_test.moc"
