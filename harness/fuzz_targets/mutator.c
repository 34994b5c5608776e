#include "harness/fuzz_targets/mutator.h"

#include "harness/fuzz_targets/env_options.h"
#include "harness/worker/mailbox.h"
#include "support/ir.h"

enum { USES_A_CONTEXT = 100000 };

static RecipeList find_menu(MlirContext context) {
  const Mailbox *mailbox = mailbox_find();
  return mailbox ? (RecipeList){mailbox->recipes, mailbox->recipe_count}
                 : env_options_read(context)->schedule.menu;
}

Mutator *engine_mutator_get(EngineMutator *breeder) {
  if (breeder->mutator && ++breeder->uses < USES_A_CONTEXT)
    return breeder->mutator;
  if (breeder->mutator) {
    mutator_destroy(breeder->mutator);
    mlirContextDestroy(breeder->context);
  }
  breeder->context = ir_context_create();
  if (!breeder->menu.count)
    breeder->menu = find_menu(breeder->context);
  breeder->uses = 0;
  return breeder->mutator = mutator_create(breeder->context, breeder->menu);
}
