// Compares the interpreter with native execution on generated programs. No pass runs.
// usage: crosscheck COUNT FIRST_SEED [PROFILE]
#include "generators/generator.h"
#include "harness/cli/options.h"
#include "harness/native/driver.h"
#include "harness/native/transcript.h"
#include "support/ir.h"

#include <inttypes.h>

enum { BATCH_SIZE = 50, BATCH_SECONDS = 20, FUEL = 1000000, INPUT_CHOICES = 8 };

typedef struct {
  uint64_t seed;
  MlirModule module;
  Route route;
  RecordedRun replica;
} PendingCase;

typedef struct {
  char *reason;
  uint64_t count, seed;
} Exclusion;

// One profile's check.
typedef struct {
  unsigned profile;
  uint64_t agreed, disagreed;
  LIST(Exclusion) exclusions;
} Tally;

static void exclude(Tally *tally, const PendingCase *sample, const char *reason) {
  for (size_t i = 0; i < tally->exclusions.count; i++) {
    if (string_equal(tally->exclusions.items[i].reason, reason)) {
      tally->exclusions.items[i].count++;
      return;
    }
  }
  LIST_PUSH(tally->exclusions, (Exclusion){xstrdup(reason), 1, sample->seed});
}

static void disagree(Tally *tally, const PendingCase *sample, const Text *why) {
  tally->disagreed++;
  printf("DISAGREEMENT: profile %s, seed %" PRIu64 ": %s\n", profile_name(tally->profile),
         sample->seed, text_string(why));
  fflush(stdout);
}

// Returns where the next sample's lines start.
static const char *compare(Tally *tally, const PendingCase *sample, const char *lines) {
  Text expected = {0}, native = {0}, why = {0};
  transcript_expected(&sample->replica, &expected);
  lines = transcript_read(&sample->replica, lines, &native);
  if (string_equal(text_string(&expected), text_string(&native))) {
    tally->agreed++;
  } else {
    transcript_difference("interpreted", &expected, "native", &native, &why);
    disagree(tally, sample, &why);
  }
  text_free(&expected);
  text_free(&native);
  text_free(&why);
  return lines;
}

// Requires samples that can share a module. Drops those that cannot be closed, and halves a batch
// that does not run to its end.
static void run_batch(Tally *tally, PendingCase **samples, size_t count) {
  DriverBatch batch = {0};
  Text text = {0};
  size_t kept = 0;
  for (size_t i = 0; i < count; i++, text_clear(&text)) {
    PendingCase *sample = samples[i];
    if (driver_batch_add(&batch, mlirModuleGetOperation(sample->module), &sample->replica, &text))
      samples[kept++] = sample;
    else
      exclude(tally, sample, text_string(&text));
  }
  ProgramRun run = {0};
  Stage stage = STAGE_RUN;
  if (kept) {
    driver_batch_close(&batch, &text);
    stage = execute_closed(&text, samples[0]->route, BATCH_SECONDS, &run);
    text_clear(&text);
  }
  if (run.end == PROGRAM_DONE) {
    const char *lines = text_string(&run.errors);
    for (size_t i = 0; i < kept; i++)
      lines = compare(tally, samples[i], lines);
  } else if (kept == 1 || run.end == PROGRAM_MISSING) {
    program_run_describe(&run, &text);
    // Those are the stock tools' bugs, and leave no native answer to differ from.
    if ((stage != STAGE_RUN && run.end == PROGRAM_DIED) || stage == STAGE_TRANSLATE)
      exclude(tally, samples[0], text_string(&text));
    else
      disagree(tally, samples[0], &text);
  } else {
    run_batch(tally, samples, kept / 2);
    run_batch(tally, samples + kept / 2, kept - kept / 2);
  }
  program_run_free(&run);
  text_free(&text);
}

static bool can_share_module(const PendingCase *a, const PendingCase *b) {
  return a->route.is_fir == b->route.is_fir &&
         ir_attr(mlirModuleGetOperation(a->module), "dlti.dl_spec").ptr ==
             ir_attr(mlirModuleGetOperation(b->module), "dlti.dl_spec").ptr;
}

