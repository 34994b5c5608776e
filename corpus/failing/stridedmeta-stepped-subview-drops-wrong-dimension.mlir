// pipeline: builtin.module(expand-strided-metadata)
// verdict: miscompile
// fails on: 22, asserting, torch, heir, iree
// likely cause: inferred from behaviour: the dimension that a subview drops is found by the strides of its source, which a step has changed, so the next view gets the stride of another.
// confirm: not visible natively
// found by: generator
// signature: expand-strided-metadata|miscompile|a subview with a step that drops a dimension
// rule 50: has a subview that drops a dimension; lacks a collapsed shape
module {
  func.func @test(%arg0: memref<1x2x4xi32>, %arg1: i32) {
    %c1 = arith.constant 1 : index
    %subview = memref.subview %arg0[0, 0, 0] [%c1, 2, %c1] [2, 1, %c1] : memref<1x2x4xi32> to memref<?x2x?xi32, strided<[16, 4, ?]>>
    %subview_0 = memref.subview %subview[0, 0, 0] [1, 2, 1] [3, %c1, %c1] : memref<?x2x?xi32, strided<[16, 4, ?]>> to memref<1x2xi32, strided<[48, ?]>>
    %cast = memref.cast %subview_0 : memref<1x2xi32, strided<[48, ?]>> to memref<1x?xi32, strided<[48, ?], offset: ?>>
    %expand_shape = memref.expand_shape %cast [[0], [1, 2]] output_shape [1, %c1, 2] : memref<1x?xi32, strided<[48, ?], offset: ?>> into memref<1x?x2xi32, strided<[48, ?, ?], offset: ?>>
    %subview_1 = memref.subview %expand_shape[0, 0, %c1] [1, %c1, %c1] [1, 1, 1] : memref<1x?x2xi32, strided<[48, ?, ?], offset: ?>> to memref<?x?xi32, strided<[?, ?], offset: ?>>
    affine.store %arg1, %subview_1[0, 0] : memref<?x?xi32, strided<[?, ?], offset: ?>>
    return
  }
}
