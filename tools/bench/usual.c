// The usual differential loop: `mlir-opt | mlir-runner`, before and after the pass.
#include "tools/bench/bench.h"

#include "harness/judge/judge.h"
#include "support/files.h"
#include "support/ir.h"

#include <errno.h>
#include <stdio.h>

#define LOWERING                                                                                   \
  "convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-scf-to-cf,"                  \
  "convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts"

// A closed program in the making: mlir-runner passes no arguments and has no external functions.
typedef struct {
  Text module;
  Text body; // of the function in hand
  unsigned values;
} Closer;

static void print_type(MlirType type, Text *out) {
  mlirTypePrint(type, ir_append_to_text, out);
}

static bool is_number(MlirType type) {
  return mlirTypeIsAInteger(type) || mlirTypeIsAIndex(type) || mlirTypeIsAFloat(type);
}

static bool is_plain_memref(MlirType type) {
  return mlirTypeIsAMemRef(type) && mlirShapedTypeHasStaticShape(type) &&
         mlirAffineMapIsIdentity(mlirMemRefTypeGetAffineMap(type)) &&
         is_number(mlirShapedTypeGetElementType(type));
}

// Defines a value full of `fill` and appends its name. False when the type is beyond this.
static bool define_value(Closer *closer, MlirType type, unsigned fill, Text *names) {
  bool is_memref = is_plain_memref(type), is_shaped = is_memref || mlirTypeIsAVector(type);
  MlirType lane = is_shaped ? mlirShapedTypeGetElementType(type) : type;
  if (!is_number(lane))
    return false;
  if (mlirTypeIsAInteger(lane) && mlirIntegerTypeGetWidth(lane) < 3)
    fill %= 2;
  char literal[32];
  snprintf(literal, sizeof literal, "%s%u%s%s", is_shaped ? "dense<" : "", fill,
           mlirTypeIsAFloat(lane) ? ".0" : "", is_shaped ? ">" : "");
  unsigned value = closer->values++;
  if (is_memref) {
    text_printf(&closer->module, "memref.global \"private\" @bench%u : ", value);
    print_type(type, &closer->module);
    text_printf(&closer->module, " = %s\n", literal);
    text_printf(&closer->body, "%%v%u = memref.get_global @bench%u : ", value, value);
  } else {
    text_printf(&closer->body, "%%v%u = arith.constant %s : ", value, literal);
  }
  print_type(type, &closer->body);
  text_putc(&closer->body, '\n');
  text_printf(names, "%s%%v%u", names->length ? ", " : "", value);
  return true;
}

static MlirType type_of(MlirOperation function) {
  return mlirTypeAttrGetValue(ir_attr(function, "function_type"));
}

// Gives a declaration a body that returns ones.
static bool define_external(Closer *closer, MlirOperation function) {
  MlirType type = type_of(function);
  Text names = {0}, types = {0};
  bool defined = true;
  text_clear(&closer->body);
  for (intptr_t i = 0; i < mlirFunctionTypeGetNumResults(type); i++) {
    defined &= define_value(closer, mlirFunctionTypeGetResult(type, i), 1, &names);
    text_puts(&types, i ? ", " : "");
    print_type(mlirFunctionTypeGetResult(type, i), &types);
  }
  text_printf(&closer->module, "func.func private @%s(", ir_symbol_name(function));
  for (intptr_t i = 0; i < mlirFunctionTypeGetNumInputs(type); i++) {
    text_printf(&closer->module, "%s%%a%td: ", i ? ", " : "", i);
    print_type(mlirFunctionTypeGetInput(type, i), &closer->module);
  }
  text_printf(&closer->module, ") -> (%s) {\n%sreturn %s%s%s\n}\n", text_string(&types),
              text_string(&closer->body), text_string(&names), names.length ? " : " : "",
              text_string(&types));
  text_free(&names);
  text_free(&types);
  return defined;
}

