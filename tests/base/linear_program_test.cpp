#include "core/base/linear_program.h"
#include "core/base/parallel.h"
#include "core/base/random.h"

#include <QTest>

using namespace headroom;
using enum LinearProgram::Relation;
using enum LinearProgram::Status;

namespace {

bool near(double got, double wanted)
{
    return std::abs(got - wanted) <= 1e-7 * (1 + std::abs(wanted));
}

// A knapsack of divisible items, less the value that the greedy rule proves best.
double knapsackError(std::uint64_t seed)
{
    Random random(seed);
    std::vector<std::pair<double, double>> items(30); // value for each unit of weight, and weight
    double room = random.uniform(1, 20);
    LinearProgram program;
    program.addRow(AtMost, room);
    for (auto& [density, weight] : items) {
        density = random.logNormal(1);
        weight = random.uniform(0.1, 2);
        program.addColumn(-density * weight, {{0, weight}}, 1);
    }
    std::ranges::sort(items, std::greater());
    double value = 0;
    for (const auto& [density, weight] : items) {
        value += density * std::min(weight, room);
        room -= std::min(weight, room);
    }
    return program.minimize().cost + value;
}

} // namespace

class LinearProgramTest : public QObject {
    Q_OBJECT

private slots:
    void givesValuesAndDualsAgainAfterChanges()
    {
        LinearProgram program;
        const std::size_t cover = program.addRow(AtLeast, 4);
        const std::size_t cap = program.addRow(AtMost, 1);
        program.addColumn(1, {{cover, 1}, {cap, 1}});
        program.addColumn(3, {{cover, 1}});
        auto solution = program.minimize();
        QVERIFY(near(solution.cost, 10) && near(solution.values[0], 1) && near(solution.values[1], 3));
        QVERIFY(near(solution.duals[cover], 3) && near(solution.duals[cap], -2));

        program.addColumn(4, {{cover, 2}});
        solution = program.minimize();
        QVERIFY(near(solution.cost, 7) && near(solution.values[2], 1.5));
        QVERIFY(near(solution.duals[cover], 2) && near(solution.duals[cap], -1));
    }

    void agreesWithTheGreedyKnapsackOnAllThreads()
    {
        std::vector<double> errors(200);
        parallelFor(errors.size(), [&](std::size_t seed) { errors[seed] = knapsackError(seed); });
        QVERIFY(std::ranges::all_of(errors, [](double error) { return std::abs(error) < 1e-6; }));
    }

    void tellsInfeasibleFromUnbounded()
    {
        LinearProgram infeasible;
        infeasible.addRow(Equal, 2);
        QCOMPARE(infeasible.minimize().status, Infeasible);
        infeasible.addColumn(1, {{0, 1}}, 1);
        QCOMPARE(infeasible.minimize().status, Infeasible);

        LinearProgram unbounded;
        unbounded.addRow(AtLeast, 1);
        unbounded.addColumn(-1, {{0, 1}});
        QCOMPARE(unbounded.minimize().status, Unbounded);
    }

    void refusesNumbersThatAreNotFinite()
    {
        LinearProgram program;
        program.addRow(AtMost, 1);
        QVERIFY_THROWS_EXCEPTION(Error, program.addColumn(1, {{0, qQNaN()}}));
        QVERIFY_THROWS_EXCEPTION(Error, program.addColumn(1, {{0, 1}}, qQNaN()));
        QVERIFY_THROWS_EXCEPTION(Error, program.addRow(AtMost, qInf()));
    }

    void cancels()
    {
        LinearProgram program;
        program.addRow(AtLeast, 1);
        program.addColumn(1, {{0, 1}});
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, program.minimize(Progress(stop.get_token(), {})));
    }
};

QTEST_GUILESS_MAIN(LinearProgramTest)
#include "linear_program_test.moc"
