#pragma once

#include "core/study/findings.h"

namespace headroom {

struct Chapter {
    QString csvPrefix; // its tables are written as PREFIXKEY.csv
    std::shared_ptr<const Report> report;
    std::size_t mostRows = 45; // in print, a longer table is cut to a third of this
};

constexpr const char* summaryCsvPrefix = "summary-";

// All that a report for a manager holds. It argues for its first scenario, and shows the others beside it.
struct Dossier {
    QString description;
    Report summary;                // the first page
    std::vector<Chapter> chapters; // to print
    std::vector<Chapter> annexes;  // only as CSV: the other scenarios' studies, and unrounded comparisons
};

// Something that a dossier may hold besides its summary: a study, "compare" or "assumptions".
struct DossierPart {
    QString key;
    QString title;
    bool byDefault = true;
};

std::vector<DossierPart> dossierParts();
QStringList defaultDossierParts();

// The studies that the summary and these parts take.
StudyList studiesFor(const QStringList& parts);

// The findings are of studiesFor(parts), or more. Throws an Error if they hold no answer.
Dossier dossierOf(const std::vector<Findings>& all, const QStringList& parts, const Progress& progress = {});

// Returns the paths.
QStringList writeCsvFiles(const Dossier& dossier, const QString& folder);

// What the findings rest on: inputs, data, and the hashes that identify them.
Report assumptionsOf(const Findings& findings, const Progress& progress);

} // namespace headroom
