#pragma once

#include "core/store/project.h"

#include <QWidget>

class QLineEdit;
class QStandardItemModel;
class QTreeView;

namespace headroom {

// A project's traces with their members below them, and a filter.
class TraceList : public QWidget {
    Q_OBJECT

public:
    struct Pick {
        QString trace;
        QString member; // empty for the trace as a whole

        bool operator==(const Pick&) const = default;
    };

    explicit TraceList(QWidget* parent = nullptr);

    // Keeps the selection where it can, but moves to a trace that is new.
    void setTraces(const std::vector<StoredTrace>& traces);
    // In the order of picking. They stay while the filter hides them.
    const std::vector<Pick>& picks() const { return m_picks; }

signals:
    void picked();

private:
    struct Entry {
        QString name;
        QString contents;
        QStringList members;

        bool operator==(const Entry&) const = default;
    };

    void fill();
    void readPicks();

    QLineEdit* m_filter;
    QTreeView* m_tree;
    QStandardItemModel* m_model;
    std::vector<Entry> m_entries;
    std::vector<Pick> m_picks;
    bool m_rearranging = false;
};

} // namespace headroom
