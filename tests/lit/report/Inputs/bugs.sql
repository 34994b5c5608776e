-- Replaces a database's bugs with 200 of known shape. Requires a campaign.
DELETE FROM cases;
DELETE FROM hits;
DELETE FROM bugs;
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 200)
INSERT INTO bugs (id, reduced, signature, pass, title, status, opened_by)
SELECT n, 1, n, iif(n % 2, 'affine-scalrep', 'sroa'), 'case ' || n, iif(n = 126, 'reported', 'new'), 1
FROM numbers;
INSERT INTO hits (cheap_signature, campaign, bug, hits) SELECT id, 1, id, id * 37 % 211 FROM bugs;
INSERT INTO cases (bug, campaign, cheap_signature, profile, seed, forced_on, forced_off, size,
  forced_pipeline, command, verdict, ops, pipeline, detail, witness, ir)
SELECT id, 1, id, 'affine', 0, 0, 0, 0, 0, '', iif(id % 3, 'miscompile', 'crash'), 11,
  'builtin.module(func.func(affine-scalrep))',
  iif(id % 3, 'result 0: expected 7, got 3', 'input.mlir:3:5: error: a diagnostic'),
  iif(id % 3, 'cause: the memref.load at line 10 saw the affine.vector_store at line 8; '
    || 'after the pass it sees the memref.store at line 7', ''),
'module {
  func.func @"</script><b>"() -> i32 {
    %alloca = memref.alloca() : memref<4xi32>
    %c3 = arith.constant 3 : index
    %c3_i32 = arith.constant 3 : i32
    %cst = arith.constant dense<7> : vector<4xi32>
    memref.store %c3_i32, %alloca[%c3] : memref<4xi32>
    affine.vector_store %cst, %alloca[0] : memref<4xi32>, vector<4xi32>
    affine.store %c3_i32, %alloca[0] : memref<4xi32>
    %0 = memref.load %alloca[%c3] : memref<4xi32>
    return %0 : i32
  }
}
' FROM bugs;
UPDATE bugs SET title = '</script><img src=x onerror="injected=true"><!-- ''naïve'' 例',
  link = 'https://example.org/?a=1&b="2"' WHERE id = 1;
UPDATE bugs SET link = 'javascript:injected=true' WHERE id = 2;
