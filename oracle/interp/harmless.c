#include "oracle/interp/harmless.h"

#include "support/ir.h"

#include <fnmatch.h>

// Each field holds shell patterns, with a space after each.
typedef struct {
  const char *ops, *names;
} Row;

static const Row rows[] = {
    // Read by the op's import. Newer builds define some that the linked one does not.
    {"arith.extui arith.uitofp arith.index_castui ", "nneg nonNeg "},
    {"arith.index_cast* arith.div?i arith.shr?i ", "exact isExact "},
    {"arith.addf arith.subf arith.mulf arith.divf ", "roundingmode "},
    {"affine.linearize_index ", "disjoint "},
    {"llvm.func llvm.call ", "noreturn "},
    {"func.func ", "llvm.readnone "},
    {"llvm.intr.vector.reduce.f* ", "reassoc "}, // an old spelling, which nothing reads
    {"affine.dma_* ", "src_map dst_map tag_map "},
    {"fir.select* ", "case_tags *_offsets operandSegmentSizes "},
    {"fir.string_lit ", "value xlist size "},
    {"fir.cmpc ", "predicate "},
    {"* ", "fir.target fir.optional fir.contiguous fir.volatile fir.asynchronous "},
    // Names, and what only a later stage reads.
    {"* ",
     "sym_name sym_visibility *bindc_name uniq_name fir.internal_name fir.host_* fir.char_proc "
     "fir.runtime fir.io fir.proc_attrs fir.must_be_heap fir.is_* fir.func_* fir.memory "
     "fir.llvm_memory adapt.valuebyref llvm.emit_c_interface llvm.bareptr llvm.linkage llvm.mmra "
     "llvm.nosync llvm.nocallback dlti.* bufferization.* bufferize.result "},
    // How a value is passed.
    {"* ", "llvm.signext llvm.zeroext llvm.inreg llvm.nest llvm.alignstack llvm.allocalign "
           "llvm.allocptr "},
    // Hints, and marks that passes leave for each other.
    {"* ", "*loop_annotation *branch_weights nontemporal no_inline always_inline mapping "
           "unrolled_iteration _peeled_loop_ __peeled_loop__ __partial_iteration__ "
           "__vector_to_scf_lowering__ "
           "__internal_linalg_transform__ linalg.memoized_indexing_maps "},
    {"llvm.func llvm.call ",
     "cold hot minsize optsize nocallback noduplicate nobuiltins "
     "no_caller_saved_registers default_func_attrs save_reg_params "
     "zero_call_used_regs trap_func_name modular_format builtin nobuiltin "},
    // Labels that tests and transform scripts find ops by.
    {"* ", "tag note test.* test_* __test_* transform.* "},
};

// LLVM's function attributes that change nothing in a run that ends. One with a dash is a string
// for the code generator.
static const char passthrough[] =
    "*-* alwaysinline builtin cold convergent disable_sanitizer_instrumentation "
    "fn_ret_thunk_extern "
    "hot inlinehint jumptable minsize mustprogress nobuiltin nocallback nocf_check "
    "nocreateundeforpoison nodivergencesource noduplicate noimplicitfloat noinline nomerge "
    "nonlazybind noprofile norecurse noredzone nosanitize_* nosync optdebug optforfuzzing optnone "
    "optsize safestack sanitize_* shadowcallstack skipprofile speculative_load_hardening ssp* "
    "uwtable vscale_range alignstack allocsize ";

static bool matches(const char *patterns, const char *name) {
  char pattern[48];
  for (size_t length; *patterns; patterns += length + 1) {
    length = strcspn(patterns, " ");
    memcpy(pattern, patterns, length);
    pattern[length] = '\0';
    if ((*pattern == *name || *pattern == '*') && fnmatch(pattern, name, 0) == 0)
      return true;
  }
  return false;
}

bool harmless_attribute(const char *op_name, MlirStringRef name) {
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (matches(rows[i].ops, op_name ? op_name : "") && matches(rows[i].names, name.data))
      return true;
  return false;
}

bool harmless_passthrough(MlirStringRef name) {
  return matches(passthrough, name.data);
}

const char *harmless_find_exception(MlirOperation op) {
  for (intptr_t i = mlirOperationGetNumDiscardableAttributes(op); i-- > 0;) {
    MlirStringRef name = mlirIdentifierStr(mlirOperationGetDiscardableAttribute(op, i).name);
    if (!harmless_attribute(ir_op_name(op), name))
      return name.data;
  }
  return NULL;
}
