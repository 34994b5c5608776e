#include "harness/fuzz_targets/mutator.h"

#include "harness/fuzz_targets/env_options.h"
#include "harness/worker/mailbox.h"
#include "support/ir.h"

enum { USES_A_CONTEXT = 100000 };

static RecipeList find_recipes(MlirContext context) {
  const Mailbox *mailbox = mailbox_find();
  return mailbox ? (RecipeList){mailbox->recipes, mailbox->recipe_count}
                 : env_options_read(context)->schedule.recipe_list;
}

Mutator *engine_mutator_get(EngineMutator *owner) {
  if (owner->mutator && ++owner->uses < USES_A_CONTEXT)
    return owner->mutator;
  if (owner->mutator) {
    mutator_destroy(owner->mutator);
    mlirContextDestroy(owner->context);
  }
  owner->context = ir_context_create();
  if (!owner->recipe_list.count)
    owner->recipe_list = find_recipes(owner->context);
  owner->uses = 0;
  return owner->mutator = mutator_create(owner->context, owner->recipe_list);
}
