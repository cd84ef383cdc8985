#include "views/pages/traces/recipe_form.h"

#include "core/scenario/record.h"
#include "core/scenario/trace_ref.h"
#include "core/trace/text/zone.h"
#include "views/editors/widgets.h"

#include <QCheckBox>
#include <QCompleter>
#include <QFormLayout>

namespace headroom {
namespace {

// What to offer for a field of free text.
QStringList suggestionsFor(const QString& key)
{
    if (key == "format")
        return formatNames();
    if (key == "encoding")
        return {"UTF-8", "UTF-16LE", "UTF-16BE", "ISO-8859-1", "windows-1252"};
    if (key == "size_unit")
        return {"B", "KiB", "MiB", "kB", "MB", "sectors", "tokens"};
    return reading::zoneNames();
}

QString unitOfRole(const ImportPreview& preview, const QStringList& roles)
{
    const auto found = std::ranges::find_if(preview.columns, [&](auto& column) { return roles.contains(column.role); });
    return found == preview.columns.end() ? QString() : found->unit;
}

} // namespace

RecipeForm::RecipeForm()
{
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    form->setVerticalSpacing(4);
    for (const Field& field : recordOf<ReadOptions>().fields()) {
        QWidget* editor = makeEditor(field);
        if (!editor)
            continue;
        editor->setObjectName(field.key);
        editor->setToolTip(plainTooltip(field.help));
        if (field.type == Field::Type::Flag)
            form->addRow(editor);
        else
            form->addRow(field.label, editor);
    }
}

// Null for the column roles and the excluded ranges, which are edited where they can be seen.
QWidget* RecipeForm::makeEditor(const Field& field)
{
    const QString key = field.key;
    if (field.type == Field::Type::Flag) {
        auto* box = new QCheckBox(field.label);
        connect(box, &QCheckBox::clicked, this, [=, this](bool checked) { set(key, checked); });
        return box;
    }
    if (field.type != Field::Type::Choice && field.type != Field::Type::Text)
        return nullptr;
    auto* box = new QComboBox;
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(14);
    if (field.type == Field::Type::Choice || key == "format") {
        box->addItem(tr("Automatic"));
        box->addItems(field.choices.isEmpty() ? suggestionsFor(key) : field.choices);
        connect(box, &QComboBox::activated, this, [=, this](int row) { set(key, row > 0 ? box->itemText(row) : ""); });
        return box;
    }
    box->setEditable(true);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->addItems(suggestionsFor(key));
    box->completer()->setCompletionMode(QCompleter::PopupCompletion);
    box->completer()->setFilterMode(Qt::MatchContains);
    box->lineEdit()->setPlaceholderText(tr("Automatic"));
    box->setCurrentIndex(-1);
    connect(box, &QComboBox::editTextChanged, this, [=, this](const QString& text) { set(key, text.trimmed()); });
    return box;
}

void RecipeForm::set(const QString& key, const QJsonValue& value)
{
    if (value == QString())
        m_recipe.remove(key);
    else
        m_recipe[key] = value;
    emit edited(fromJson<ReadOptions>(m_recipe));
}

void RecipeForm::setRecipe(const ReadOptions& recipe)
{
    m_recipe = toJson(recipe);
    for (QCheckBox* box : findChildren<QCheckBox*>())
        box->setChecked(m_recipe.value(box->objectName()).toBool());
    for (QComboBox* box : findChildren<QComboBox*>()) {
        const QSignalBlocker notByTheUser(box);
        const QString text = m_recipe.value(box->objectName()).toString();
        if (box->isEditable())
            box->setEditText(text);
        else
            box->setCurrentIndex(std::max(0, box->findText(text, Qt::MatchFixedString)));
    }
}

void RecipeForm::showRecognized(const ImportPreview& preview)
{
    const auto say = [this](const QString& key, const QString& found) {
        const bool isKnown = !found.isEmpty() && !m_recipe.contains(key);
        const QString text = isKnown ? tr("Auto: %1").arg(found) : tr("Automatic");
        auto* box = findChild<QComboBox*>(key);
        box->isEditable() ? box->lineEdit()->setPlaceholderText(text) : box->setItemText(0, text);
    };
    say("kind", preview.kind ? kindName(*preview.kind) : QString());
    say("format", preview.format);
    say("time_unit", unitOfRole(preview, {"time", "submit"}));
    say("size_unit", unitOfRole(preview, {"size", "value"}));
}

} // namespace headroom
