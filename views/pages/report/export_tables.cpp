#include "views/pages/report/export_tables.h"

#include "core/report/writers.h"

#include <QFileDialog>

namespace headroom {

void exportTables(Workspace& workspace, std::shared_ptr<const Report> report, const QString& key, QWidget* parent)
{
    const QString folder = QFileDialog::getExistingDirectory(parent, tr("Folder for the Tables"));
    if (folder.isEmpty())
        return;
    workspace.start({.channel = "export " + key + ' ' + folder,
                     .label = tr("Writing tables"),
                     .work = [=, report = std::move(report)](const Progress& /*progress*/) {
                         writeCsvFiles(*report, folder, key + '-');
                         return Task::Finish();
                     }});
}

} // namespace headroom
