// For all that the pass knows, the store writes what the loads read, so they merge only once it is
// removed as dead. One run of the pass must do both.
// pipeline: affine-scalrep
// verdict: ok
// leaves: 1 affine.load, 0 affine.store, 0 memref.alloca
func.func @merge(%table: memref<memref<8xi32>>) -> i32 {
  %scratch = memref.alloca() : memref<8xi32>
  %buffer = memref.load %table[] : memref<memref<8xi32>>
  %before = affine.load %buffer[0] : memref<8xi32>
  affine.store %before, %scratch[0] : memref<8xi32>
  %kept = affine.load %scratch[0] : memref<8xi32>
  %after = affine.load %buffer[0] : memref<8xi32>
  %sum = arith.addi %kept, %after : i32
  return %sum : i32
}
