// Makes each fault a pass of the binary that this file is linked into.
#include "passes/registry.h"
#include "tests/mutants/hosts.h"

static void run_on_function(const Fault *fault, MlirOperation function) {
  static void (*const rewrites[])(const Fault *,
                                  MlirOperation) = {[HOST_FORWARD] = forward_to_load,
                                                    [HOST_DEAD_STORES] = remove_if_dead_store,
                                                    [HOST_SUBVIEWS] = fold_subviews_into};
  if (fault->host == HOST_PROMOTE) {
    promote_slots_of(fault, function);
    return;
  }
  OpList ops = {0};
  flow_list_reachable(function, &ops);
  for (size_t i = 0; i < ops.count; i++)
    rewrites[fault->host](fault, ops.items[i]);
  LIST_FREE(ops);
}

static void run_fault(MlirOperation anchor, void *fault) {
  if (flow_is_function(anchor)) {
    run_on_function(fault, anchor);
    return;
  }
  FOR_EACH_REGION (region, anchor) {
    FOR_EACH_BLOCK (block, region) {
      FOR_EACH_OP (op, block) {
        run_fault(op, fault);
      }
    }
  }
}

__attribute__((constructor)) static void plant_faults(void) {
  for (const Fault *fault = faults; fault < faults + fault_count; fault++)
    passes_register(fault->name, fault->summary, run_fault, (void *)fault);
}
