#include "views/pages/export/page_preview.h"

#include "views/editors/widgets.h"
#include "views/pdf/printer.h"

#include <QPainter>
#include <QScrollBar>

namespace headroom {

PagePreview::PagePreview()
{
    setAccessibleName(tr("Preview of the report"));
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setBackgroundRole(QPalette::Mid);
    verticalScrollBar()->setSingleStep(40);
}

void PagePreview::setDocument(std::shared_ptr<const pdf::Document> document)
{
    m_document = std::move(document);
    fitScrollBar();
}

QSize PagePreview::pageSize() const
{
    constexpr int widest = 1000;
    const QSizeF paper = m_document->pageSize();
    return (paper * std::clamp(viewport()->width() - 2 * pageMargin, 100, widest) / paper.width()).toSize();
}

void PagePreview::fitScrollBar()
{
    const int length = m_document ? static_cast<int>(m_document->pages.size()) * (pageSize().height() + pageMargin) : 0;
    verticalScrollBar()->setRange(0, length + pageMargin - viewport()->height());
    verticalScrollBar()->setPageStep(viewport()->height());
    m_images.clear();
    viewport()->update();
}

void PagePreview::resizeEvent(QResizeEvent* /*event*/)
{
    fitScrollBar();
}

void PagePreview::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_document)
        return;
    QPainter painter(viewport());
    const QSize size = pageSize();
    for (int page = 0; page < std::ssize(m_document->pages); ++page) {
        const int top = pageMargin + page * (size.height() + pageMargin) - verticalScrollBar()->value();
        const QRect area(QPoint((viewport()->width() - size.width()) / 2, top), size);
        if (!area.intersects(viewport()->rect()))
            continue;
        if (!m_images.contains(page))
            m_images.insert(page,
                            new QImage(pdf::pageImage(*m_document, page, qRound(size.width() * devicePixelRatioF()))));
        painter.drawImage(area, *m_images[page]);
    }
}

} // namespace headroom
