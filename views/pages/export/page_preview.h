#pragma once

#include "views/pdf/layout.h"

#include <QAbstractScrollArea>
#include <QCache>

namespace headroom {

// A document's pages, one under the other. Each is drawn when it comes into view.
class PagePreview : public QAbstractScrollArea {
    Q_OBJECT

public:
    PagePreview();

    const std::shared_ptr<const pdf::Document>& document() const { return m_document; }
    // Null clears it.
    void setDocument(std::shared_ptr<const pdf::Document> document);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QSize pageSize() const;
    void fitScrollBar();

    std::shared_ptr<const pdf::Document> m_document;
    QCache<int, QImage> m_images{4};
};

} // namespace headroom
