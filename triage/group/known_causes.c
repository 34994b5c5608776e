#include "triage/group/known_causes.h"

#include "support/list.h"

#include <string.h>

#define FIR "fir-memref-dataflow-opt"
#define FOLD "fold-memref-alias-ops"
#define FUSION "affine-loop-fusion"
#define LICM "affine-loop-invariant-code-motion"
#define DATA_COPY "affine-data-copy-generate"
#define NORMALIZE "normalize-memrefs"
#define VIEWS (HAS(SUBVIEW) | HAS(EXPANSION) | HAS(COLLAPSE))
#define PADDING (HAS(MIXED_FIELDS) | HAS(ODD_TYPE) | HAS(BIT_LANES))
#define NOT_AFFINE (HAS(OTHER_ACCESS) | HAS(OTHER_NAME))

// Each asks for something that a reduced case seldom has by chance. None may catch all that is left
// of a pass, or a new bug would get the name of an old one.
// clang-format off
static const KnownCause telltales[] = {
  {"mem2reg", SHOWS_MISALIGNED, "a copy becomes a misaligned load",
    .all = HAS(COPY), .says = "llvm.load"},
  {"mem2reg", SHOWS_MISALIGNED, "a copy becomes a misaligned store",
    .all = HAS(COPY), .says = "llvm.store"},
  {"mem2reg", SHOWS_BREAKDOWN, "a copy of a scalable vector",
    .all = HAS(COPY), .says = "scalable size"},
  {"mem2reg", SHOWS_BREAKDOWN, "a bitcast between different sizes",
    .says = "bitcast between different"},
  {"mem2reg", SHOWS_BREAKDOWN, "a use before its definition, with debug info",
    .all = HAS(DEBUG_INFO), .says = "does not dominate"},
  {"mem2reg", SHOWS_BREAKDOWN, "corrupt output or a crash, with debug info",
    .all = HAS(DEBUG_INFO)},
  {"mem2reg", SHOWS_BREAKDOWN, "a use before its definition, with a loop of blocks",
    .all = HAS(BACK_EDGE), .says = "does not dominate"},
  {"mem2reg", SHOWS_BREAKDOWN, "a cast to a wrong width", .all = HAS(BIG_ENDIAN) | HAS(ODD_SCALAR)},
  {"mem2reg", SHOWS_BREAKDOWN, "a cast to a wrong width", .says = "does not narrow"},
  {"mem2reg", SHOWS_BREAKDOWN, "a cast to a wrong width", .says = "integer width of"},
  {"mem2reg", SHOWS_BREAKDOWN, "big-endian layout", .all = HAS(BIG_ENDIAN)},
  {"mem2reg", SHOWS_WRONG, "a wrong result, with a memset through a derived pointer",
    .all = HAS(INDIRECT_MEMSET)},
  {"mem2reg", SHOWS_ANYHOW, "a memcpy or memmove through a derived pointer",
    .all = HAS(DERIVED_POINTER), .any = HAS(INDIRECT_COPY) | HAS(SELF_COPY),
    .none = HAS(BIG_ENDIAN)},
  {"mem2reg", SHOWS_WRONG, "a wrong result, with a partial store and poison",
    .all = HAS(POISON) | HAS(PUNNED_STORE)},
  {"mem2reg", SHOWS_WRONG, "a wrong result, with a partial store and control flow",
    .all = HAS(CONTROL_FLOW), .any = HAS(PUNNED_STORE) | HAS(COPY), .none = HAS(POISON)},
  {"mem2reg", SHOWS_WRONG, "a wrong result, with a copy of a type with padding",
    .all = HAS(COPY), .any = PADDING, .none = HAS(POISON)},

  {"sroa", SHOWS_MISALIGNED, "a misaligned access to a memref", .all = HAS(MEMREF_SLOT)},
  {"sroa", SHOWS_MISALIGNED, "a misaligned access to an LLVM slot", .says = "llvm."},
  {"sroa", SHOWS_WRONG, "a wrong result, with a slot's address stored as a value",
    .all = HAS(STORED_ADDRESS)},
  {"sroa", SHOWS_ANYHOW, "a copy within one slot", .all = HAS(SELF_COPY)},
  {"sroa", SHOWS_WRONG, "a wrong result, with lanes that are not whole bytes",
    .all = HAS(BIT_LANES)},
  {"sroa", SHOWS_ANYHOW, "an array of a type that does not fill its bytes",
    .all = HAS(ODD_ELEMENTS) | HAS(DERIVED_POINTER), .says = "DataLayout::"},
  {"sroa", SHOWS_WRONG, "a wrong result, with a field that does not fill its bytes",
    .all = HAS(ODD_SCALAR) | HAS(DERIVED_POINTER)},
  {"sroa", SHOWS_WRONG, "a wrong result, with a packed struct",
    .all = HAS(PACKED) | HAS(DERIVED_POINTER)},
  {"sroa", SHOWS_WRONG, "a wrong result, with a copy of a type with padding",
    .all = HAS(COPY), .any = PADDING},
  {"sroa", SHOWS_WRONG, "a wrong result, with a field that does not fill its bytes",
    .all = HAS(ODD_TYPE) | HAS(DERIVED_POINTER)},

  {"affine-scalrep", SHOWS_BREAKDOWN, "a realloc", .all = HAS(REALLOC)},
  {"affine-scalrep", SHOWS_BREAKDOWN, "an unreachable block", .all = HAS(UNREACHABLE)},
  {"affine-scalrep", SHOWS_BREAKDOWN, "a memref stored as a value", .all = HAS(STORED_ADDRESS)},
  {"affine-scalrep", SHOWS_BREAKDOWN, "the output is corrupt, or the pass dies",
    .all = HAS(VECTOR_ACCESS), .says = "is corrupt"},
  {"affine-scalrep", SHOWS_WRONG, "a wrong result, with a slot's address stored as a value",
    .all = HAS(STORED_ADDRESS)},
  {"affine-scalrep", SHOWS_WRONG, "a wrong result, with the else of an affine.if",
    .all = HAS(ELSE_BRANCH)},
  {"affine-scalrep", SHOWS_WRONG, "a wrong result, with a loop that is not affine",
    .all = HAS(SCF_LOOP)},
  {"affine-scalrep", SHOWS_WRONG, "a wrong result, with a loop that is not affine",
    .all = HAS(NESTED_GRAPH) | HAS(BACK_EDGE)},
  {"affine-scalrep", SHOWS_WRONG, "a wrong result, with blocks inside a region",
    .all = HAS(NESTED_GRAPH)},
  {"affine-scalrep", SHOWS_WRONG, "a wrong result, with a delinearized index",
    .all = HAS(DELINEARIZED)},
  {"affine-scalrep", SHOWS_LOST_STORE, "a lost store, with a loop of blocks",
    .all = HAS(BACK_EDGE)},
  {"affine-scalrep", SHOWS_WRONG, "a wrong result, with a loop of blocks", .all = HAS(BACK_EDGE)},

  {FIR, SHOWS_OTHER_EFFECTS, "a wrong result, with a volatile access", .all = HAS(VOLATILE)},
  {FIR, SHOWS_LOST_STORE, "a lost or moved store, with a view or a call", .all = HAS(OTHER_NAME)},
  {FIR, SHOWS_OTHER_VALUE, "a stale value, with a view or a call", .all = HAS(OTHER_NAME)},
  {FIR, SHOWS_LOST_STORE, "a lost or moved store, with control flow", .all = HAS(CONTROL_FLOW)},
  {FIR, SHOWS_OTHER_VALUE, "a stale value, with control flow", .all = HAS(CONTROL_FLOW)},

  {FOLD, SHOWS_BREAKDOWN, "a subview of the wrong layout", .says = "mismatch of result layout"},
  {FOLD, SHOWS_BREAKDOWN, "a subview that drops a dimension",
    .all = HAS(RANK_REDUCTION),
    .none = HAS(VECTOR_ON_SUBVIEW) | HAS(VECTOR_ON_EXPANSION) | HAS(VECTOR_ON_COLLAPSE),
    .blamed = "canonicalize"},
  {FOLD, SHOWS_BREAKDOWN, "a subview that drops a dimension",
    .says = "getDroppedDims", .blamed = "canonicalize"},
  {FOLD, SHOWS_BREAKDOWN, "a vector access to a cast",
    .all = HAS(VECTOR_ACCESS), .none = VIEWS, .says = "unit stride", .blamed = "canonicalize"},
  {FOLD, SHOWS_WRONG, "a wrong result, with a transfer of several rows of an expanded shape",
    .all = HAS(TRANSFER) | HAS(EXPANSION) | HAS(ROWS)},
  {FOLD, SHOWS_WRONG, "a wrong result, with a transfer of one row of an expanded shape",
    .all = HAS(TRANSFER) | HAS(EXPANSION)},
  {FOLD, SHOWS_ANYHOW, "a vector access to an expanded shape",
    .all = HAS(VECTOR_ACCESS) | HAS(VECTOR_ON_EXPANSION)},
  {FOLD, SHOWS_ANYHOW, "a vector access to a collapsed shape",
    .all = HAS(VECTOR_ACCESS) | HAS(VECTOR_ON_COLLAPSE)},
  {FOLD, SHOWS_ANYHOW, "a vector access to a subview that drops a dimension",
    .all = HAS(VECTOR_ACCESS) | HAS(VECTOR_ON_SUBVIEW) | HAS(RANK_REDUCTION)},
  {FOLD, SHOWS_ANYHOW, "a vector access to a subview",
    .all = HAS(VECTOR_ACCESS) | HAS(VECTOR_ON_SUBVIEW), .says = "unit stride"},

  {"canonicalize", SHOWS_BREAKDOWN, "a vector access to a cast",
    .all = HAS(VECTOR_ACCESS), .none = VIEWS, .says = "unit stride"},
  {"canonicalize", SHOWS_BREAKDOWN, "a subview that drops a dimension", .all = HAS(RANK_REDUCTION)},
  {"canonicalize", SHOWS_BREAKDOWN, "a wrong loop bound", .says = "er bound map"},
  {"canonicalize", SHOWS_BREAKDOWN, "a loop of blocks", .all = HAS(BACK_EDGE)},
  {"canonicalize", SHOWS_WRONG, "a wrong result, with mod or division in a map",
    .all = HAS(SEMI_AFFINE)},
  {"canonicalize", SHOWS_WRONG, "a wrong result, with a cast of an index", .all = HAS(INDEX_CAST),
    .none = VIEWS | HAS(AFFINE_LOOP)},
  {"inline", SHOWS_WRONG, "a wrong result, with a cast of an index", .all = HAS(INDEX_CAST),
    .none = VIEWS | HAS(AFFINE_LOOP), .blamed = "canonicalize"},
  {"inline", SHOWS_BREAKDOWN, "a wrong loop bound",
    .says = "er bound map", .blamed = "canonicalize"},
  {"inline", SHOWS_BREAKDOWN, "a loop of blocks", .all = HAS(BACK_EDGE), .none = HAS(CALL),
    .blamed = "canonicalize"},
  {"inline", SHOWS_WRONG, "a wrong result, with mod or division in a map",
    .all = HAS(SEMI_AFFINE), .blamed = "canonicalize"},

  {NORMALIZE, SHOWS_BREAKDOWN, "a memref stored as a value", .all = HAS(STORED_ADDRESS)},
  {NORMALIZE, SHOWS_BREAKDOWN, "a view for a retyped user", .says = "operand type mismatch"},
  {NORMALIZE, SHOWS_BREAKDOWN, "a view for a retyped user",
    .all = HAS(VIEW_CAST), .says = "cast incompatible"},
  {NORMALIZE, SHOWS_ANYHOW, "a cast of a memref",
    .all = HAS(MEMREF_CAST), .says = "cast incompatible"},
  {NORMALIZE, SHOWS_BREAKDOWN, "a load of another type than its memref's", .says = "element type of"},
  {NORMALIZE, SHOWS_BREAKDOWN, "a crash", .says = "no named frame"},

  {DATA_COPY, SHOWS_BREAKDOWN, "a memref stored as a value",
    .all = HAS(STORED_ADDRESS), .blamed = NORMALIZE},
  {DATA_COPY, SHOWS_WRONG, "an access to freed memory", .says = "freed memory"},
  {DATA_COPY, SHOWS_WRONG, "a wrong result, with a vector access",
    .all = HAS(VECTOR_ACCESS), .none = HAS(OTHER_ACCESS)},
  {DATA_COPY, SHOWS_WRONG, "an access out of bounds", .says = "is outside dimension"},
  {DATA_COPY, SHOWS_WRONG, "a store that comes after a call", .says = "now by func.call"},
  {DATA_COPY, SHOWS_WRONG, "a wrong result, with an access that is not affine", .any = NOT_AFFINE},
  {DATA_COPY, SHOWS_WRONG, "an unwritten element is overwritten", .says = "got poison"},

  {LICM, SHOWS_LOST_STORE, "a store that should not run", .says = "written by nothing"},
  {LICM, SHOWS_WRONG, "a store that should not run", .all = HAS(EMPTY_LOOP)},
  {LICM, SHOWS_WRONG, "a wrong result, with an alias",
    .any = HAS(CARRIED_ADDRESS) | HAS(STORED_ADDRESS)},
  {LICM, SHOWS_WRONG, "an access is moved past a call", .all = HAS(CALL)},

  {FUSION, SHOWS_BREAKDOWN, "a memref stored as a value", .all = HAS(STORED_ADDRESS),
    .blamed = NORMALIZE},
  {FUSION, SHOWS_BREAKDOWN, "a parallel loop", .all = HAS(PARALLEL)},
  {FUSION, SHOWS_BREAKDOWN, "a use before its definition", .says = "does not dominate"},
  {FUSION, SHOWS_BREAKDOWN, "a loop bound that varies", .all = HAS(VARYING_BOUND)},
  {FUSION, SHOWS_BREAKDOWN, "a loop result that is used", .all = HAS(USED_RESULT)},
  {FUSION, SHOWS_BREAKDOWN, "a loop result that is not used", .all = HAS(CARRIED_VALUE)},
  {FUSION, SHOWS_WRONG, "an access out of bounds", .says = "new undefined behaviour"},
  {FUSION, SHOWS_WRONG, "a wrong result, with an alias",
    .any = HAS(CARRIED_ADDRESS) | HAS(STORED_ADDRESS)},
  {FUSION, SHOWS_WRONG, "a wrong result, with the else of an affine.if", .all = HAS(ELSE_BRANCH),
    .blamed = "affine-scalrep"},
  {FUSION, SHOWS_WRONG, "a wrong result, with control flow", .all = HAS(CONTROL_FLOW)},
  {FUSION, SHOWS_WRONG, "a wrong result, with only one nest that touches memory",
    .all = HAS(ONE_BUSY_NEST)},
  {FUSION, SHOWS_WRONG, "a wrong result, with a call between two nests",
    .all = HAS(CALL_BETWEEN_NESTS)},
  {FUSION, SHOWS_WRONG, "a wrong result, with a loop bound that varies", .all = HAS(VARYING_BOUND)},
  {FUSION, SHOWS_WRONG, "a wrong result, with two nests in one loop", .all = HAS(SHARED_LOOP)},
  {FUSION, SHOWS_WRONG, "a wrong result, with a nest that overwrites what an earlier one reads",
    .all = HAS(OVERWRITTEN_INPUT)},
  {FUSION, SHOWS_WRONG, "a wrong result, with a nest that updates a buffer",
    .all = HAS(IN_PLACE_NEST)},
  {FUSION, SHOWS_WRONG, "a wrong result, with an effect that is not affine", .any = NOT_AFFINE},
};
// clang-format on

