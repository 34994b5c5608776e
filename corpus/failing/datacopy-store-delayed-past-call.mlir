// pipeline: builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))
// verdict: miscompile
// returns: 7
// after the pass: 3
// likely cause: `affineDataCopyGenerate` keeps a memref in its fast buffer across ops that reach it by another name, such as a call.
// confirm: confirmed
// found by: generator
memref.global "private" @g : memref<1xi32> = dense<3>
func.func @peek() -> i32 {
  %c0 = arith.constant 0 : index
  %m = memref.get_global @g : memref<1xi32>
  %v = memref.load %m[%c0] : memref<1xi32>
  return %v : i32
}
func.func @main() -> i32 {
  %new = arith.constant 7 : i32
  %m = memref.get_global @g : memref<1xi32>
  affine.store %new, %m[0] : memref<1xi32>
  %r = func.call @peek() : () -> i32
  return %r : i32
}
