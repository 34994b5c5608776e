#include "harness/gate/baseline_file.h"

// What the release of format 1 shipped. This list never changes.
static const char *const corpus_of_format_1[] = {
    "corpus/clean/firmem2reg-conditional-store-through-declare.mlir",
    "corpus/clean/foldalias-padded-read-through-subview.mlir",
    "corpus/clean/mem2reg-chained-load-store-erase-order.mlir",
    "corpus/clean/mem2reg-slot-of-dynamic-memref.mlir",
    "corpus/clean/no-data-layout.mlir",
    "corpus/clean/scalrep-levinson-durbin.mlir",
    "corpus/clean/scalrep-loads-merged-after-dead-store.mlir",
    "corpus/clean/scalrep-parallel-loop-with-scf-if.mlir",
    "corpus/clean/scalrep-store-through-swapped-iter-args.mlir",
    "corpus/clean/scalrep-store-through-views-and-select.mlir",
    "corpus/clean/scalrep-two-stores-in-empty-loop.mlir",
    "corpus/clean/scalrep-vector-store-forwarded-to-load.mlir",
    "corpus/clean/sroa-empty-struct.mlir",
    "corpus/clean/sroa-gep-past-the-end.mlir",
    "corpus/clean/tostack-freed-buffer-moved-to-stack.mlir",
    "corpus/failing/datacopy-non-affine-access-in-loop.mlir",
    "corpus/failing/firflow-conditional-store-ignored.mlir",
    "corpus/failing/foldalias-2d-vector-load-through-expand-shape.mlir",
    "corpus/failing/fusion-erases-loop-whose-result-is-used.mlir",
    "corpus/failing/fusion-in-place-producer-runs-twice.mlir",
    "corpus/failing/licm-store-hoisted-from-empty-loop.mlir",
    "corpus/failing/mem2reg-alloca-in-cfg-loop-default-value.mlir",
    "corpus/failing/mem2reg-debug-declare-with-stored-back-load.mlir",
    "corpus/failing/mem2reg-memcpy-becomes-overaligned-load.mlir",
    "corpus/failing/mem2reg-memset-through-zero-gep-dropped.mlir",
    "corpus/failing/mem2reg-partial-store-keeps-poison.mlir",
    "corpus/failing/mem2reg-scalable-vector-slot.mlir",
    "corpus/failing/mem2reg-three-lane-vector-bitcast.mlir",
    "corpus/failing/scalrep-escaping-buffer-erased.mlir",
    "corpus/failing/scalrep-load-replaced-by-erased-load.mlir",
    "corpus/failing/scalrep-load-reused-across-cfg-back-edge.mlir",
    "corpus/failing/scalrep-vector-store-covers-scalar-load.mlir",
    "corpus/failing/scalrep-wide-store-killed-by-narrow-store.mlir",
    "corpus/failing/sroa-array-stride-ignores-alignment.mlir",
    "corpus/failing/sroa-drops-alloca-alignment.mlir",
    "corpus/failing/sroa-memcpy-loses-padding-bytes.mlir",
    "corpus/failing/sroa-splits-slot-whose-field-escapes.mlir",
    "corpus/failing/tostack-memref-of-memrefs.mlir",
    "corpus/source-ub/index-outside-its-dimension.mlir",
};

void baseline_add_shipped_of_format_1(GateResults *baseline) {
  baseline->is_shipped = true;
  for (size_t i = 0; i < COUNT_OF(corpus_of_format_1); i++)
    gate_results_add_file(baseline, corpus_of_format_1[i]);
}
