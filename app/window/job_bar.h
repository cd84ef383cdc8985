#pragma once

#include <QWidget>

namespace headroom {

class JobRunner;

// What is running, how far it is, and Cancel. Shows nothing while all is done.
QWidget* makeJobBar(JobRunner& jobs);

} // namespace headroom
