#include "oracle/dialects/fir/function.h"
#include "oracle/interp/call.h"
#include "oracle/interp/contract.h"
#include "oracle/interp/elementwise.h"

static void import_function(Importer *importer, MlirOperation op, Instr *instr) {
  (void)instr;
  Function *function = import_declare_function(importer, op);
  contract_import_function(importer, op, function);
  fir_describe_function(importer, op, function);
}

static void import_promising_call(Importer *importer, MlirOperation op, Instr *instr) {
  import_call(importer, op, instr);
  import_promises(importer, op, instr);
}

static void import_function_constant(Importer *importer, MlirOperation op, Instr *instr) {
  import_address(importer, instr, ir_attr(op, "value"));
}

const OpDef func_ops[] = {
    {"func.func", NULL, import_function, 0, TRAIT_SYMBOL},
    {"func.call", run_call, import_promising_call, 0, TRAIT_CALL},
    {"func.call_indirect", run_indirect_call, import_promising_call, 0, TRAIT_CALL},
    {"func.constant", run_function_address, import_function_constant, 0, 0},
    {"func.return", run_nothing, NULL, 0, 0},
    {0},
};
