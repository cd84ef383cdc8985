#pragma once

#include "views/editors/workspace.h"
#include "views/pages/traces/import_batch.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QListWidget;

namespace headroom {

class PreviewTable;
class RecipeForm;
struct ImportPreview;

// The files of an import, each with a live preview by its batch's recipe.
class ImportSetup : public QWidget {
    Q_OBJECT

public:
    explicit ImportSetup(Workspace& workspace);

    const std::vector<ImportBatch>& batches() const { return m_batches; }
    void setBatches(std::vector<ImportBatch> batches);

signals:
    void previewed(const ImportPreview& preview);

private:
    QWidget* makeSettings();
    ImportBatch& batch();
    void showFile();
    void leaveOutFile();
    void preview();
    void present(const ImportPreview& preview);

    Workspace& m_workspace;
    std::vector<ImportBatch> m_batches;
    QWidget* m_filePanel;
    QListWidget* m_files;
    QLineEdit* m_name;
    RecipeForm* m_recipe;
    QLabel* m_heading;
    QLabel* m_reading;
    PreviewTable* m_table;
};

} // namespace headroom
