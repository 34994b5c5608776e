// The `views` and `fir` profiles make every op that their pages promise, in chains of some depth.
#include "generators/generator.h"
#include "support/ir.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { PROGRAMS = 150, WANTED_DEPTH = 5 };

typedef struct {
  const char *const *links, *const *others; // both end with null
  uint64_t links_seen, others_seen;
  unsigned depth;
} GateResults;

// Zero when the op is not listed.
static uint64_t bit_of(const char *const *names, MlirOperation op) {
  for (unsigned i = 0; names[i]; i++)
    if (ir_op_is(op, names[i]))
      return UINT64_C(1) << i;
  return 0;
}

static MlirWalkResult count_op(MlirOperation op, void *context) {
  GateResults *census = context;
  census->links_seen |= bit_of(census->links, op);
  census->others_seen |= bit_of(census->others, op);
  for (unsigned depth = 1; bit_of(census->links, op); depth++) {
    census->depth = depth > census->depth ? depth : census->depth;
    MlirValue source = mlirOperationGetOperand(op, 0);
    if (!mlirValueIsAOpResult(source))
      break;
    op = mlirOpResultGetOwner(source);
  }
  return MlirWalkResultAdvance;
}

static void require_all(const char *const *names, uint64_t seen) {
  for (unsigned i = 0; names[i]; i++)
    if (!(seen >> i & 1))
      fail_msg("no program has a %s", names[i]);
}

static void check_census(const char *profile, GateResults census) {
  Recipe recipe = {.forced_on = features_other_than((FeatureSet){0}), .size = 200};
  assert_true(profile_find(profile, &recipe.profile));
  MlirContext context = ir_context_create();
  Generator *generator = generator_create(context);
  for (; recipe.seed < PROGRAMS; recipe.seed++) {
    MlirModule module = generator_build(generator, &recipe).module;
    mlirOperationWalk(mlirModuleGetOperation(module), count_op, &census, MlirWalkPreOrder);
    mlirModuleDestroy(module);
  }
  generator_destroy(generator);
  mlirContextDestroy(context);
  require_all(census.links, census.links_seen);
  require_all(census.others, census.others_seen);
  assert_true(census.depth >= WANTED_DEPTH);
}

static void views_have_every_link_and_access(void **state) {
  (void)state;
  static const char *const links[] = {"memref.assume_alignment",  "memref.cast",
                                      "memref.subview",           "memref.view",
                                      "memref.reinterpret_cast",  "memref.expand_shape",
                                      "memref.collapse_shape",    "memref.transpose",
                                      "memref.memory_space_cast", NULL};
  static const char *const others[] = {"vector.load",          "vector.store",
                                       "vector.transfer_read", "vector.transfer_write",
                                       "vector.maskedload",    "vector.maskedstore",
                                       "memref.copy",          "memref.load",
                                       "memref.store",         NULL};
  check_census("views", (GateResults){.links = links, .others = others});
}

static void fir_has_every_link_and_access(void **state) {
  (void)state;
  static const char *const links[] = {"fir.declare",    "fir.convert",       "fir.coordinate_of",
                                      "fir.array_coor", "fir.volatile_cast", NULL};
  static const char *const others[] = {
      "fir.alloca",  "fir.allocmem",      "fir.copy", "fir.insert_value", "fir.if",
      "fir.do_loop", "fir.iterate_while", "fir.call", "fir.shape_shift",  NULL};
  if (!ir_has_fir())
    skip();
  check_census("fir", (GateResults){.links = links, .others = others});
}

static void only_fir_needs_flang(void **state) {
  (void)state;
  for (unsigned profile = 0; profile < profile_count(); profile++)
    assert_int_equal(profile_is_available(profile),
                     ir_has_fir() || !string_equal(profile_name(profile), "fir"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(views_have_every_link_and_access),
      cmocka_unit_test(fir_has_every_link_and_access),
      cmocka_unit_test(only_fir_needs_flang),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
