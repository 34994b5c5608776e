// pipeline: builtin.module(func.func(affine-scalrep))
// verdict: ok
// fails on: asserting
// likely cause: A bound that is constant is taken to have one result, though a `min` of constants has several.
// signature: affine-scalrep|crash|assertion in AffineMap.cpp, mlir::AffineMap::getSingleConstantResult: isSingleConstant() && "map must have a single constant result"
module {
  func.func @test(%arg0: i32, %arg1: memref<i32>) {
    affine.parallel (%arg2) = (0) to (min(0, 0)) {
      affine.store %arg0, %arg1[] : memref<i32>
      %0 = affine.load %arg1[] : memref<i32>
    }
    return
  }
}
