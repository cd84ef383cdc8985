#pragma once

#include "core/report/report.h"

#include <QWidget>

class QGridLayout;

namespace headroom {

class ChartView;

// Charts on cards, in pairs.
class ChartGrid : public QWidget {
    Q_OBJECT

public:
    explicit ChartGrid(const std::vector<Chart>& charts = {});

    void setCharts(const std::vector<Chart>& charts);

private:
    QGridLayout* m_grid;
    std::vector<ChartView*> m_views;
};

// A gallery's charts under its picker or slider.
class GalleryView : public QWidget {
    Q_OBJECT

public:
    // It must have an item.
    explicit GalleryView(std::shared_ptr<const Gallery> gallery);

    // Does nothing for a name that is not an item's.
    void showItem(const QString& name);

signals:
    void itemShown(const QString& name);

private:
    std::shared_ptr<const Gallery> m_gallery;
    std::function<void(int)> m_select;
};

} // namespace headroom
