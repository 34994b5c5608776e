#include "oracle/interp/import.h"
#include "oracle/interp/lowered.h"

static void import_cast(Importer *importer, MlirOperation op, Instr *instr) {
  (void)op;
  instr->data = respelling_plan(importer->arena, instr->operands, instr->operand_count,
                                instr->results, instr->result_count);
  if (!instr->data)
    import_refuse(importer, instr, "between types of which neither is the other's lowered form");
}

const OpDef builtin_ops[] = {
    {"builtin.unrealized_conversion_cast", run_respelling, import_cast, 0, SINCE(2)},
    {0},
};
