#include "tests/window/trace_steps.h"

#include <QApplication>
#include <QDropEvent>
#include <QMimeData>

namespace headroom::test {

QByteArray requestsOf(const QByteArrayList& workloads)
{
    QByteArray csv = "time_s,workload,op,size\n";
    for (int second = 0; second < 100; ++second) {
        for (const QByteArray& workload : workloads)
            csv += QByteArray::number(second) + ',' + workload + ",read,1000\n";
        if (second == 80)
            csv += "80.5,db,write,1000000\n";
    }
    return csv;
}

void dropFiles(Driver& driver, const QStringList& paths)
{
    QList<QUrl> urls;
    for (const QString& path : paths)
        urls << QUrl::fromLocalFile(path);
    QMimeData files;
    files.setUrls(urls);
    QWidget* modal = QApplication::activeModalWidget();
    QWidget* target = modal ? modal : &driver.window();
    QDragEnterEvent enter({20, 20}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QApplication::sendEvent(target, &enter);
    QDropEvent drop({20, 20}, Qt::CopyAction, &files, Qt::LeftButton, {});
    if (enter.isAccepted())
        QApplication::sendEvent(target, &drop);
    driver.settle();
}

void importFiles(Driver& driver, const QStringList& paths)
{
    dropFiles(driver, paths);
    driver.click("Import");
    driver.click("Done");
    driver.goTo("Traces");
}

QString importRequests(Driver& driver)
{
    QString path = driver.scratch().write("io.csv", requestsOf({"db", "web"}));
    importFiles(driver, {path});
    return path;
}

QJsonArray workloadsOf(Driver& driver)
{
    return driver.document().scenario().json["workloads"].toArray();
}

const std::vector<StoredTrace>& tracesOf(Driver& driver)
{
    return driver.document().project().traces;
}

} // namespace headroom::test
