// The value that an LLVM or FIR load finds where a scalar of another type was stored.
#include "oracle/program/data_layout.h"
#include "tests/mutants/hosts.h"

typedef struct {
  const char *bitcast, *truncate, *shift_right, *constant, *to_float, *to_integer;
} Spelling;

static const Spelling llvm_spelling = {"llvm.bitcast",       "llvm.trunc",  "llvm.lshr",
                                       "llvm.mlir.constant", "llvm.sitofp", "llvm.fptosi"};
static const Spelling fir_spelling = {"arith.bitcast",  "arith.trunci", "arith.shrui",
                                      "arith.constant", "fir.convert",  "fir.convert"};

typedef struct {
  const Fault *fault;
  const Access *load;
  const Spelling *spelling;
} Conversion;

// 0 unless the type is an integer or a float that fills 1, 2, 4 or 8 bytes.
static unsigned plain_width(MlirType type) {
  unsigned width = mlirTypeIsAInteger(type) ? mlirIntegerTypeGetWidth(type)
                   : mlirTypeIsAFloat(type) ? mlirFloatTypeGetWidth(type)
                                            : 0;
  return width == 8 || width == 16 || width == 32 || width == 64 ? width : 0;
}

bool conversion_exists(const Access *store, const Access *load) {
  return store->is_store && !mlirTypeIsAMemRef(mlirValueGetType(load->address)) &&
         plain_width(load->type) && plain_width(load->type) <= plain_width(store->type);
}

static bool errs(const Conversion *conversion, Flaw flaw) {
  return fault_strikes(conversion->fault, flaw, conversion->load);
}

static MlirType integer_like(MlirType type) {
  return mlirIntegerTypeGet(mlirTypeGetContext(type), plain_width(type));
}

static MlirValue reinterpret(const Conversion *conversion, MlirValue value, MlirType type) {
  const Spelling *spelling = conversion->spelling;
  if (mlirTypeEqual(mlirValueGetType(value), type))
    return value;
  const char *name = spelling->bitcast;
  if (errs(conversion, FLAW_CONVERSION_IS_NUMERIC))
    name = mlirTypeIsAFloat(type) ? spelling->to_float : spelling->to_integer;
  if (errs(conversion, FLAW_CONVERSION_IS_REVERSED))
    type = mlirValueGetType(value);
  return flow_insert(conversion->load->op, name, type, &value, 1);
}

static bool is_big_endian(MlirOperation op) {
  while (!ir_op_is(op, "builtin.module"))
    op = mlirOperationGetParentOperation(op);
  return data_layout_of_module(op).big_endian;
}

// The bytes of an integer that lie first in memory.
static MlirValue first_bytes(const Conversion *conversion, MlirValue bits, MlirType narrow) {
  const Spelling *spelling = conversion->spelling;
  MlirOperation before = conversion->load->op;
  MlirType wide = mlirValueGetType(bits);
  unsigned spare = plain_width(wide) - plain_width(narrow);
  if (!spare)
    return bits;
  if (is_big_endian(before) && !errs(conversion, FLAW_BYTE_ORDER_IGNORED)) {
    MlirValue operands[] = {bits, flow_insert_constant(before, spelling->constant, wide, spare)};
    bits = flow_insert(before, spelling->shift_right, wide, operands, 2);
  }
  return flow_insert(before, spelling->truncate, narrow, &bits, 1);
}

MlirValue conversion_insert(const Fault *fault, const Access *store, const Access *load) {
  Conversion conversion = {fault, load,
                           ir_op_is(load->op, "llvm.load") ? &llvm_spelling : &fir_spelling};
  MlirValue bits = reinterpret(&conversion, store->value, integer_like(store->type));
  bits = first_bytes(&conversion, bits, integer_like(load->type));
  return reinterpret(&conversion, bits, load->type);
}
