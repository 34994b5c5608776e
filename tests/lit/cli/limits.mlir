// Unrolling this loop in full would take minutes and hundreds of gigabytes.
// RUN: %exits 1 %slotsmith check %s --cpu-limit 100ms | FileCheck %s --check-prefix=CPU
// CPU: @f: hang in affine-loop-unroll: the pass exceeds 0.1 s of CPU time
// RUN: %exits 1 %slotsmith check %s --cpu-limit 5m --memory-limit 200 | FileCheck %s
// CHECK: @f: hang in affine-loop-unroll: the pass exceeds 200 MB of memory

// pipeline: affine-loop-unroll{unroll-factor=-1}
func.func @f(%m: memref<?xindex>) {
  affine.for %i = 0 to 1000000000 {
    affine.store %i, %m[%i] : memref<?xindex>
  }
  return
}
