#pragma once

#include "views/pdf/layout.h"

#include <QBuffer>
#include <QImage>
#include <QPainter>
#include <QPdfWriter>

namespace headroom::pdf {

// Turns a document into the bytes of a PDF file. Charts can be drawn on the window's thread only, so it works a page at
// a time, between which the window can answer.
class Printer {
public:
    // The document must outlive it.
    explicit Printer(const Document& document);

    std::size_t pagesPrinted() const { return m_printed; }
    bool done() const { return m_printed == m_document.pages.size(); }
    void printPage();
    // Once it is done.
    const QByteArray& bytes() const { return m_buffer.data(); }

private:
    const Document& m_document;
    std::size_t m_printed = 0;
    QBuffer m_buffer;
    QPdfWriter m_writer{&m_buffer};
    QPainter m_painter;
};

// All pages at once.
QByteArray toPdf(const Document& document);

// A page as it will print, `width` pixels wide.
QImage pageImage(const Document& document, std::size_t page, int width);

} // namespace headroom::pdf
