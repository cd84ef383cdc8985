#pragma once

// What core needs that differs between Linux and Windows.

#include <QStringDecoder>

#include <functional>
#include <memory>

namespace headroom {

// Takes a text piece by piece. What is not valid becomes U+FFFD. In a code page, a piece must end with a whole
// character.
using TextDecoder = std::function<QString(QByteArrayView)>;

inline TextDecoder decoderOf(QStringDecoder decoder)
{
    return [kept = std::make_shared<QStringDecoder>(std::move(decoder))](QByteArrayView bytes) {
        const QString text = kept->decode(bytes);
        return kept->hasError() ? text + QChar::ReplacementCharacter : text;
    };
}

// For a name such as windows-1252 or Shift_JIS. Empty if it is not known.
TextDecoder codePageDecoder(const QString& name);

// The same for all spellings of a path, but for links.
QString pathKey(const QString& path);

// Why a file could not be read or replaced, as the end of a sentence. `reported` is the cause as far as it is known.
QString fileFailure(const QString& path, const QString& reported);

} // namespace headroom
