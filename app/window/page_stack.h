#pragma once

#include "views/editors/workspace.h"

#include <QWidget>

class QListWidget;
class QStackedWidget;

namespace headroom {

// The sidebar and the page that it selects. A page is built when it is first shown.
class PageStack : public QWidget {
    Q_OBJECT

public:
    struct Entry {
        QString key;
        QString title;
        std::function<QWidget*(Workspace&)> make;
        bool startsGroup = false;
    };

    static const std::vector<Entry>& entries();

    // `above` stands over the pages, beside the sidebar.
    PageStack(Workspace& workspace, QWidget* above);

    // `key` is that of a page or of a study.
    void showPage(const QString& key);
    // Null until one has been shown.
    QWidget* page() const;

private:
    void build(int row);

    Workspace& m_workspace;
    QListWidget* m_sidebar;
    QStackedWidget* m_stack;
    std::map<int, QWidget*> m_pages;
};

} // namespace headroom
