#pragma once

// What the command line needs that differs between Linux and Windows.

#include <QStringList>

#include <cstdio>

namespace headroom::cli {

// Rather than a file or a pipe.
bool isConsole(std::FILE* stream);
// Returns whether all was written.
bool put(std::FILE* stream, const QByteArray& utf8);

// The paths that an argument stands for. A shell of Windows leaves wildcards to the program.
QStringList pathsOf(const QString& argument);

// Lets a QApplication that is made afterwards draw, with fonts, where there may be no display.
void prepareToDraw();

} // namespace headroom::cli
