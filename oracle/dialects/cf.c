#include "oracle/interp/control.h"
#include "oracle/interp/observe.h"

static void run_assert(Machine *machine, const Instr *instr) {
  if (!machine_defined(machine, operand(machine, instr, 0), "a branch on"))
    observe_exit(machine, NULL, STOP_UB, "an assertion failed");
}

const OpDef cf_ops[] = {
    {"cf.assert", run_assert, NULL, 0, 0},
    {"cf.br", run_branch, NULL, 0, 0},
    {"cf.cond_br", run_conditional_branch, NULL, 0, 0},
    {"cf.switch", run_switch, import_switch, 0, 0},
    {0},
};
