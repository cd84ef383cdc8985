#include "views/pdf/printer.h"

#include "core/base/version.h"

namespace headroom::pdf {

Printer::Printer(const Document& document) : m_document(document)
{
    m_buffer.open(QIODevice::WriteOnly);
    m_writer.setResolution(96);
    m_writer.setPageSize(document.paper);
    m_writer.setPageMargins({});
    m_writer.setTitle(document.title);
    m_writer.setCreator("Headroom " + version());
    m_painter.begin(&m_writer);
}

void Printer::printPage()
{
    if (m_printed > 0)
        m_writer.newPage();
    m_document.pages[m_printed++].paint(m_painter);
    if (done())
        m_painter.end();
}

QByteArray toPdf(const Document& document)
{
    Printer printer(document);
    while (!printer.done())
        printer.printPage();
    return printer.bytes();
}

QImage pageImage(const Document& document, std::size_t page, int width)
{
    const double zoom = width / document.pageSize().width();
    QImage image((document.pageSize() * zoom).toSize(), QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.scale(zoom, zoom);
    document.pages[page].paint(painter);
    return image;
}

} // namespace headroom::pdf