static void run_samples(Tally *tally, PendingCase **samples, size_t count) {
  for (size_t start = 0, end; start < count; start = end) {
    end = start + 1;
    for (size_t i = end; i < count; i++) {
      PendingCase *sample = samples[i];
      if (can_share_module(samples[start], sample)) {
        samples[i] = samples[end];
        samples[end++] = sample;
      }
    }
    run_batch(tally, samples + start, end - start);
  }
}

// Takes the first input, from one that the seed picks, on which the program is defined.
static bool interpret(Tally *tally, Oracle *oracle, Arena *arena, PendingCase *sample) {
  MlirOperation module = mlirModuleGetOperation(sample->module);
  const Program *program = oracle_import(oracle, arena, module);
  sample->route = driver_route(module, program);
  sample->route.drops_nuw = true;
  if (sample->route.big_endian) {
    exclude(tally, sample, "big-endian");
    return false;
  }
  RunPair pair = {.oracle = oracle,
                  .before = program,
                  .source_entry = program_find_function(program, GENERATED_ENTRY),
                  .fuel = FUEL};
  for (unsigned i = 0; i < INPUT_CHOICES; i++) {
    pair.input = (Input){.number = (unsigned)((sample->seed + i) % INPUT_CHOICES)};
    recorded_run_free(&sample->replica);
    recorded_run_record(&pair, &sample->replica);
    if (sample->replica.verdict == VERDICT_OK && sample->replica.usable)
      return true;
  }
  exclude(tally, sample, text_string(&sample->replica.obstacle));
  return false;
}

static void check_seeds(Tally *tally, MlirContext context, uint64_t first, size_t count) {
  Generator *generator = generator_create(context);
  Oracle *oracle = oracle_create(context);
  Arena arena = {0};
  PendingCase samples[BATCH_SIZE] = {0}, *runnable[BATCH_SIZE];
  size_t runnable_count = 0;
  for (size_t i = 0; i < count; i++) {
    Recipe recipe = {.profile = tally->profile, .seed = first + i};
    samples[i] =
        (PendingCase){.seed = recipe.seed, .module = generator_build(generator, &recipe).module};
    if (interpret(tally, oracle, &arena, &samples[i]))
      runnable[runnable_count++] = &samples[i];
  }
  run_samples(tally, runnable, runnable_count);
  for (size_t i = 0; i < count; i++) {
    recorded_run_free(&samples[i].replica);
    mlirModuleDestroy(samples[i].module);
  }
  arena_free(&arena);
  oracle_destroy(oracle);
  generator_destroy(generator);
}

static bool check_profile(MlirContext context, unsigned profile, uint64_t first, uint64_t count) {
  Tally tally = {.profile = profile};
  for (uint64_t done = 0; done < count; done += BATCH_SIZE)
    check_seeds(&tally, context, first + done,
                count - done < BATCH_SIZE ? count - done : BATCH_SIZE);
  printf("%s: %" PRIu64 " programs, %" PRIu64 " agree, %" PRIu64 " disagree\n",
         profile_name(profile), count, tally.agreed, tally.disagreed);
  for (size_t i = 0; i < tally.exclusions.count; i++) {
    const Exclusion *exclusion = &tally.exclusions.items[i];
    printf("  %" PRIu64 " not compared, such as seed %" PRIu64 ": %s\n", exclusion->count,
           exclusion->seed, exclusion->reason);
    free(exclusion->reason);
  }
  LIST_FREE(tally.exclusions);
  fflush(stdout);
  return !tally.disagreed && (tally.agreed || !count);
}

int main(int argc, char **argv) {
  uint64_t count = 0, first = 0;
  unsigned only = 0;
  if (argc < 3 || argc > 4 || !string_to_number(argv[1], &count) ||
      !string_to_number(argv[2], &first) || (argc == 4 && !profile_find(argv[3], &only)))
    die_bad_input("usage: crosscheck COUNT FIRST_SEED [PROFILE]");
  MlirContext context = ir_context_create();
  unsigned profiles = argc == 4 ? 1 : profile_count();
  bool agreed = true;
  for (unsigned i = 0; i < profiles; i++)
    if (argc == 4 || profile_is_available(i))
      agreed &= check_profile(context, only + i, first, (count + i) / profiles);
  mlirContextDestroy(context);
  return agreed ? EXIT_CLEAN : EXIT_FINDING;
}
