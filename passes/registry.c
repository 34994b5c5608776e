#include "passes/registry.h"

#include "passes/promote_views.h"
#include "support/ir.h"
#include "support/shim_pass.h"

typedef struct OwnPass OwnPass;
struct OwnPass {
  _Alignas(8) const char *name; // MLIR takes the struct's address as the pass's type id
  const char *summary;
  PassFunction *run;
  void *data;
  bool installed;
  OwnPass *next;
};

static OwnPass promote_views_pass = {.name = "promote-views",
                                     .summary = "Move accesses through views onto their slot",
                                     .run = promote_views};
// Global, as MLIR's registry is.
static OwnPass *own_passes = &promote_views_pass;

void passes_register(const char *name, const char *summary, PassFunction *run, void *data) {
  if (passes_is_own(name))
    die_internal("the pass '%s' is registered twice", name);
  OwnPass *pass = xmalloc(sizeof *pass);
  *pass = (OwnPass){.name = name, .summary = summary, .run = run, .data = data, .next = own_passes};
  own_passes = pass;
}

bool passes_is_own(const char *name) {
  for (const OwnPass *pass = own_passes; pass; pass = pass->next)
    if (string_equal(pass->name, name))
      return true;
  return false;
}

// An instance has no state of its own.
static void do_nothing(void *pass) {
  (void)pass;
}

static void *share(void *pass) {
  return pass;
}

static void run_instance(MlirOperation anchor, MlirExternalPass instance, void *data) {
  (void)instance;
  const OwnPass *pass = data;
  pass->run(anchor, pass->data);
}

static MlirPass create_instance(void *data) {
  const OwnPass *pass = data;
  MlirExternalPassCallbacks callbacks = {
      .construct = do_nothing, .destruct = do_nothing, .clone = share, .run = run_instance};
  return mlirCreateExternalPass(mlirTypeIDCreate(pass), ir_ref(pass->name), ir_ref(pass->name),
                                ir_ref(pass->summary), ir_ref(""), 0, NULL, callbacks, data);
}

void passes_install(void) {
  for (OwnPass *pass = own_passes; pass && !pass->installed; pass = pass->next) {
    shim_pass_register(create_instance, pass);
    pass->installed = true;
  }
}
