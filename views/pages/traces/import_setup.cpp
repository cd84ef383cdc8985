#include "views/pages/traces/import_setup.h"

#include "views/editors/widgets.h"
#include "views/pages/traces/preview_table.h"
#include "views/pages/traces/recipe_form.h"

#include <QListWidget>

namespace headroom {
namespace {

enum FileRole { PathRole = Qt::UserRole, BatchRole };

} // namespace

ImportSetup::ImportSetup(Workspace& workspace)
    : m_workspace(workspace),
      m_filePanel(new QWidget),
      m_files(new QListWidget),
      m_name(new QLineEdit),
      m_recipe(new RecipeForm),
      m_heading(plainLabel({}, TextStyle::Heading)),
      m_reading(plainLabel({}, TextStyle::Muted)),
      m_table(new PreviewTable)
{
    m_files->setAccessibleName(tr("Files"));
    m_files->setUniformItemSizes(true);
    m_files->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_files->setTextElideMode(Qt::ElideMiddle);
    m_filePanel->setFixedWidth(11 * fontMetrics().height());
    auto* files = new QVBoxLayout(m_filePanel);
    files->setContentsMargins({});
    files->addWidget(plainLabel(tr("Files"), TextStyle::Heading));
    files->addWidget(m_files);
    files->addWidget(makeButton(tr("Leave Out"), [this] { leaveOutFile(); }));
    m_filePanel->hide();

    auto* shown = new QVBoxLayout;
    shown->setSpacing(6);
    shown->addWidget(m_heading);
    shown->addWidget(m_table, 1);
    shown->addWidget(m_reading);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(pageMargin);
    row->addWidget(m_filePanel);
    row->addLayout(shown, 1);
    row->addWidget(makeSettings());
    setEnabled(false);

    connect(m_files, &QListWidget::currentRowChanged, this, &ImportSetup::showFile);
    connect(m_name, &QLineEdit::textEdited, this, [this](const QString& name) { batch().name = name.trimmed(); });
    connect(m_recipe, &RecipeForm::edited, this, [this](const ReadOptions& recipe) {
        batch().recipe = recipe;
        preview();
    });
    connect(m_table, &PreviewTable::mapEdited, this, [this](const QMap<QString, QString>& map) {
        batch().recipe.map = map;
        showFile();
    });
}

QWidget* ImportSetup::makeSettings()
{
    m_name->setAccessibleName(tr("Trace name"));
    auto* settings = new QWidget;
    settings->setFixedWidth(17 * fontMetrics().height());
    auto* column = new QVBoxLayout(settings);
    column->setContentsMargins({});
    column->addWidget(plainLabel(tr("Trace name"), TextStyle::Heading));
    column->addWidget(m_name);
    column->addSpacing(6);
    column->addWidget(plainLabel(tr("Recipe"), TextStyle::Heading));
    column->addWidget(m_recipe);
    column->addWidget(makeButton(tr("Reset Recipe"),
                                 [this] {
                                     batch().recipe = {.exclude = batch().recipe.exclude};
                                     showFile();
                                 }),
                      0, Qt::AlignLeft);
    column->addStretch(1);
    return settings;
}

void ImportSetup::setBatches(std::vector<ImportBatch> batches)
{
    m_batches = std::move(batches);
    std::erase_if(m_batches, [](const ImportBatch& each) { return each.paths.isEmpty(); });
    const int row = std::max(m_files->currentRow(), 0);
    const QSignalBlocker whileFilling(m_files);
    m_files->clear();
    for (int index = 0; index < std::ssize(m_batches); ++index) {
        for (const QString& path : std::as_const(m_batches[index].paths)) {
            auto* item = new QListWidgetItem(QFileInfo(QDir::cleanPath(path)).fileName(), m_files);
            item->setData(PathRole, path);
            item->setData(BatchRole, index);
            item->setToolTip(plainTooltip(path));
        }
    }
    m_files->setCurrentRow(std::min(row, m_files->count() - 1));
    m_filePanel->setVisible(m_files->count() > 1);
    setEnabled(m_files->count() > 0);
    showFile();
}

ImportBatch& ImportSetup::batch()
{
    return m_batches.at(m_files->currentItem()->data(BatchRole).toInt());
}

void ImportSetup::showFile()
{
    if (!m_files->currentItem())
        return;
    m_name->setText(batch().name);
    m_recipe->setRecipe(batch().recipe);
    preview();
}

void ImportSetup::leaveOutFile()
{
    batch().paths.removeOne(m_files->currentItem()->data(PathRole).toString());
    setBatches(m_batches);
}

void ImportSetup::preview()
{
    const auto work = [this, path = m_files->currentItem()->data(PathRole).toString(),
                       recipe = batch().recipe](const Progress&) -> Task::Finish {
        return [this, preview = previewImport(path, recipe)] { present(preview); };
    };
    m_workspace.start({.channel = "importPreview", .owner = this, .work = work});
}

void ImportSetup::present(const ImportPreview& preview)
{
    const QString file = preview.file.isEmpty() ? m_files->currentItem()->text() : QFileInfo(preview.file).fileName();
    m_heading->setText(tr("The start of %1").arg(file));
    m_table->showPreview(preview, batch().recipe.map);
    m_recipe->showRecognized(preview);

    QStringList lines;
    if (!preview.firstTime.isEmpty())
        lines << tr("The first time is read as %1.").arg(preview.firstTime);
    if (const qsizetype files = batch().paths.size(); files > 1)
        lines << tr("%L1 files of this layout make up one trace, and share its recipe.").arg(files);
    if (m_batches.size() > 1)
        lines << tr("The files make %1 traces in all.").arg(m_batches.size());
    m_reading->setText((lines + preview.notices.mid(0, 4)).join(' '));
    emit previewed(preview);
}

} // namespace headroom
