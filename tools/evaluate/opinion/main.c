// Has the oracle judge what LLVM's -O2 pipeline makes of generated programs.
// usage: second-opinion COUNT FIRST_SEED [FOLDER]
#include "generators/generator.h"
#include "harness/cli/options.h"
#include "harness/native/lowering_workarounds.h"
#include "oracle/oracle.h"
#include "support/ir.h"
#include "support/shim_translate.h"
#include "tools/evaluate/opinion/promises.h"

#include <inttypes.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// A process takes one batch, since a context only grows and LLVM may crash.
enum { BATCH_SIZE = 250, SECONDS_A_PROGRAM = 120, FUEL = 1000000, INPUTS = 8 };
// These keep clear of faults of LLVM 22 itself: see docs/promises.md.
#define AVOIDED_FEATURES "exotic-cells,undefined-values"
static const char *const llvm_options[] = {"second-opinion",
                                           "-enable-dse-partial-store-merging=false"};

// Alarms that were read and are faults of LLVM 22. The version keeps each seed's program the same.
enum { PINNED_VERSION = 1 };
#define VECTOR_CAST "a constant vector is cast wrongly when neither lane width divides the other"
static const struct {
  uint64_t seed;
  const char *fault;
} known[] = {
    {4676, VECTOR_CAST},
    {12793, "SROA splits an atomic load that is stored back, and loses its value"},
    {38497, VECTOR_CAST},
};

enum { MAX_REASONS = 100, REASON_LENGTH = 100 };

typedef struct {
  char text[REASON_LENGTH];
  uint64_t count, seed;
} Reason;

// Shared with the batches' processes.
typedef struct {
  uint64_t seed; // the one in hand
  bool is_in_llvm;
  uint64_t agreed, alarms, faults;
  Reason reasons[MAX_REASONS]; // the last takes all further ones
  const char *folder;          // for the alarms' pairs; may be null
} Tally;

// Reasons that differ only in their numbers are one.
static void exclude(Tally *tally, const char *kind, const char *detail) {
  char text[REASON_LENGTH];
  size_t length = (size_t)snprintf(text, sizeof text, "%s", kind);
  for (; *detail && *detail != '\n' && length + 1 < sizeof text; detail++)
    if (!strchr("0123456789", *detail))
      text[length++] = *detail;
    else if (text[length - 1] != 'N')
      text[length++] = 'N';
  text[length] = '\0';
  Reason *reason = tally->reasons;
  while (reason->count && !string_equal(reason->text, text) &&
         reason < &tally->reasons[MAX_REASONS - 1])
    reason++;
  if (!reason->count++) {
    memcpy(reason->text, text, sizeof text);
    reason->seed = tally->seed;
  }
}

static MlirWalkResult find_odd_lanes(MlirOperation op, void *found) {
  MlirType type = mlirOperationGetNumResults(op) ? mlirValueGetType(mlirOperationGetResult(op, 0))
                                                 : (MlirType){0};
  MlirType lane =
      type.ptr && mlirTypeIsAVector(type) ? mlirShapedTypeGetElementType(type) : (MlirType){0};
  *(bool *)found |=
      lane.ptr && mlirTypeIsAInteger(lane) && __builtin_popcount(mlirIntegerTypeGetWidth(lane)) > 1;
  return MlirWalkResultAdvance;
}

// Null, and counted, when the program does not get there and back.
static MlirModule optimize(Tally *tally, MlirOperation module) {
  bool has_odd_lanes = false;
  mlirOperationWalk(module, find_odd_lanes, &has_odd_lanes, MlirWalkPreOrder);
  if (has_odd_lanes) {
    exclude(tally, "a vector with lanes of an odd width, whose constants LLVM casts wrongly", "");
    return (MlirModule){0};
  }
  MlirContext context = mlirOperationGetContext(module);
  Text errors = {0};
  IrDiagnostics diagnostics = ir_diagnostics_attach(context, &errors);
  LLVMContextRef llvm = LLVMContextCreate();
  LLVMModuleRef translated = shim_translate_to_llvm(module, llvm);
  MlirModule result = {0};
  if (!translated || LLVMVerifyModule(translated, LLVMReturnStatusAction, NULL)) {
    exclude(tally, "the translation to LLVM IR fails", "");
  } else {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(options, true);
    LLVMPassBuilderOptionsSetSLPVectorization(options, true);
    if (LLVMRunPasses(translated, "default<O2>", NULL, options))
      die_internal("LLVM lacks its own -O2");
    LLVMDisposePassBuilderOptions(options);
    result = shim_translate_from_llvm(translated, context);
    if (!mlirModuleIsNull(result) && !mlirOperationVerify(mlirModuleGetOperation(result))) {
      mlirModuleDestroy(result);
      result = (MlirModule){0};
    }
    const char *cause = strstr(text_string(&errors), "error: ");
    if (mlirModuleIsNull(result))
      exclude(tally, "the import fails: ", cause ? cause + strlen("error: ") : "");
  }
  LLVMContextDispose(llvm);
  ir_diagnostics_detach(diagnostics);
  text_free(&errors);
  return result;
}

