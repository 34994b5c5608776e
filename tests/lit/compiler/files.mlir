// DEFINE: %{fake} = --opt %S/Inputs/fake-opt.sh --opt-arg

// A pass that only the tool knows is taken, and one that it lacks is refused.
// RUN: %slotsmith opt %s --pipeline cse,my-promoter %{fake} renames | FileCheck %s --implicit-check-not=alloca
// CHECK: return %c7_i32
// RUN: %exits 2 %slotsmith check %s --pipeline promote-views --opt mlir-opt 2>&1 | FileCheck %s --check-prefix=LACKS
// LACKS: bad pipeline 'promote-views': mlir-opt fails: 'promote-views' does not refer

// Invalid output is a finding; input that the tool cannot read is none.
// RUN: %exits 1 %slotsmith check %corpus/failing/mem2reg-alloca-in-cfg-loop-default-value.mlir --opt mlir-opt | FileCheck %s --check-prefix=INVALID
// INVALID: invalid-ir in mem2reg: {{.*}}default-value.mlir:{{[0-9]+}}:3: error: operand #2 does not dominate
// RUN: %exits 3 %slotsmith check %s --pipeline mem2reg %{fake} lacks-memref | FileCheck %s --check-prefix=UNREAD
// UNREAD: unsupported: the tool cannot read the input: with no pass, {{.*}}unregistered dialect

// A bug of the tool alone is reduced through it, and exported with its command.
// RUN: rm -rf %t && mkdir %t
// RUN: %slotsmith reduce %s --pipeline mem2reg %{fake} crashes --jobs 1 --json | FileCheck %s --check-prefix=REDUCED
// REDUCED: "verdict":"crash","pass":"mem2reg"
// RUN: %slotsmith export %s %t/out --pipeline mem2reg %{fake} crashes
// RUN: cat %t/out/*.md | FileCheck %s --check-prefix=EXPORT
// EXPORT: **Version:** {{.*}}fake-opt.sh crashes ({{.*}}version
// EXPORT: fake-opt.sh crashes --pass-pipeline=

// RUN: %exits 1 %slotsmith check %s --pipeline mem2reg %{fake} miscompiles --baseline-opt mlir-opt --json | FileCheck %s --check-prefix=REGRESSION
// REGRESSION: "verdict":"miscompile"{{.*}}"baseline":"ok","baseline_detail":"","regression":true
// RUN: %exits 1 %slotsmith check %corpus/failing/mem2reg-scalable-vector-slot.mlir --baseline-opt mlir-opt | FileCheck %s --check-prefix=SHARED
// SHARED: the baseline fails too: crash
// RUN: %exits 1 %slotsmith check %corpus/failing/mem2reg-scalable-vector-slot.mlir --baseline-opt false | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: the baseline was not judged: unsupported

func.func @seven() -> i32 {
  %seven = arith.constant 7 : i32
  %slot = memref.alloca() : memref<i32>
  memref.store %seven, %slot[] : memref<i32>
  %value = memref.load %slot[] : memref<i32>
  return %value : i32
}
