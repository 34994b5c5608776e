#include "oracle/trial.h"

Oracle *oracle_create(MlirContext context) {
  (void)context;
  return xcalloc(1, sizeof(Oracle));
}

void oracle_destroy(Oracle *oracle) {
  observe_free(&oracle->observer);
  machine_free(&oracle->source);
  machine_free(&oracle->target);
  import_free(&oracle->importer);
  for (size_t i = 0; i < oracle->tables.count; i++) {
    type_table_free(oracle->tables.items[i]);
    free(oracle->tables.items[i]);
  }
  LIST_FREE(oracle->tables);
  free(oracle);
}

static TypeTable *table_for(Oracle *oracle, Layout layout) {
  for (size_t i = 0; i < oracle->tables.count; i++)
    if (layout_equal(&oracle->tables.items[i]->layout, &layout))
      return oracle->tables.items[i];
  TypeTable *table = xcalloc(1, sizeof *table);
  table->layout = layout;
  LIST_PUSH(oracle->tables, table);
  return table;
}

const Program *oracle_import(Oracle *oracle, Arena *arena, MlirOperation module) {
  return import_module(&oracle->importer, table_for(oracle, layout_of_module(module)), arena,
                       module);
}

Verdict oracle_run(Oracle *oracle, const Program *program, const char *function,
                   const OracleOptions *options, Text *output, Text *remarks) {
  Trial trial = {.oracle = oracle,
                 .before = program,
                 .source_entry = program_find_function(program, function),
                 .distinct_arguments = options->distinct_arguments,
                 .fuel = options->fuel ? options->fuel : ORACLE_FUEL,
                 .output = output,
                 .trace = options->trace};
  if (!trial.source_entry) {
    text_printf(remarks, "there is no function @%s with a body\n", function);
    return VERDICT_UNSUPPORTED;
  }
  if (trial.source_entry->body.blocks->argument_count) {
    text_printf(remarks, "@%s runs on these inputs:\n", function);
    trial_describe_input(&trial, remarks);
  }
  Verdict verdict = trial_run_source(&trial);
  if (oracle->observer.consulted_environment)
    text_puts(remarks, "external functions were called: what they returned and wrote is made up\n");
  if (verdict != VERDICT_OK) {
    trial_describe_failure(&trial, remarks);
    text_putc(remarks, '\n');
  }
  return verdict;
}