static unsigned showing_of(const Evidence *evidence) {
  if (evidence->verdict != VERDICT_MISCOMPILE)
    return verdict_is_finding(evidence->verdict) ? SHOWS_BREAKDOWN : 0;
  return evidence->harm == HARM_MISALIGNED      ? SHOWS_MISALIGNED
         : evidence->harm == HARM_LOST_STORE    ? SHOWS_LOST_STORE
         : evidence->harm == HARM_OTHER_EFFECTS ? SHOWS_OTHER_EFFECTS
                                                : SHOWS_OTHER_VALUE;
}

// Where a miscompile and a breakdown share a telltale, the words are the breakdown's.
static bool says_it(const KnownCause *telltale, const Evidence *evidence) {
  return !telltale->says ||
         (telltale->shows == SHOWS_ANYHOW && evidence->verdict == VERDICT_MISCOMPILE) ||
         strstr(evidence->symptom, telltale->says) || strstr(evidence->detail, telltale->says);
}

const KnownCause *known_cause_find(const Evidence *evidence, IrFeatures ingredients) {
  for (const KnownCause *next = telltales; next < telltales + COUNT_OF(telltales); next++)
    if (string_equal(next->pass, evidence->pass) && next->shows & showing_of(evidence) &&
        (ingredients & next->all) == next->all && (!next->any || ingredients & next->any) &&
        !(ingredients & next->none) && says_it(next, evidence))
      return next;
  return NULL;
}
