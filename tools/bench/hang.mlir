// pipeline: builtin.module(canonicalize,sroa,mem2reg)
// A generated program on which canonicalize never ends, for reduce.sh.
module {
  func.func @test(%arg0: i32, %arg1: i8) -> (i64, i8) {
    %c1000003_i64 = arith.constant 1000003 : i64
    %true = arith.constant true
    %c0_i32 = arith.constant 0 : i32
    %c-1_i32 = arith.constant -1 : i32
    %c6 = arith.constant 6 : index
    %false = arith.constant false
    %c3_i32 = arith.constant 3 : i32
    %c3 = arith.constant 3 : index
    %c7 = arith.constant 7 : index
    %c0 = arith.constant 0 : index
    %c5 = arith.constant 5 : index
    %c1 = arith.constant 1 : index
    %c0_i64 = arith.constant 0 : i64
    %alloc = memref.alloc() : memref<i64>
    memref.store %c0_i64, %alloc[] : memref<i64>
    %alloca = memref.alloca() : memref<i8>
    %c2_i8 = arith.constant 2 : i8
    memref.store %c2_i8, %alloca[] : memref<i8>
    %alloca_0 = memref.alloca() {alignment = 64 : i64} : memref<2x8xi8>
    %0 = memref.get_global @table1 : memref<2x8xi8>
    memref.copy %0, %alloca_0 : memref<2x8xi8> to memref<2x8xi8>
    %alloca_1 = memref.alloca() : memref<2x8xi8>
    %1 = memref.get_global @table1 : memref<2x8xi8>
    memref.copy %1, %alloca_1 : memref<2x8xi8> to memref<2x8xi8>
    %alloca_2 = memref.alloca() {alignment = 64 : i64} : memref<2x8xi8>
    %2 = memref.get_global @table2 : memref<2x8xi8>
    memref.copy %2, %alloca_2 : memref<2x8xi8> to memref<2x8xi8>
    %alloca_3 = memref.alloca() : memref<2x8xi8>
    %3 = memref.get_global @table2 : memref<2x8xi8>
    memref.copy %3, %alloca_3 : memref<2x8xi8> to memref<2x8xi8>
    %4 = memref.load %alloca[] : memref<i8>
    affine.store %4, %alloca_1[1, 3] : memref<2x8xi8>
    %5:2 = call @swap3(%alloca, %alloca) : (memref<i8>, memref<i8>) -> (memref<i8>, memref<i8>)
    cf.br ^bb1(%alloca_0 : memref<2x8xi8>)
  ^bb1(%6: memref<2x8xi8>):  // pred: ^bb0
    %7 = memref.load %alloca[] : memref<i8>
    %c9_i8 = arith.constant 9 : i8
    %c16_i8 = arith.constant 16 : i8
    cf.br ^bb8(%c9_i8, %c16_i8 : i8, i8)
  ^bb2:  // 2 preds: ^bb9, ^bb9
    %c37_i8 = arith.constant 37 : i8
    %8 = arith.addi %56, %c37_i8 : i8
    memref.store %8, %6[%c1, %c5] : memref<2x8xi8>
    %9 = arith.trunci %54 : i8 to i1
    %c44_i8 = arith.constant 44 : i8
    %10 = arith.addi %56, %c44_i8 : i8
    %c51_i8 = arith.constant 51 : i8
    %11 = arith.addi %57, %c51_i8 : i8
    %c58_i8 = arith.constant 58 : i8
    %c65_i8 = arith.constant 65 : i8
    cf.cond_br %9, ^bb3(%10, %11 : i8, i8), ^bb3(%c58_i8, %c65_i8 : i8, i8)
  ^bb3(%12: i8, %13: i8):  // 2 preds: ^bb2, ^bb2
    memref.store %13, %alloca[] : memref<i8>
    %14:2 = call @swap5(%alloca_3, %alloca_0) : (memref<2x8xi8>, memref<2x8xi8>) -> (memref<2x8xi8>, memref<2x8xi8>)
    %c72_i8 = arith.constant 72 : i8
    memref.store %c72_i8, %alloca_2[%c0, %c7] : memref<2x8xi8>
    %cast = memref.cast %6 : memref<2x8xi8> to memref<2x?xi8>
    %subview = memref.subview %cast[1, 5] [1, 1] [-1, 1] : memref<2x?xi8> to memref<1x1xi8, strided<[?, 1], offset: ?>>
    %subview_4 = memref.subview %subview[0, 0] [1, 1] [1, 1] : memref<1x1xi8, strided<[?, 1], offset: ?>> to memref<1x1xi8, strided<[?, 1], offset: ?>>
    %assume_align = memref.assume_alignment %cast, 1 : memref<2x?xi8>
    %c79_i8 = arith.constant 79 : i8
    affine.store %c79_i8, %assume_align[1, 2] : memref<2x?xi8>
    %cast_5 = memref.cast %6 : memref<2x8xi8> to memref<2x8xi8, strided<[?, 1]>>
    %collapse_shape = memref.collapse_shape %cast_5 [[0, 1]] : memref<2x8xi8, strided<[?, 1]>> into memref<16xi8, strided<[1]>>
    %15 = affine.load %subview_4[0, 0] : memref<1x1xi8, strided<[?, 1], offset: ?>>
    %16 = memref.load %assume_align[%c0, %c3] : memref<2x?xi8>
    %17 = affine.load %subview_4[0, 0] : memref<1x1xi8, strided<[?, 1], offset: ?>>
    %18 = affine.load %assume_align[1, 2] : memref<2x?xi8>
    %19 = arith.addi %18, %17 : i8
    affine.store %19, %subview[0, 0] : memref<1x1xi8, strided<[?, 1], offset: ?>>
    %20 = affine.load %alloca_6[0, 6] : memref<2x8xi8>
    %c86_i8 = arith.constant 86 : i8
    %21 = arith.addi %20, %c86_i8 : i8
    affine.store %21, %cast[1, 4] : memref<2x?xi8>
    %c93_i8 = arith.constant 93 : i8
    %22 = arith.addi %20, %c93_i8 : i8
    cf.cond_br %false, ^bb5(%c3_i32 : i32), ^bb4(%22 : i8)
  ^bb4(%23: i8):  // pred: ^bb3
    affine.store %23, %6[1, 1] : memref<2x8xi8>
    %24 = affine.load %6[1, 1] : memref<2x8xi8>
    call @observe4(%24) : (i8) -> ()
    cf.br ^bb6
  ^bb5(%25: i32):  // 3 preds: ^bb3, ^bb7, ^bb7
    %c100_i8 = arith.constant 100 : i8
    %26 = arith.addi %16, %c100_i8 : i8
    memref.store %26, %alloca_6[%c1, %c6] : memref<2x8xi8>
    %27 = arith.addi %25, %c-1_i32 : i32
    %28 = arith.cmpi sgt, %25, %c0_i32 : i32
    %29 = arith.trunci %15 : i8 to i1
    %30 = arith.select %28, %29, %true : i1
    %c107_i8 = arith.constant 107 : i8
    %31 = arith.addi %17, %c107_i8 : i8
    cf.cond_br %30, ^bb6, ^bb7(%31 : i8)
  ^bb6:  // 2 preds: ^bb4, ^bb5
    %32 = memref.get_global @output6 : memref<2x8xi8>
    memref.copy %alloca_6, %32 : memref<2x8xi8> to memref<2x8xi8>
    %33 = memref.get_global @output7 : memref<2x8xi8>
    memref.copy %alloca_3, %33 : memref<2x8xi8> to memref<2x8xi8>
    %34 = memref.get_global @output8 : memref<2x8xi8>
    memref.copy %alloca_2, %34 : memref<2x8xi8> to memref<2x8xi8>
    %35 = memref.get_global @output9 : memref<2x8xi8>
    memref.copy %alloca_1, %35 : memref<2x8xi8> to memref<2x8xi8>
    %36 = memref.get_global @output10 : memref<2x8xi8>
    memref.copy %alloca_0, %36 : memref<2x8xi8> to memref<2x8xi8>
    %37 = memref.load %alloca[] : memref<i8>
    %c29_i8 = arith.constant 29 : i8
    %38 = arith.addi %37, %c29_i8 : i8
    %39 = arith.addi %16, %15 : i8
    %40 = arith.addi %39, %12 : i8
    %41 = arith.addi %40, %7 : i8
    %42 = arith.extsi %41 : i8 to i64
    %43 = memref.load %alloc[] : memref<i64>
    %44 = arith.muli %43, %c1000003_i64 : i64
    %45 = arith.addi %44, %42 : i64
    memref.store %45, %alloc[] : memref<i64>
    %46 = memref.load %alloc[] : memref<i64>
    return %46, %38 : i64, i8
  ^bb7(%47: i8):  // pred: ^bb5
    %48 = arith.addi %27, %c-1_i32 : i32
    %49 = arith.cmpi sgt, %27, %c0_i32 : i32
    %50 = arith.trunci %47 : i8 to i1
    %51 = arith.select %49, %50, %true : i1
    call @observe4(%47) : (i8) -> ()
    cf.cond_br %51, ^bb5(%48 : i32), ^bb5(%48 : i32)
  ^bb8(%52: i8, %53: i8):  // pred: ^bb1
    %c23_i8 = arith.constant 23 : i8
    affine.store %c23_i8, %5#1[] : memref<i8>
    %54 = affine.load %5#1[] : memref<i8>
    %55 = arith.addi %54, %53 : i8
    %c30_i8 = arith.constant 30 : i8
    call @observe4(%52) : (i8) -> ()
    cf.br ^bb9(%55, %c30_i8 : i8, i8)
  ^bb9(%56: i8, %57: i8):  // pred: ^bb8
    %58 = affine.load %alloca_1[1, 1] : memref<2x8xi8>
    %alloca_6 = memref.alloca() : memref<2x8xi8>
    %59 = memref.get_global @table1 : memref<2x8xi8>
    memref.copy %59, %alloca_6 : memref<2x8xi8> to memref<2x8xi8>
    %60 = arith.cmpi sgt, %57, %58 : i8
    call @observe4(%58) : (i8) -> ()
    call @observe4(%57) : (i8) -> ()
    call @observe4(%56) : (i8) -> ()
    cf.cond_br %60, ^bb2, ^bb2
  }
  memref.global "private" @table1 : memref<2x8xi8> = dense<[[-20, -19, -18, -17, -16, -15, -14, -13], [-12, -11, -10, -9, -8, -7, -6, -5]]>
  memref.global "private" @table2 : memref<2x8xi8> = dense<[[-60, -59, -58, -57, -56, -55, -54, -53], [-52, -51, -50, -49, -48, -47, -46, -45]]>
  func.func private @swap3(%arg0: memref<i8>, %arg1: memref<i8>) -> (memref<i8>, memref<i8>) {
    return %arg1, %arg0 : memref<i8>, memref<i8>
  }
  func.func private @observe4(i8)
  func.func private @swap5(%arg0: memref<2x8xi8>, %arg1: memref<2x8xi8>) -> (memref<2x8xi8>, memref<2x8xi8>) {
    return %arg1, %arg0 : memref<2x8xi8>, memref<2x8xi8>
  }
  memref.global "private" @output6 : memref<2x8xi8> = dense<[[-100, -99, -98, -97, -96, -95, -94, -93], [-92, -91, -90, -89, -88, -87, -86, -85]]>
  memref.global "private" @output7 : memref<2x8xi8> = dense<[[-60, -59, -58, -57, -56, -55, -54, -53], [-52, -51, -50, -49, -48, -47, -46, -45]]>
  memref.global "private" @output8 : memref<2x8xi8> = dense<[[-20, -19, -18, -17, -16, -15, -14, -13], [-12, -11, -10, -9, -8, -7, -6, -5]]>
  memref.global "private" @output9 : memref<2x8xi8> = dense<[[20, 21, 22, 23, 24, 25, 26, 27], [28, 29, 30, 31, 32, 33, 34, 35]]>
  memref.global "private" @output10 : memref<2x8xi8> = dense<[[-100, -99, -98, -97, -96, -95, -94, -93], [-92, -91, -90, -89, -88, -87, -86, -85]]>
}
