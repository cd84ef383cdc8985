#include "app/window/scenario_menu.h"

#include "views/charts/save_as.h"

#include <QComboBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QRegularExpression>

namespace headroom {

ScenarioMenu::ScenarioMenu(Workspace& workspace, QWidget* window)
    : QMenu(tr("&Scenario"), window), m_workspace(workspace)
{
    addAction(tr("&Clone…"), tr("Ctrl+D"), this, &ScenarioMenu::clone);
    addAction(tr("Re&name…"), this, &ScenarioMenu::rename);
    addAction(tr("D&escribe…"), this, &ScenarioMenu::editDescription);
    QAction* removal = addAction(tr("&Delete"), this, &ScenarioMenu::remove);
    addSeparator();
    addAction(tr("&Import from JSON…"), this, [this] {
        importFiles(QFileDialog::getOpenFileNames(parentWidget(), tr("Import Scenarios"), {}, tr("Scenario (*.json)")));
    });
    addAction(tr("E&xport as JSON…"), this, &ScenarioMenu::exportFile);
    connect(this, &QMenu::aboutToShow, removal,
            [=, this] { removal->setEnabled(m_workspace.project().scenarios.size() > 1); });
}

void ScenarioMenu::askText(const QString& title, const QString& label, const QString& text, bool manyLines,
                           const std::function<void(const QString&)>& use)
{
    auto* dialog = new QInputDialog(parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(label);
    dialog->setOption(QInputDialog::UsePlainTextEditForTextInput, manyLines);
    dialog->setTextValue(text);
    dialog->resize(420, dialog->sizeHint().height());
    connect(dialog, &QInputDialog::textValueSelected, this, [=](const QString& typed) { use(typed.trimmed()); });
    dialog->open();
}

QString ScenarioMenu::freeName(const QString& name, int forId) const
{
    QStringList taken;
    for (const StoredScenario& scenario : m_workspace.project().scenarios)
        if (scenario.id != forId)
            taken << scenario.name();
    return unusedName(name.isEmpty() ? m_workspace.scenario().name() : name, taken);
}

void ScenarioMenu::clone()
{
    constexpr int noScenario = -1;
    askText(tr("Clone Scenario"), tr("Name of the copy:"), freeName({}, noScenario), false,
            [this](const QString& name) {
                QJsonObject json = m_workspace.scenario().json;
                json["name"] = freeName(name, noScenario);
                m_workspace.addAndShow(tr("Clone Scenario"), json);
            });
}

void ScenarioMenu::rename()
{
    askText(tr("Rename Scenario"), tr("Name:"), m_workspace.scenario().name(), false, [this](const QString& name) {
        m_workspace.editScenario(tr("Rename Scenario"),
                                 [&](QJsonObject& json) { json["name"] = freeName(name, m_workspace.scenario().id); });
    });
}

void ScenarioMenu::editDescription()
{
    askText(tr("Describe Scenario"), tr("What it assumes, and where its data is from:"),
            m_workspace.scenario().json["description"].toString(), true, [this](const QString& text) {
                m_workspace.editScenario(tr("Describe Scenario"),
                                         [&](QJsonObject& json) { json["description"] = text; });
            });
}

void ScenarioMenu::remove()
{
    m_workspace.edit(tr("Delete Scenario"), [id = m_workspace.scenario().id](Project& project) {
        std::erase_if(project.scenarios, [&](const StoredScenario& scenario) { return scenario.id == id; });
    });
}

void ScenarioMenu::importFiles(const QStringList& paths)
{
    if (paths.isEmpty())
        return;
    m_workspace.start({.channel = "scenarios " + paths.join('\n'),
                       .label = tr("Importing scenarios"),
                       .owner = this,
                       .work = [this, paths](const Progress& progress) -> Task::Finish {
                           return [this, imported = importScenarioFiles(paths, progress)] {
                               m_workspace.edit(tr("Import Scenarios"),
                                                [&](Project& project) { mergeProject(project, imported); });
                               m_workspace.showScenario(m_workspace.project().scenarios.back().id);
                           };
                       }});
}

void ScenarioMenu::exportFile()
{
    static const QRegularExpression notInFileNames(R"([\\/:*?"<>|\p{Cc}])");
    const QString name = m_workspace.scenario().name().replace(notInFileNames, "-");
    const QString path = askSavePath(parentWidget(), name + ".json", tr("Scenario (*.json)"));
    if (!path.isEmpty())
        m_workspace.attempt([&] { exportScenario(m_workspace.project(), m_workspace.scenario().json, path); });
}

QComboBox* makeScenarioPicker(Workspace& workspace)
{
    auto* picker = new QComboBox;
    picker->setObjectName("scenario");
    picker->setAccessibleName(ScenarioMenu::tr("Scenario"));
    picker->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    picker->setMinimumContentsLength(22);
    const auto refresh = [picker, &workspace] {
        picker->clear();
        for (const StoredScenario& scenario : workspace.project().scenarios)
            picker->addItem(scenario.name(), scenario.id);
        picker->setCurrentIndex(picker->findData(workspace.scenario().id));
    };
    refresh();
    QObject::connect(&workspace, &Workspace::changed, picker, refresh);
    QObject::connect(picker, &QComboBox::activated, &workspace,
                     [picker, &workspace] { workspace.showScenario(picker->currentData().toInt()); });
    return picker;
}

} // namespace headroom
