#include "oracle/oracle.h"
#include "oracle/compare/pointees.h"
#include "oracle/compare/run_pair.h"
#include "oracle/compare/search.h"
#include "oracle/compare/signature.h"
#include "oracle/dialects/all.h"

Oracle *oracle_create(MlirContext context) {
  (void)context;
  return xcalloc(1, sizeof(Oracle));
}

void oracle_destroy(Oracle *oracle) {
  observe_free(&oracle->observer);
  machine_free(&oracle->source);
  machine_free(&oracle->target);
  growth_free(&oracle->growth);
  import_free(&oracle->importer);
  arena_free(&oracle->scenarios);
  for (size_t i = 0; i < oracle->tables.count; i++) {
    type_table_free(oracle->tables.items[i]);
    free(oracle->tables.items[i]);
  }
  LIST_FREE(oracle->tables);
  free(oracle);
}

static TypeTable *table_for(Oracle *oracle, DataLayout layout) {
  for (size_t i = 0; i < oracle->tables.count; i++)
    if (data_layout_equal(&oracle->tables.items[i]->layout, &layout))
      return oracle->tables.items[i];
  TypeTable *table = xcalloc(1, sizeof *table);
  table->dialects = all_dialects;
  table->layout = layout;
  LIST_PUSH(oracle->tables, table);
  return table;
}

const Program *oracle_import(Oracle *oracle, Arena *arena, MlirOperation module) {
  const Program *program = import_module(
      &oracle->importer, table_for(oracle, data_layout_of_module(module)), arena, module);
  for (uint32_t i = 0; i < program->defined_count; i++)
    program->defined[i]->input_types = pointees_guess(arena, program->defined[i]);
  return program;
}

void oracle_import_for_proofs(Oracle *oracle, bool wanted) {
  oracle->importer.keeps_attributes = wanted;
}

bool oracle_check_given(Oracle *oracle, const Program *program, const char *function,
                        const char *given, Text *error) {
  RunPair pair = {.oracle = oracle,
                  .before = program,
                  .source_entry = program_find_function(program, function),
                  .input = {.given = given}};
  Text description = {0};
  run_pair_describe_input(&pair, &description);
  text_free(&description);
  if (oracle->source.stop != STOP_NONE)
    text_printf(error, "@%s: %s", function, text_string(&oracle->source.stop_message));
  return oracle->source.stop == STOP_NONE;
}

// Only the last attempt's output is kept.
static Verdict run_on_roomy_input(RunPair *pair) {
  Search search = search_begin(pair->before, pair->source_entry);
  size_t length = pair->output->length;
  Verdict verdict = run_pair_run_source(pair);
  while (!pair->input.given && search_repair(&search, &pair->input, &pair->oracle->source)) {
    text_truncate(pair->output, length);
    verdict = run_pair_run_source(pair);
  }
  search_free(&search);
  return verdict;
}

static RunPair lone_run(Oracle *oracle, const Program *program, const char *function,
                        const OracleOptions *options, Text *output) {
  return (RunPair){.oracle = oracle,
                   .before = program,
                   .source_entry = program_find_function(program, function),
                   .distinct_arguments = options->distinct_arguments,
                   .fuel = options->fuel ? options->fuel : ORACLE_FUEL,
                   .input = {.given = options->given},
                   .output = output,
                   .trace = options->trace};
}

static Verdict run_with_remarks(RunPair *pair, const char *function, Text *remarks) {
  if (!pair->source_entry) {
    text_printf(remarks, "there is no function @%s with a body\n", function);
    return VERDICT_UNSUPPORTED;
  }
  Verdict verdict = run_on_roomy_input(pair);
  Text cause = {0};
  if (verdict != VERDICT_OK)
    run_pair_describe_failure(pair, &cause);
  if (pair->oracle->observer.consulted_environment)
    text_puts(remarks, "external functions were called: what they returned and wrote is made up\n");
  if (pair->source_entry->body.blocks->argument_count) {
    text_printf(remarks, "@%s runs on these inputs:\n", function);
    run_pair_describe_input(pair, remarks);
  }
  if (verdict != VERDICT_OK)
    text_printf(remarks, "%s\n", text_string(&cause));
  text_free(&cause);
  return verdict;
}

Verdict oracle_run(Oracle *oracle, const Program *program, const char *function,
                   const OracleOptions *options, Text *output, Text *remarks) {
  RunPair pair = lone_run(oracle, program, function, options, output);
  return run_with_remarks(&pair, function, remarks);
}

static Verdict run_other_version(RunPair *pair, const Program *after, Text *remarks) {
  Arena arena = {0};
  const Function *source = pair->input.model = pair->source_entry;
  const Function *target = program_find_function(after, source->name);
  pair->before = after;
  pair->source_entry = target ? signature_adapt(&arena, source, target) : NULL;
  Verdict verdict = pair->source_entry ? run_pair_run_source(pair) : VERDICT_UNSUPPORTED;
  if (verdict != VERDICT_OK) {
    text_puts(remarks, "after the passes, ");
    if (pair->source_entry)
      run_pair_describe_failure(pair, remarks);
    else
      text_puts(remarks, target ? "the function's type changed" : "the function is gone");
    text_putc(remarks, '\n');
  }
  arena_free(&arena);
  return verdict;
}

Verdict oracle_find_dependences(Oracle *oracle, const Program *before, const Program *after,
                                const char *function, const OracleOptions *options,
                                Dependences found[2], Text *remarks) {
  Text output = {0};
  RunPair pair = lone_run(oracle, before, function, options, &output);
  pair.dependences = &found[0];
  Verdict verdict = run_with_remarks(&pair, function, remarks);
  pair.dependences = &found[1];
  if (verdict == VERDICT_OK && after)
    verdict = run_other_version(&pair, after, remarks);
  text_free(&output);
  return verdict;
}
