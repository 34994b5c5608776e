-- A database as the first release wrote it: fuzz --seed 1 --cases 400 --size 8, then mark.
PRAGMA application_id = 0x534c4f54;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE campaigns (
  id INTEGER PRIMARY KEY,
  token TEXT NOT NULL UNIQUE DEFAULT (hex(randomblob(16))), -- names it across databases
  started TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
  finished TEXT,          -- null while it runs, and if it was killed
  compiler TEXT NOT NULL, -- its name and version
  options TEXT NOT NULL,  -- the command line
  seed INTEGER NOT NULL,
  aliasing INTEGER NOT NULL, -- up to cpu_seconds, what it judged under
  inputs INTEGER NOT NULL,
  fuel INTEGER NOT NULL,
  megabytes INTEGER NOT NULL,
  cpu_seconds REAL NOT NULL,
  seconds REAL NOT NULL DEFAULT 0,
  cases INTEGER NOT NULL DEFAULT 0,
  changed INTEGER NOT NULL DEFAULT 0,     -- cases whose memory accesses the passes changed
  unconfirmed INTEGER NOT NULL DEFAULT 0, -- failures that a fresh worker did not repeat
  faults INTEGER NOT NULL DEFAULT 0,      -- failures of slotsmith itself
  bugs INTEGER NOT NULL DEFAULT 0,        -- distinct ones, new or not
  new_bugs INTEGER NOT NULL DEFAULT 0
);
INSERT INTO campaigns VALUES(1,'2B0CE390C5310556F7A0044E73F56275','2026-12-25 16:20:59','2026-12-25 16:21:00','MLIR 22.1.8','slotsmith fuzz --seed 1 --cases 400 --jobs 1 --size 8 --profile memref,llvm --pipeline mem2reg --cpu-limit 1s --db v1.db',1,0,4,1000000,2048,1.0,0.099839778999012196436,400,256,0,0,2,2);
CREATE TABLE verdicts ( -- a campaign's cases, by verdict
  campaign INTEGER NOT NULL REFERENCES campaigns,
  verdict TEXT NOT NULL,
  cases INTEGER NOT NULL,
  PRIMARY KEY (campaign, verdict)
);
INSERT INTO verdicts VALUES(1,'ok',398);
INSERT INTO verdicts VALUES(1,'miscompile',1);
INSERT INTO verdicts VALUES(1,'invalid-ir',1);
CREATE TABLE samples ( -- running totals, ever further apart
  campaign INTEGER NOT NULL REFERENCES campaigns,
  seconds REAL NOT NULL,
  cases INTEGER NOT NULL,
  bugs INTEGER NOT NULL
);
INSERT INTO samples VALUES(1,0.0011755300001823343336,0,0);
INSERT INTO samples VALUES(1,0.099839778999012196436,400,2);
CREATE TABLE bugs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  reduced INTEGER NOT NULL, -- 0 for a provisional row
  signature TEXT NOT NULL,  -- the final one, or a provisional row's cheap one
  pass TEXT NOT NULL,
  title TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'new',
  link TEXT NOT NULL DEFAULT '',
  duplicate_of INTEGER REFERENCES bugs,
  opened_by INTEGER NOT NULL REFERENCES campaigns, -- found it, or again after a fix
  first_seen TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
  last_seen TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
  UNIQUE (signature, reduced)
);
INSERT INTO bugs VALUES(1,1,'mem2reg|crash|a trunc that does not narrow: N bits to N','mem2reg','a trunc that does not narrow: N bits to N','new','',NULL,1,'2026-12-25 16:20:59','2026-12-25 16:21:00');
INSERT INTO bugs VALUES(2,1,'mem2reg|miscompile|a wrong result, with a memory intrinsic','mem2reg','a wrong result, with a memory intrinsic','reported','https://example.org/2',NULL,1,'2026-12-25 16:20:59','2026-12-25 16:21:00');
CREATE TABLE folds ( -- provisional rows that proved to be another bug
  id INTEGER PRIMARY KEY,
  bug INTEGER NOT NULL REFERENCES bugs
);
CREATE TABLE hits ( -- a bug's share of a campaign's failures of one kind
  cheap_signature TEXT NOT NULL,
  campaign INTEGER NOT NULL REFERENCES campaigns,
  bug INTEGER NOT NULL REFERENCES bugs,
  reductions INTEGER NOT NULL DEFAULT 0, -- those that were reduced to this bug
  hits INTEGER NOT NULL DEFAULT 0,       -- those, and its share of the rest
  PRIMARY KEY (cheap_signature, campaign, bug)
) WITHOUT ROWID;
INSERT INTO hits VALUES('mem2reg|crash|a trunc that does not narrow: N bits to N',1,1,1,1);
INSERT INTO hits VALUES('mem2reg|miscompile|last written by llvm.intr.memmove, now by nothing',1,2,1,1);
CREATE TABLE cases ( -- a bug's smallest few; each failed in a fresh worker
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  bug INTEGER NOT NULL REFERENCES bugs,
  campaign INTEGER NOT NULL REFERENCES campaigns,
  cheap_signature TEXT NOT NULL, -- pass|class of verdict|symptom
  profile TEXT NOT NULL,         -- up to `command`, what the generator was given
  seed INTEGER NOT NULL,
  forced_on INTEGER NOT NULL,
  forced_off INTEGER NOT NULL,
  size INTEGER NOT NULL, -- 0 when the seed chose it
  forced_pipeline INTEGER NOT NULL, -- of the profile's, from 1; 0 likewise
  command TEXT NOT NULL, -- prints `ir` again
  verdict TEXT NOT NULL,
  ops INTEGER NOT NULL,
  pipeline TEXT NOT NULL, -- as mlir-opt takes it
  detail TEXT NOT NULL,
  witness TEXT NOT NULL, -- a counterexample, diagnostics or a backtrace
  ir TEXT NOT NULL,      -- the input, under its pipeline line
  reduced_verdict TEXT,  -- from here on, null until it is reduced
  reduced_ops INTEGER,
  reduced_pipeline TEXT,
  reduced_detail TEXT,
  reduced_witness TEXT,
  reduced_ir TEXT
);
INSERT INTO cases VALUES(3,1,1,'mem2reg|crash|a trunc that does not narrow: N bits to N','llvm',3693835478374830,0,0,8,2,'slotsmith gen --profile llvm --seed 3693835478374830 --size 8 --pipeline mem2reg','invalid-ir',12,'builtin.module(mem2reg)','a trunc that does not narrow: 2 bits to 8','',replace('// pipeline: builtin.module(mem2reg)\nmodule attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>} {\n  llvm.func @test(%arg0: i32) -> i64 {\n    %0 = llvm.mlir.constant(1 : i32) : i32\n    %1 = llvm.mlir.addressof @digest1 : !llvm.ptr\n    %2 = llvm.alloca %0 x i2 : (i32) -> !llvm.ptr\n    %3 = llvm.load %2 : !llvm.ptr -> i8\n    %4 = llvm.mlir.addressof @out2 : !llvm.ptr\n    llvm.store %3, %4 : i8, !llvm.ptr\n    %5 = llvm.load %1 : !llvm.ptr -> i64\n    llvm.return %5 : i64\n  }\n  llvm.mlir.global internal @digest1(#llvm.zero) {addr_space = 0 : i32, alignment = 8 : i64} : !llvm.array<8 x i8>\n  llvm.mlir.global external @out2(#llvm.zero) {addr_space = 0 : i32, alignment = 1 : i64} : !llvm.array<1 x i8>\n}\n','\n',char(10)),'invalid-ir',6,'builtin.module(mem2reg)','a trunc that does not narrow: 2 bits to 8','',replace('// pipeline: builtin.module(mem2reg)\nmodule attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>} {\n  llvm.func @test() {\n    %0 = llvm.mlir.constant(1 : i32) : i32\n    %1 = llvm.alloca %0 x i2 : (i32) -> !llvm.ptr\n    %2 = llvm.load %1 : !llvm.ptr -> i8\n    llvm.return\n  }\n}\n','\n',char(10)));
INSERT INTO cases VALUES(4,2,1,'mem2reg|miscompile|last written by llvm.intr.memmove, now by nothing','llvm',6064789097221980,0,0,8,2,'slotsmith gen --profile llvm --seed 6064789097221980 --size 8 --pipeline mem2reg','miscompile',20,'builtin.module(mem2reg)','byte 0 of @out3, at the return at line 18: expected 48, got 0',replace('inputs:\n  %arg0 = [6, 3]\n  %arg1 = 2\nobserved: byte 0 of @out3, at the return at line 18\nexpected: 48\nactual:   0\ncause:    that memory was last written by the llvm.intr.memmove at line 16; after the pass by nothing in the run\n','\n',char(10)),replace('// pipeline: builtin.module(mem2reg)\nmodule attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>} {\n  llvm.func @test(%arg0: !llvm.ptr {llvm.align = 8 : i64, llvm.dereferenceable = 8 : i64}, %arg1: i32) -> i64 {\n    %0 = llvm.mlir.constant(32 : i32) : i32\n    %1 = llvm.mlir.constant(32 : i64) : i64\n    %2 = llvm.mlir.constant(1 : i32) : i32\n    %3 = llvm.mlir.addressof @digest1 : !llvm.ptr\n    %4 = llvm.alloca %2 x !llvm.struct<(f32, f64, i16, f64)> : (i32) -> !llvm.ptr\n    %5 = llvm.mlir.addressof @table2 : !llvm.ptr\n    %6 = llvm.getelementptr %4[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(f32, f64, i16, f64)>\n    %7 = llvm.getelementptr %6[0] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(f32, f64, i16, f64)>\n    %8 = llvm.getelementptr inbounds %7[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32)>\n    "llvm.intr.memcpy"(%8, %5, %1) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()\n    %9 = llvm.mlir.addressof @out3 : !llvm.ptr\n    %10 = llvm.getelementptr inbounds %4[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(f32, f64, i16, f64)>\n    "llvm.intr.memmove"(%9, %10, %0) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()\n    %11 = llvm.load %3 : !llvm.ptr -> i64\n    llvm.return %11 : i64\n  }\n  llvm.mlir.global internal @digest1(#llvm.zero) {addr_space = 0 : i32, alignment = 8 : i64} : !llvm.array<8 x i8>\n  llvm.mlir.global internal @table2("0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvw") {addr_space = 0 : i32, alignment = 64 : i64}\n  llvm.mlir.global external @out3(#llvm.zero) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<32 x i8>\n}\n','\n',char(10)),'miscompile',9,'builtin.module(mem2reg)','element 1 of %arg0, at the return at line 10: expected 3, got undef',replace('inputs:\n  %arg0 = [6, 3, 4, 7, 2, 5, 4, 2]\nobserved: element 1 of %arg0, at the return at line 10\nexpected: 3\nactual:   undef\ncause:    that memory was last written by the llvm.intr.memmove at line 9; after the pass by the llvm.store at line 9\n','\n',char(10)),replace('// pipeline: builtin.module(mem2reg)\nmodule attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>} {\n  llvm.func @test(%arg0: !llvm.ptr) {\n    %0 = llvm.mlir.constant(1 : i32) : i32\n    %1 = llvm.mlir.constant(32 : i32) : i32\n    %2 = llvm.mlir.constant(32 : i64) : i64\n    %3 = llvm.alloca %0 x !llvm.struct<(i32, i64, i32, i64)> : (i32) -> !llvm.ptr\n    "llvm.intr.memcpy"(%3, %arg0, %2) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()\n    "llvm.intr.memmove"(%arg0, %3, %1) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()\n    llvm.return\n  }\n}\n','\n',char(10)));
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('bugs',2);
INSERT INTO sqlite_sequence VALUES('cases',4);
CREATE INDEX hits_of_bug ON hits (bug, campaign, hits);
CREATE INDEX cases_of_bug ON cases (bug, reduced_ops, ops);
COMMIT;