static void keep(const Tally *tally, MlirModule module, const char *version) {
  Text path = {0}, text = {0};
  text_printf(&path, "%s/%" PRIu64 ".%s.mlir", tally->folder, tally->seed, version);
  ir_print(mlirModuleGetOperation(module), &text);
  FILE *file = fopen(text_string(&path), "w");
  if (!file || fputs(text_string(&text), file) < 0 || fclose(file))
    die_bad_input("cannot write %s", text_string(&path));
  text_free(&path);
  text_free(&text);
}

static const char *known_fault(uint64_t seed) {
  for (size_t i = 0; i < COUNT_OF(known); i++)
    if (known[i].seed == seed)
      return known[i].fault;
  return NULL;
}

static void judge(Tally *tally, Oracle *oracle, MlirModule before, MlirModule after) {
  Arena arena = {0};
  Judgement judgement = {0};
  const Program *source = oracle_import(oracle, &arena, mlirModuleGetOperation(before));
  const Program *target = oracle_import(oracle, &arena, mlirModuleGetOperation(after));
  oracle_judge(oracle, source, target, GENERATED_ENTRY,
               &(OracleOptions){.inputs = INPUTS, .fuel = FUEL, .settings = true}, &judgement);
  const char *cause = strstr(text_string(&judgement.detail), ": ");
  if (judgement.verdict == VERDICT_OK) {
    tally->agreed++;
  } else if (judgement.verdict == VERDICT_MISCOMPILE && known_fault(tally->seed)) {
    tally->faults++;
    printf("a known fault of LLVM: seed %" PRIu64 ": %s\n", tally->seed, known_fault(tally->seed));
  } else if (judgement.verdict == VERDICT_MISCOMPILE) {
    tally->alarms++;
    printf("ALARM: seed %" PRIu64 ": %s\n", tally->seed, text_string(&judgement.detail));
  } else {
    exclude(tally, verdict_name(judgement.verdict), cause ? cause : "");
  }
  if (tally->folder && judgement.verdict == VERDICT_MISCOMPILE) {
    keep(tally, before, "before");
    keep(tally, after, "after");
  }
  judgement_free(&judgement);
  arena_free(&arena);
}

static void run_batch(Tally *tally, MlirContext context, unsigned profile, uint64_t end) {
  Generator *generator = generator_create(context);
  Oracle *oracle = oracle_create(context);
  Recipe recipe = {.profile = profile,
                   .version = PINNED_VERSION,
                   .forced_off = profile_features_named(profile, AVOIDED_FEATURES)};
  for (; tally->seed < end; tally->seed++) {
    alarm(SECONDS_A_PROGRAM);
    recipe.seed = tally->seed;
    MlirModule before = generator_build(generator, &recipe).module;
    lowering_workarounds_apply(mlirModuleGetOperation(before));
    promises_scatter(mlirModuleGetOperation(before), tally->seed);
    if (!mlirOperationVerify(mlirModuleGetOperation(before)))
      die_internal("seed %" PRIu64 " is invalid with its promises", tally->seed);
    tally->is_in_llvm = true;
    MlirModule after = optimize(tally, mlirModuleGetOperation(before));
    tally->is_in_llvm = false;
    if (!mlirModuleIsNull(after)) {
      judge(tally, oracle, before, after);
      mlirModuleDestroy(after);
    }
    mlirModuleDestroy(before);
  }
}

static void run_all(Tally *tally, unsigned profile, uint64_t end) {
  MlirContext context = ir_context_create();
  shim_translate_register(context);
  while (tally->seed < end) {
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
      run_batch(tally, context, profile,
                end - tally->seed < BATCH_SIZE ? end : tally->seed + BATCH_SIZE);
      _exit(EXIT_CLEAN);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0 || (status && !tally->is_in_llvm))
      die_internal("the batch failed at seed %" PRIu64, tally->seed);
    if (status) {
      exclude(tally, "LLVM or a translation crashes or hangs", "");
      tally->is_in_llvm = false;
      tally->seed++;
    }
  }
  mlirContextDestroy(context);
}

static int by_count(const void *left, const void *right) {
  uint64_t a = ((const Reason *)left)->count, b = ((const Reason *)right)->count;
  return (a < b) - (a > b);
}

int main(int argc, char **argv) {
  Tally *tally =
      mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  uint64_t count = 0;
  unsigned profile = 0;
  if (tally == MAP_FAILED || !profile_find("llvm", &profile))
    die_internal("cannot set up");
  if (argc < 3 || argc > 4 || !string_to_number(argv[1], &count) ||
      !string_to_number(argv[2], &tally->seed) || count > UINT64_MAX - tally->seed)
    die_bad_input("usage: second-opinion COUNT FIRST_SEED [FOLDER]");
  tally->folder = argv[3];
  setlinebuf(stdout);
  LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
  run_all(tally, profile, tally->seed + count);
  printf("%" PRIu64 " programs, %" PRIu64 " ok, %" PRIu64 " alarms, %" PRIu64
         " known faults of LLVM\n",
         count, tally->agreed, tally->alarms, tally->faults);
  qsort(tally->reasons, MAX_REASONS, sizeof(Reason), by_count);
  for (const Reason *reason = tally->reasons; reason < tally->reasons + MAX_REASONS; reason++)
    if (reason->count)
      printf("  %" PRIu64 " not judged, such as seed %" PRIu64 ": %s\n", reason->count,
             reason->seed, reason->text);
  return tally->alarms || (count && !tally->agreed) ? EXIT_FINDING : EXIT_CLEAN;
}
