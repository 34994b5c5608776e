// An op on many lanes takes many steps, or a mutant that loops over it would stall a campaign.
// RUN: %slotsmith check %s --pipeline cse --fuel 100 | FileCheck %s
// CHECK: @narrow: ok
// CHECK: @wide: out-of-fuel
func.func @narrow(%x: i32) -> i32 {
  %all = vector.broadcast %x : i32 to vector<8xi32>
  %one = vector.extract %all[0] : i32 from vector<8xi32>
  return %one : i32
}
func.func @wide(%x: i32) -> i32 {
  %all = vector.broadcast %x : i32 to vector<8192xi32>
  %one = vector.extract %all[0] : i32 from vector<8192xi32>
  return %one : i32
}
