// A worker's loop under --opt: it claims many cases at once, so that they share the tool's starts.
#ifndef HARNESS_TOOL_CLAIMS_H
#define HARNESS_TOOL_CLAIMS_H

#include "harness/workbench.h"

_Noreturn void claims_work(Workbench *bench);

#endif
