#pragma once

#include "views/editors/workspace.h"

#include <QWidget>

class QFormLayout;

namespace headroom {

// A form for fields of the shown scenario, made from their declarations. Each editor's object name is its path.
class FieldForm : public QWidget {
    Q_OBJECT

public:
    // Each of `paths` follows `prefix`; a record stands for all of its fields.
    FieldForm(Workspace& workspace, const QStringList& paths, QString prefix = {}, QWidget* parent = nullptr);

    // To another item of the same list, such as "server_classes[1].".
    void setPrefix(const QString& prefix);

private:
    using Show = std::function<void(const QJsonValue& value)>;

    void addField(const QString& path, const Field& field, const QString& heading, bool advanced);
    QWidget* makeEditor(const QString& path, const Field& field);
    QWidget* makePicker(const QString& path, const Field& field);
    void commit(const QString& path, const QString& text);
    void refresh();

    Workspace& m_workspace;
    QString m_prefix;
    struct Part {
        QFormLayout* form = nullptr;
        QString heading; // the last one added
    };
    Part m_usual;
    Part m_advanced;
    std::vector<std::pair<QString, Show>> m_editors; // by path
};

} // namespace headroom
