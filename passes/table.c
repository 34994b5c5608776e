#include "passes/table.h"

#include "support/text.h"

#include <string.h>

#define CODE(...)                                                                                  \
  .code = (const PassSource[]) {                                                                   \
    __VA_ARGS__, {0}                                                                               \
  }
#define RUN(in, source) {.library = (in), .file = (source), .roots = {"14runOnOperationEv"}}

const PassRow pass_table[] = {
    {"mem2reg", PASS_PROMOTES, CODE(RUN("MLIRTransforms", "Mem2Reg"))},
    // The slot interfaces serve mem2reg too.
    {"sroa", 0,
     CODE(RUN("MLIRTransforms", "SROA"),
          {"MLIRMemorySlotInterfaces", "MemorySlotInterfaces", {0}, "slot-interfaces"},
          {"MLIRLLVMDialect", "LLVMMemorySlot", {0}, "llvm-slots"},
          {"MLIRMemRefDialect", "MemRefMemorySlot", {0}, "memref-slots"},
          {"FIRDialect",
           "FIROps",
           {"3fir8AllocaOp18getPromotableSlots", "3fir8AllocaOp15getDefaultValue",
            "3fir8AllocaOp19handleBlockArgument", "3fir8AllocaOp23handlePromotionComplete"},
           "fir-slots"})},
    {"affine-scalrep", PASS_PROMOTES | PASS_ONLY_AFFINE,
     CODE(RUN("MLIRAffineTransforms", "AffineScalarReplacement"),
          {"MLIRAffineUtils", "Utils", {"19affineScalarReplace"}, NULL})},
    {"fir-memref-dataflow-opt", 0, CODE(RUN("FIRTransforms", "MemRefDataFlowOpt"))},
    {"affine-loop-", .traits = PASS_ASSUMES_DISTINCT},
    {"affine-parallelize", .traits = PASS_ASSUMES_DISTINCT},
    {"affine-super-vectorize", .traits = PASS_ASSUMES_DISTINCT},
    {"affine-data-copy-generate", .traits = PASS_ASSUMES_DISTINCT},
    {"affine-pipeline-data-transfer", .traits = PASS_ASSUMES_DISTINCT},
    {"sccp", .traits = PASS_CROSSES_CALLS},
    {"remove-dead-values", .traits = PASS_CROSSES_CALLS},
    {"int-range-optimizations", .traits = PASS_CROSSES_CALLS},
    {"arith-int-range-narrowing", .traits = PASS_CROSSES_CALLS},
    {"arith-unsigned-when-equivalent", .traits = PASS_CROSSES_CALLS},
    {0}};

const PassRow *pass_row(const char *name) {
  const PassRow *row = pass_table, *family = NULL;
  for (; row->name && !string_equal(row->name, name); row++)
    if (row->name[strlen(row->name) - 1] == '-' && string_starts_with(name, row->name))
      family = row;
  return row->name || !family ? row : family;
}
