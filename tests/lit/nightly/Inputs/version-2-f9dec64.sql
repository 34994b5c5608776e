-- A database as commit f9dec64 wrote it: a campaign, a mark, a retest, and another campaign.
PRAGMA application_id = 0x534c4f54;
PRAGMA user_version = 2;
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
INSERT INTO campaigns VALUES(1,'6AABDC4F1302E85A1DB4594AE833720E','2026-12-29 05:41:09','2026-12-29 05:41:09','MLIR 22.1.8','slotsmith fuzz --seed 1 --cases 400 --jobs 1 --size 8 --profile memref,llvm --pipeline mem2reg',1,0,4,1000000,2048,10.0,0.33771738599989475915,400,258,0,0,1,1);
INSERT INTO campaigns VALUES(2,'6D2615E63ABED8500F49ECE8888CFF2D','2026-12-29 05:41:10','2026-12-29 05:41:11','MLIR 22.1.8','slotsmith fuzz --seed 1 --cases 400 --jobs 1 --size 8 --profile memref,llvm --pipeline mem2reg',1,0,4,1000000,2048,10.0,0.52497343999993972829,400,258,0,0,1,0);
CREATE TABLE verdicts ( -- a campaign's cases, by verdict
  campaign INTEGER NOT NULL REFERENCES campaigns,
  verdict TEXT NOT NULL,
  cases INTEGER NOT NULL,
  PRIMARY KEY (campaign, verdict)
);
INSERT INTO verdicts VALUES(1,'ok',399);
INSERT INTO verdicts VALUES(1,'miscompile',1);
INSERT INTO verdicts VALUES(2,'ok',399);
INSERT INTO verdicts VALUES(2,'miscompile',1);
CREATE TABLE samples ( -- running totals, ever further apart
  campaign INTEGER NOT NULL REFERENCES campaigns,
  seconds REAL NOT NULL,
  cases INTEGER NOT NULL,
  bugs INTEGER NOT NULL
);
INSERT INTO samples VALUES(1,0.014063036999687028583,0,0);
INSERT INTO samples VALUES(1,0.33771738599989475915,400,1);
INSERT INTO samples VALUES(2,0.013706899999760935315,0,0);
INSERT INTO samples VALUES(2,0.52497343999993972829,400,1);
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
INSERT INTO bugs VALUES(1,1,'mem2reg|miscompile|a copy becomes a misaligned store','mem2reg','a copy becomes a misaligned store','reported','https://example.org/1',NULL,1,'2026-12-29 05:41:09','2026-12-29 05:41:11');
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
INSERT INTO hits VALUES('mem2reg|miscompile|new UB: a misaligned access',1,1,1,1);
INSERT INTO hits VALUES('mem2reg|miscompile|new UB: a misaligned access',2,1,0,1);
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
INSERT INTO cases VALUES(2,1,1,'mem2reg|miscompile|new UB: a misaligned access','llvm',8292569969168003,0,0,8,2,'slotsmith gen --profile llvm --seed 8292569969168003 --size 8 --pipeline mem2reg','miscompile',18,'builtin.module(mem2reg)','new undefined behaviour: llvm.store at line 14: a misaligned access: it needs 2, at offset 3 of an allocation aligned to 64',replace('inputs:\n  %arg0 = 6\n  %arg1 = 2\n  %arg2 = 6\n  %arg3 = 1\nobserved: how the run ends\nexpected: a return after 13 steps\nactual:   new undefined behaviour: llvm.store at line 14: a misaligned access: it needs 2, at offset 3 of an allocation aligned to 64\n','\n',char(10)),replace('// pipeline: builtin.module(mem2reg)\nmodule attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "big", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>} {\n  llvm.func @test(%arg0: i32, %arg1: i32, %arg2: i16, %arg3: i16) -> i64 {\n    %0 = llvm.mlir.constant(1 : i32) : i32\n    %1 = llvm.mlir.addressof @digest1 : !llvm.ptr\n    %2 = llvm.alloca %0 x i16 : (i32) -> !llvm.ptr\n    %3 = llvm.mlir.addressof @table2 : !llvm.ptr\n    "llvm.intr.memcpy.inline"(%2, %3) <{isVolatile = false, len = 2 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()\n    %4 = llvm.mlir.constant(2 : i16) : i16\n    %5 = llvm.add %arg2, %4 : i16\n    llvm.store %5, %2 : i16, !llvm.ptr\n    %6 = llvm.mlir.addressof @out3 : !llvm.ptr\n    %7 = llvm.getelementptr %6[3] : (!llvm.ptr) -> !llvm.ptr, i8\n    "llvm.intr.memcpy.inline"(%7, %2) <{isVolatile = false, len = 2 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()\n    %8 = llvm.load %1 : !llvm.ptr -> i64\n    llvm.return %8 : i64\n  }\n  llvm.mlir.global internal @digest1(#llvm.zero) {addr_space = 0 : i32, alignment = 8 : i64} : !llvm.array<8 x i8>\n  llvm.mlir.global internal @table2("0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvw") {addr_space = 0 : i32, alignment = 64 : i64}\n  llvm.mlir.global external @out3(#llvm.zero) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<5 x i8>\n}\n','\n',char(10)),'miscompile',6,'builtin.module(mem2reg)','new undefined behaviour: llvm.store at line 6: a misaligned access: it needs 2, at offset 0 of an allocation aligned to 1',replace('inputs:\n  %arg0 = [-18, 7], aligned to 1\nobserved: how the run ends\nexpected: a return after 4 steps\nactual:   new undefined behaviour: llvm.store at line 6: a misaligned access: it needs 2, at offset 0 of an allocation aligned to 1\n','\n',char(10)),replace('// pipeline: builtin.module(mem2reg)\nmodule attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>>} {\n  llvm.func @test(%arg0: !llvm.ptr) {\n    %0 = llvm.mlir.constant(1 : i32) : i32\n    %1 = llvm.alloca %0 x i16 : (i32) -> !llvm.ptr\n    "llvm.intr.memcpy.inline"(%arg0, %1) <{isVolatile = false, len = 2 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()\n    llvm.return\n  }\n}\n','\n',char(10)));
CREATE TABLE lineage ( -- what a campaign started from
  campaign INTEGER PRIMARY KEY REFERENCES campaigns,
  follows INTEGER NOT NULL, -- the newest campaign of its database then, or 0
  stamp TEXT NOT NULL       -- stands for the compiler's files and slotsmith's signatures
);
INSERT INTO lineage VALUES(1,0,'MLIR 22.1.8 657cf228beee3a1f');
INSERT INTO lineage VALUES(2,1,'MLIR 22.1.8 657cf228beee3a1f');
CREATE TABLE origins ( -- name a row across copies of a database, through renaming and folding
  token TEXT PRIMARY KEY,
  reduced INTEGER NOT NULL, -- 0 when it was given to a provisional row
  bug INTEGER NOT NULL REFERENCES bugs
);
INSERT INTO origins VALUES('923379B2E88D5419A8DC1F3DA6F9F447',0,1);
INSERT INTO origins VALUES('58BCB83B1046B576CE43BBA25650A086',1,1);
CREATE TABLE marks ( -- the last change of a bug's status
  bug INTEGER PRIMARY KEY REFERENCES bugs ON DELETE CASCADE,
  made TEXT NOT NULL,      -- empty when that is not known
  cause TEXT NOT NULL,     -- user, shipped, came-back or now-fixed
  follows INTEGER NOT NULL -- it is news since this campaign
);
INSERT INTO marks VALUES(1,'2026-12-29 05:41:10.129','user',0);
CREATE TABLE retests ( -- a bug's last one
  bug INTEGER PRIMARY KEY REFERENCES bugs ON DELETE CASCADE,
  made TEXT NOT NULL,
  stamp TEXT NOT NULL
);
INSERT INTO retests VALUES(1,'2026-12-29 05:41:10.443','MLIR 22.1.8 657cf228beee3a1f');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('bugs',1);
INSERT INTO sqlite_sequence VALUES('cases',2);
CREATE INDEX hits_of_bug ON hits (bug, campaign, hits);
CREATE INDEX cases_of_bug ON cases (bug, reduced_ops, ops);
COMMIT;
