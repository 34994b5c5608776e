// The interpreter's speed on an affine nest.
#include "tools/bench/bench.h"

#include "oracle/oracle.h"
#include "support/ir.h"

#include <stdio.h>

// Only the innermost body counts: three loads, a multiply, an add and a store. Loop control and
// index arithmetic are timed, but not counted.
enum { SIDE = 128, BODY_OPS = 6, RUNS = 5 };

#define MATRIX "memref<128x128xi32>"
static const char matrix_product[] = "memref.global @a : " MATRIX " = dense<2>\n"
                                     "memref.global @b : " MATRIX " = dense<3>\n"
                                     "memref.global @c : " MATRIX " = dense<0>\n"
                                     "func.func @main() -> i32 {\n"
                                     "  %a = memref.get_global @a : " MATRIX "\n"
                                     "  %b = memref.get_global @b : " MATRIX "\n"
                                     "  %c = memref.get_global @c : " MATRIX "\n"
                                     "  affine.for %i = 0 to 128 {\n"
                                     "    affine.for %j = 0 to 128 {\n"
                                     "      affine.for %k = 0 to 128 {\n"
                                     "        %x = affine.load %a[%i, %k] : " MATRIX "\n"
                                     "        %y = affine.load %b[%k, %j] : " MATRIX "\n"
                                     "        %z = affine.load %c[%i, %j] : " MATRIX "\n"
                                     "        %product = arith.muli %x, %y : i32\n"
                                     "        %sum = arith.addi %z, %product : i32\n"
                                     "        affine.store %sum, %c[%i, %j] : " MATRIX "\n"
                                     "      }\n"
                                     "    }\n"
                                     "  }\n"
                                     "  %last = affine.load %c[127, 127] : " MATRIX "\n"
                                     "  return %last : i32\n"
                                     "}\n";

void bench_interpreter(MlirContext context) {
  MlirModule module = mlirModuleCreateParse(context, ir_ref(matrix_product));
  if (mlirModuleIsNull(module))
    die_internal("the matrix product does not parse");
  Arena arena = {0};
  Text output = {0}, remarks = {0};
  Oracle *oracle = oracle_create(context);
  const Program *program = oracle_import(oracle, &arena, mlirModuleGetOperation(module));
  double start = bench_cpu_seconds();
  for (int run = 0; run < RUNS; run++) {
    text_clear(&output);
    oracle_run(oracle, program, "main", &(OracleOptions){0}, &output, &remarks);
    if (strtol(text_string(&output), NULL, 10) != 2 * 3 * SIDE)
      die_internal("the matrix product is wrong: %s%s", text_string(&output),
                   text_string(&remarks));
  }
  double ops = (double)RUNS * BODY_OPS * SIDE * SIDE * SIDE;
  printf("interpreter: %.0f million scalar ops per CPU second\n",
         ops / (bench_cpu_seconds() - start) / 1e6);
  text_free(&output);
  text_free(&remarks);
  arena_free(&arena);
  oracle_destroy(oracle);
  mlirModuleDestroy(module);
}
