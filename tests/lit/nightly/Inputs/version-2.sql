-- A database as version 0.2.0 wrote it: a campaign, a mark, and another campaign.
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
INSERT INTO campaigns VALUES(1,'A2DDBD4A66EF85DFF09AE74A26EA7DCC','2026-12-25 19:51:06','2026-12-25 19:51:07','MLIR 22.1.8','slotsmith fuzz --seed 1 --cases 600 --jobs 1 --profile memref --pipeline mem2reg --fail-on none',1,0,4,1000000,2048,10.0,0.26197024200155283324,600,458,0,0,1,1);
INSERT INTO campaigns VALUES(2,'B5BDAEDF608EE83A58D2976EABAA0E3A','2026-12-25 19:51:07','2026-12-25 19:51:07','MLIR 22.1.8','slotsmith fuzz --seed 1 --cases 400 --jobs 1 --size 8 --profile memref,llvm --pipeline mem2reg --fail-on none',1,0,4,1000000,2048,10.0,0.064729200003057485446,400,258,0,0,1,1);
CREATE TABLE verdicts ( -- a campaign's cases, by verdict
  campaign INTEGER NOT NULL REFERENCES campaigns,
  verdict TEXT NOT NULL,
  cases INTEGER NOT NULL,
  PRIMARY KEY (campaign, verdict)
);
INSERT INTO verdicts VALUES(1,'ok',597);
INSERT INTO verdicts VALUES(1,'invalid-ir',3);
INSERT INTO verdicts VALUES(2,'ok',399);
INSERT INTO verdicts VALUES(2,'miscompile',1);
CREATE TABLE samples ( -- running totals, ever further apart
  campaign INTEGER NOT NULL REFERENCES campaigns,
  seconds REAL NOT NULL,
  cases INTEGER NOT NULL,
  bugs INTEGER NOT NULL
);
INSERT INTO samples VALUES(1,0.0017494950006948783993,0,0);
INSERT INTO samples VALUES(1,0.26197024200155283324,600,1);
INSERT INTO samples VALUES(2,0.0018469980022928211838,0,0);
INSERT INTO samples VALUES(2,0.064729200003057485446,400,1);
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
INSERT INTO bugs VALUES(1,1,'mem2reg|crash|operand #N does not dominate this use','mem2reg','operand #N does not dominate this use','reported','https://example.org/1',NULL,1,'2026-12-25 19:51:07','2026-12-25 19:51:07');
INSERT INTO bugs VALUES(2,1,'mem2reg|miscompile|a misaligned access, with a memcpy or memmove','mem2reg','a misaligned access, with a memcpy or memmove','new','',NULL,2,'2026-12-25 19:51:07','2026-12-25 19:51:07');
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
INSERT INTO hits VALUES('mem2reg|crash|operand #N does not dominate this use',1,1,1,3);
INSERT INTO hits VALUES('mem2reg|miscompile|new UB: a misaligned access',2,2,1,1);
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
INSERT INTO cases VALUES(4,1,1,'mem2reg|crash|operand #N does not dominate this use','memref',7564423314878142,0,0,0,1,'slotsmith gen --profile memref --seed 7564423314878142 --pipeline mem2reg','invalid-ir',108,'builtin.module(mem2reg)','case.mlir:26:5: error: operand #2 does not dominate this use','',replace('// pipeline: builtin.module(mem2reg)\nmodule {\n  func.func @test(%arg0: i32, %arg1: i1, %arg2: i1) -> i64 {\n    %c1_i32 = arith.constant 1 : i32\n    %false = arith.constant false\n    %c1000003_i64 = arith.constant 1000003 : i64\n    %c0_i32 = arith.constant 0 : i32\n    %c-1_i32 = arith.constant -1 : i32\n    %c4_i32 = arith.constant 4 : i32\n    %c3_i32 = arith.constant 3 : i32\n    %c0 = arith.constant 0 : index\n    %0 = memref.get_global @digest1 : memref<i64>\n    %alloca = memref.alloca() : memref<1x1xi1>\n    %1 = arith.trunci %arg0 : i32 to i1\n    %false_0 = arith.constant false\n    %2 = arith.addi %1, %false_0 : i1\n    memref.store %2, %alloca[%c0, %c0] : memref<1x1xi1>\n    %alloca_1 = memref.alloca() : memref<i1>\n    %3 = memref.load %alloca[%c0, %c0] : memref<1x1xi1>\n    %4 = arith.remui %arg0, %c4_i32 : i32\n    %c9_i8 = arith.constant 9 : i8\n    %false_2 = arith.constant false\n    %5 = arith.trunci %arg0 : i32 to i8\n    %c23_i8 = arith.constant 23 : i8\n    %6 = arith.addi %5, %c23_i8 : i8\n    cf.switch %4 : i32, [\n      default: ^bb1(%c3_i32 : i32),\n      1: ^bb7(%c3_i32 : i32),\n      2: ^bb11(%c3_i32, %c9_i8 : i32, i8),\n      3: ^bb8(%false_2, %6 : i1, i8)\n    ]\n  ^bb1(%7: i32):  // 2 preds: ^bb0, ^bb11\n    %8 = memref.load %alloca[%c0, %c0] : memref<1x1xi1>\n    call @escape2(%alloca) : (memref<1x1xi1>) -> ()\n    %alloca_3 = memref.alloca() : memref<1x1xi8>\n    %c-30_i8 = arith.constant -30 : i8\n    memref.store %c-30_i8, %alloca_3[%c0, %c0] : memref<1x1xi8>\n    %9 = arith.addi %7, %c-1_i32 : i32\n    %10 = arith.cmpi sgt, %7, %c0_i32 : i32\n    %11 = arith.extsi %8 : i1 to i64\n    %12 = memref.load %0[] : memref<i64>\n    %13 = arith.muli %12, %c1000003_i64 : i64\n    %14 = arith.addi %13, %11 : i64\n    memref.store %14, %0[] : memref<i64>\n    cf.cond_br %10, ^bb7(%9 : i32), ^bb2\n  ^bb2:  // pred: ^bb1\n    %alloca_4 = memref.alloca() : memref<1x1xi1>\n    cf.cond_br %8, ^bb3, ^bb4\n  ^bb3:  // pred: ^bb2\n    %true = arith.constant true\n    %15 = arith.addi %arg1, %true : i1\n    memref.store %15, %alloca_4[%c0, %c0] : memref<1x1xi1>\n    cf.br ^bb4\n  ^bb4:  // 2 preds: ^bb2, ^bb3\n    cf.cond_br %8, ^bb5, ^bb6\n  ^bb5:  // pred: ^bb4\n    %16 = memref.load %alloca_4[%c0, %c0] : memref<1x1xi1>\n    %17 = arith.extsi %16 : i1 to i64\n    %18 = memref.load %0[] : memref<i64>\n    %19 = arith.muli %18, %c1000003_i64 : i64\n    %20 = arith.addi %19, %17 : i64\n    memref.store %20, %0[] : memref<i64>\n    cf.br ^bb6\n  ^bb6:  // 2 preds: ^bb4, ^bb5\n    %21 = memref.load %alloca_3[%c0, %c0] : memref<1x1xi8>\n    %22 = arith.addi %9, %c-1_i32 : i32\n    %23 = arith.cmpi sgt, %9, %c0_i32 : i32\n    %24 = arith.select %23, %3, %false : i1\n    %c44_i8 = arith.constant 44 : i8\n    %25 = arith.extsi %21 : i8 to i64\n    %26 = memref.load %0[] : memref<i64>\n    %27 = arith.muli %26, %c1000003_i64 : i64\n    %28 = arith.addi %27, %25 : i64\n    memref.store %28, %0[] : memref<i64>\n    cf.cond_br %24, ^bb11(%22, %c44_i8 : i32, i8), ^bb12\n  ^bb7(%29: i32):  // 2 preds: ^bb0, ^bb1\n    %30 = memref.load %alloca[%c0, %c0] : memref<1x1xi1>\n    %true_5 = arith.constant true\n    memref.store %true_5, %alloca_1[] : memref<i1>\n    %31 = arith.trunci %arg0 : i32 to i8\n    %32 = arith.extsi %30 : i1 to i64\n    %33 = memref.load %0[] : memref<i64>\n    %34 = arith.muli %33, %c1000003_i64 : i64\n    %35 = arith.addi %34, %32 : i64\n    memref.store %35, %0[] : memref<i64>\n    cf.br ^bb11(%29, %31 : i32, i8)\n  ^bb8(%36: i1, %37: i8):  // pred: ^bb0\n    %38 = arith.trunci %arg0 : i32 to i1\n    cf.cond_br %38, ^bb9, ^bb10\n  ^bb9:  // pred: ^bb8\n    %false_6 = arith.constant false\n    memref.store %false_6, %alloca[%c0, %c0] : memref<1x1xi1>\n    cf.br ^bb10\n  ^bb10:  // 2 preds: ^bb8, ^bb9\n    %39 = arith.extsi %37 : i8 to i64\n    %40 = arith.extsi %36 : i1 to i64\n    %41 = arith.addi %39, %40 : i64\n    %42 = memref.load %0[] : memref<i64>\n    %43 = arith.muli %42, %c1000003_i64 : i64\n    %44 = arith.addi %43, %41 : i64\n    memref.store %44, %0[] : memref<i64>\n    cf.br ^bb12\n  ^bb11(%45: i32, %46: i8):  // 3 preds: ^bb0, ^bb6, ^bb7\n    %47 = arith.addi %45, %c-1_i32 : i32\n    %48 = arith.cmpi sgt, %45, %c0_i32 : i32\n    %49 = arith.remui %47, %c3_i32 : i32\n    %50 = arith.select %48, %49, %c1_i32 : i32\n    %51 = arith.extsi %46 : i8 to i64\n    %52 = memref.load %0[] : memref<i64>\n    %53 = arith.muli %52, %c1000003_i64 : i64\n    %54 = arith.addi %53, %51 : i64\n    memref.store %54, %0[] : memref<i64>\n    cf.switch %50 : i32, [\n      default: ^bb12,\n      1: ^bb12,\n      2: ^bb1(%47 : i32)\n    ]\n  ^bb12:  // 4 preds: ^bb6, ^bb10, ^bb11, ^bb11\n    %55 = memref.load %alloca[%c0, %c0] : memref<1x1xi1>\n    %56 = arith.extsi %55 : i1 to i64\n    %57 = arith.extsi %3 : i1 to i64\n    %58 = arith.addi %56, %57 : i64\n    %59 = memref.load %0[] : memref<i64>\n    %60 = arith.muli %59, %c1000003_i64 : i64\n    %61 = arith.addi %60, %58 : i64\n    memref.store %61, %0[] : memref<i64>\n    %62 = memref.load %0[] : memref<i64>\n    return %62 : i64\n  }\n  memref.global "private" @digest1 : memref<i64> = dense<-100>\n  func.func private @escape2(memref<1x1xi1>)\n}\n','\n',char(10)),'invalid-ir',10,'builtin.module(mem2reg)','case.mlir:5:5: error: operand #0 does not dominate this use','',replace('// pipeline: builtin.module(mem2reg)\nmodule {\n  func.func @test(%arg0: i1) {\n    %c0 = arith.constant 0 : index\n    cf.br ^bb3\n  ^bb1:  // pred: ^bb3\n    memref.store %arg0, %alloca[%c0, %c0] : memref<1x1xi1>\n    cf.br ^bb3\n  ^bb2:  // pred: ^bb3\n    %0 = memref.load %alloca[%c0, %c0] : memref<1x1xi1>\n    return\n  ^bb3:  // 2 preds: ^bb0, ^bb1\n    %alloca = memref.alloca() : memref<1x1xi1>\n    cf.cond_br %arg0, ^bb1, ^bb2\n  }\n}\n','\n',char(10)));
INSERT INTO cases VALUES(6,2,2,'mem2reg|miscompile|new UB: a misaligned access','llvm',8292569969168003,0,0,8,2,'slotsmith gen --profile llvm --seed 8292569969168003 --size 8 --pipeline mem2reg','miscompile',18,'builtin.module(mem2reg)','new undefined behaviour: llvm.store at line 14: a misaligned access: it needs 2, at offset 3 of an allocation aligned to 64',replace('inputs:\n  %arg0 = 6\n  %arg1 = 2\n  %arg2 = 6\n  %arg3 = 1\nobserved: how the run ends\nexpected: a return after 13 steps\nactual:   new undefined behaviour: llvm.store at line 14: a misaligned access: it needs 2, at offset 3 of an allocation aligned to 64\n','\n',char(10)),replace('// pipeline: builtin.module(mem2reg)\nmodule attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "big", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>} {\n  llvm.func @test(%arg0: i32, %arg1: i32, %arg2: i16, %arg3: i16) -> i64 {\n    %0 = llvm.mlir.constant(1 : i32) : i32\n    %1 = llvm.mlir.addressof @digest1 : !llvm.ptr\n    %2 = llvm.alloca %0 x i16 : (i32) -> !llvm.ptr\n    %3 = llvm.mlir.addressof @table2 : !llvm.ptr\n    "llvm.intr.memcpy.inline"(%2, %3) <{isVolatile = false, len = 2 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()\n    %4 = llvm.mlir.constant(2 : i16) : i16\n    %5 = llvm.add %arg2, %4 : i16\n    llvm.store %5, %2 : i16, !llvm.ptr\n    %6 = llvm.mlir.addressof @out3 : !llvm.ptr\n    %7 = llvm.getelementptr %6[3] : (!llvm.ptr) -> !llvm.ptr, i8\n    "llvm.intr.memcpy.inline"(%7, %2) <{isVolatile = false, len = 2 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()\n    %8 = llvm.load %1 : !llvm.ptr -> i64\n    llvm.return %8 : i64\n  }\n  llvm.mlir.global internal @digest1(#llvm.zero) {addr_space = 0 : i32, alignment = 8 : i64} : !llvm.array<8 x i8>\n  llvm.mlir.global internal @table2("0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvw") {addr_space = 0 : i32, alignment = 64 : i64}\n  llvm.mlir.global external @out3(#llvm.zero) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<5 x i8>\n}\n','\n',char(10)),'miscompile',6,'builtin.module(mem2reg)','new undefined behaviour: llvm.store at line 6: a misaligned access: it needs 2, at offset 0 of an allocation aligned to 1',replace('inputs:\n  %arg0 = [-18, 7], aligned to 1\nobserved: how the run ends\nexpected: a return after 4 steps\nactual:   new undefined behaviour: llvm.store at line 6: a misaligned access: it needs 2, at offset 0 of an allocation aligned to 1\n','\n',char(10)),replace('// pipeline: builtin.module(mem2reg)\nmodule attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, "dlti.endianness" = "little", "dlti.stack_alignment" = 128 : i64>} {\n  llvm.func @test(%arg0: !llvm.ptr) {\n    %0 = llvm.mlir.constant(1 : i32) : i32\n    %1 = llvm.alloca %0 x i16 : (i32) -> !llvm.ptr\n    "llvm.intr.memcpy.inline"(%arg0, %1) <{isVolatile = false, len = 2 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()\n    llvm.return\n  }\n}\n','\n',char(10)));
CREATE TABLE lineage ( -- what a campaign started from
  campaign INTEGER PRIMARY KEY REFERENCES campaigns,
  follows INTEGER NOT NULL, -- the newest campaign of its database then, or 0
  stamp TEXT NOT NULL       -- stands for the compiler's files and slotsmith's signatures
);
INSERT INTO lineage VALUES(1,0,'MLIR 22.1.8 6de1f3edd12d4c90');
INSERT INTO lineage VALUES(2,1,'MLIR 22.1.8 6de1f3edd12d4c90');
CREATE TABLE origins ( -- name a row across copies of a database, through renaming and folding
  token TEXT PRIMARY KEY,
  reduced INTEGER NOT NULL, -- 0 when it was given to a provisional row
  bug INTEGER NOT NULL REFERENCES bugs
);
INSERT INTO origins VALUES('C7DF7C8835FA5BEF0CF9839BE8FAA714',0,1);
INSERT INTO origins VALUES('3554FFF73F0C816437566068B6E6F408',1,1);
INSERT INTO origins VALUES('4F630D84EC2AA8AA2DA7D825A7C67784',0,2);
INSERT INTO origins VALUES('DB24DE7354EA64BD9078AAC1F6D32ECE',1,2);
CREATE TABLE marks ( -- the last change of a bug's status
  bug INTEGER PRIMARY KEY REFERENCES bugs ON DELETE CASCADE,
  made TEXT NOT NULL,      -- empty when that is not known
  cause TEXT NOT NULL,     -- user, came-back or now-fixed
  follows INTEGER NOT NULL -- it is news since this campaign
);
INSERT INTO marks VALUES(1,'2026-12-25 19:51:07.642','user',0);
CREATE TABLE retests ( -- a bug's last one
  bug INTEGER PRIMARY KEY REFERENCES bugs ON DELETE CASCADE,
  made TEXT NOT NULL,
  stamp TEXT NOT NULL
);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('bugs',2);
INSERT INTO sqlite_sequence VALUES('cases',6);
CREATE INDEX hits_of_bug ON hits (bug, campaign, hits);
CREATE INDEX cases_of_bug ON cases (bug, reduced_ops, ops);
COMMIT;
