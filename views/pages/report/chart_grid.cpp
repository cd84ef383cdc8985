#include "views/pages/report/chart_grid.h"

#include "views/charts/chart_view.h"
#include "views/editors/widgets.h"

#include <QComboBox>
#include <QGridLayout>
#include <QListView>
#include <QSlider>

namespace headroom {

ChartGrid::ChartGrid(const std::vector<Chart>& charts) : m_grid(new QGridLayout(this))
{
    m_grid->setContentsMargins({});
    m_grid->setSpacing(cardGap);
    m_grid->setColumnStretch(0, 1);
    m_grid->setColumnStretch(1, 1);
    setCharts(charts);
}

void ChartGrid::setCharts(const std::vector<Chart>& charts)
{
    const auto isAlike = [](const Chart& chart, const ChartView* view) { return chart.wide == view->chart().wide; };
    if (!std::ranges::equal(charts, m_views, isAlike)) {
        clearLayout(*m_grid);
        m_views.clear();
        int cell = 0;
        for (std::size_t i = 0; i < charts.size(); ++i) {
            const bool hasPartner = cell % 2 == 1 || (!charts[i].wide && i + 1 < charts.size() && !charts[i + 1].wide);
            const int span = hasPartner ? 1 : 2;
            m_views.push_back(new ChartView);
            m_grid->addWidget(new Card(m_views.back()), cell / 2, cell % 2, 1, span);
            cell += span;
        }
    }
    for (std::size_t i = 0; i < charts.size(); ++i) {
        m_views[i]->setChart(charts[i]);
        m_views[i]->setMinimumHeight(m_views[i]->sizeHint().height());
    }
}

GalleryView::GalleryView(std::shared_ptr<const Gallery> gallery) : m_gallery(std::move(gallery))
{
    auto* charts = new ChartGrid(m_gallery->items.front().charts);
    const auto showIndex = [this, charts](int index) {
        charts->setCharts(m_gallery->items[index].charts);
        emit itemShown(m_gallery->items[index].name);
    };

    auto* top = new QHBoxLayout;
    QLabel* label = plainLabel(m_gallery->label, TextStyle::Heading);
    label->setWordWrap(false);
    top->addWidget(label);
    if (m_gallery->slider) {
        auto* slider = new QSlider(Qt::Horizontal);
        slider->setAccessibleName(m_gallery->label);
        slider->setMaximum(static_cast<int>(m_gallery->items.size()) - 1);
        QLabel* moment = plainLabel(m_gallery->items.front().name);
        moment->setWordWrap(false);
        moment->setMinimumWidth(moment->sizeHint().width() + 24);
        connect(slider, &QSlider::valueChanged, this, showIndex);
        connect(this, &GalleryView::itemShown, moment, &QLabel::setText);
        m_select = [slider](int index) { slider->setValue(index); };
        top->addWidget(slider, 1);
        top->addWidget(moment);
    } else {
        auto* picker = new QComboBox;
        picker->setAccessibleName(m_gallery->label);
        picker->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        picker->setMinimumContentsLength(24);
        static_cast<QListView*>(picker->view())->setUniformItemSizes(true);
        QStringList names;
        for (const Gallery::Item& item : m_gallery->items)
            names << item.name;
        picker->addItems(names);
        connect(picker, &QComboBox::currentIndexChanged, this, showIndex);
        m_select = [picker](int index) { picker->setCurrentIndex(index); };
        top->addWidget(picker);
        top->addStretch();
    }

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(top);
    column->addWidget(charts);
}

void GalleryView::showItem(const QString& name)
{
    const auto found = std::ranges::find(m_gallery->items, name, &Gallery::Item::name);
    if (found != m_gallery->items.end())
        m_select(static_cast<int>(found - m_gallery->items.begin()));
}

} // namespace headroom