// @main calls the entry once an input, and returns the sum of its first results, which are i64.
static bool define_main(Closer *closer, MlirType type) {
  Text names = {0};
  bool defined = true;
  text_clear(&closer->body);
  text_puts(&closer->body, "%sum0 = arith.constant 0 : i64\n");
  for (unsigned input = 0; input < CAMPAIGN_INPUTS; input++) {
    text_clear(&names);
    for (intptr_t i = 0; i < mlirFunctionTypeGetNumInputs(type); i++)
      defined &= define_value(closer, mlirFunctionTypeGetInput(type, i), input, &names);
    text_printf(&closer->body, "%%r%u:%td = call @" GENERATED_ENTRY "(%s) : ", input,
                mlirFunctionTypeGetNumResults(type), text_string(&names));
    print_type(type, &closer->body);
    text_printf(&closer->body, "\n%%sum%u = arith.addi %%sum%u, %%r%u#0 : i64\n", input + 1, input,
                input);
  }
  text_printf(&closer->module, "func.func @main() -> i64 {\n%sreturn %%sum%d : i64\n}\n",
              text_string(&closer->body), CAMPAIGN_INPUTS);
  text_free(&names);
  return defined;
}

static bool close_op(Closer *closer, MlirOperation op) {
  bool is_function = ir_op_is(op, "func.func");
  if (is_function && mlirBlockIsNull(mlirRegionGetFirstBlock(mlirOperationGetFirstRegion(op))))
    return define_external(closer, op);
  ir_print(op, &closer->module);
  text_putc(&closer->module, '\n');
  return !is_function || !string_equal(ir_symbol_name(op), GENERATED_ENTRY) ||
         define_main(closer, type_of(op));
}

static bool write_closed_program(const Workload *workload, uint64_t seed, const char *path) {
  MlirModule module = bench_generate(workload, seed);
  Closer closer = {0};
  bool closed = true;
  FOR_EACH_OP (op, mlirModuleGetBody(module))
    closed &= close_op(&closer, op);
  FILE *file = fopen(path, "w");
  if (!file || fputs(text_string(&closer.module), file) == EOF || fclose(file))
    die_bad_input("cannot write %s: %s", path, strerror(errno));
  text_free(&closer.module);
  text_free(&closer.body);
  mlirModuleDestroy(module);
  return closed;
}

static void append_run(Text *command, const char *path, const char *passes, const char *library) {
  text_printf(command, "mlir-opt --pass-pipeline='builtin.module(%s" LOWERING ")' ", passes);
  shell_quote(command, path);
  text_puts(command, " | mlir-runner -e main --entry-point-result=i64 --shared-libs=");
  shell_quote(command, library);
}

double bench_usual_loop(const Workload *workload, size_t sample, const char *runner_library) {
  char *folder = folder_make_temporary_or_die();
  Text path = {0}, command = {0}, output = {0};
  text_printf(&path, "%s/program.mlir", folder);
  append_run(&command, path.data, "", runner_library);
  text_puts(&command, " && ");
  append_run(&command, path.data, BENCH_PIPELINE ",", runner_library);

  size_t ran = 0, tried = 0;
  double seconds = 0;
  while (ran < sample && tried < workload->seeds.count && tried < 3 * sample) {
    if (!write_closed_program(workload, workload->seeds.items[tried++], path.data))
      continue;
    text_clear(&output);
    double start = bench_child_usage().cpu_seconds;
    if (!bench_shell(text_string(&command), &output))
      continue;
    seconds += bench_child_usage().cpu_seconds - start;
    ran++;
  }
  bench_remove_folder(folder);
  if (!ran)
    die_bad_input("mlir-opt and mlir-runner ran none of %zu programs:\n%s", tried,
                  text_string(&output));
  printf("usual loop: %.0f ms, %.1f cases per CPU second\n", 1e3 * seconds / ran, ran / seconds);
  printf("  on %zu of the same programs; %zu others could not be run natively\n", ran, tried - ran);
  text_free(&path);
  text_free(&command);
  text_free(&output);
  return seconds / ran;
}
