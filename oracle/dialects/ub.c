#include "oracle/interp/control.h"
#include "oracle/interp/elementwise.h"

const OpDef ub_ops[] = {
    {"ub.poison", run_unknown, NULL, TAINT_POISON, 0},
    {"ub.unreachable", run_unreachable, NULL, 0, 0},
    {0},
};
