// Each op of Lathe's dialects, with and without the optional parts of its syntax.
// lathe: opt

func.func @loops(%n: i32, %c: i1, %x: f32) -> f32 {
  loop.for %i = %n sgt %n step %n : i32 {
  } attributes {lathe.tuned}
  %sum:2 = loop.for %i = %n ule %n step %n : i32 carry(%a = %x : f32, %b = %n : i32) {
    loop.while {
      loop.if %c {
        loop.continue 1 %a, %i : f32, i32
      } else {
        loop.break 0
      }
    }
    loop.yield %a, %b : f32, i32
  }
  %last = loop.while carry(%a = %x : f32) -> f32 {
    %chosen = loop.if %c -> f32 {
      loop.break 0 %a : f32
    } else {
      loop.yield %x : f32
    }
    loop.yield %chosen : f32
  }
  loop.block {
    loop.if %c {
      loop.return %last : f32
    }
  }
  %never = loop.block -> f32 {
    loop.unreachable
  }
  return %never : f32
}

func.func @checks(%i: i64, %n: i64, %c: i1) {
  check.bounds %i < %n : i64 at "a b.rs:1:2"
  check.slice %i to %i of %n : i64 at "a.rs:2:2"
  check.overflow signed mul %i, %n : i64 at "a.rs:3:2"
  check.division unsigned rem %i, %n : i64 at "a.rs:4:2"
  check.assert %c, "a \"quoted\"\nline" as assert at "a.rs:5:2"
  check.assert %c, "{} is not {}"(%i, %n : i64, i64) as slice at "a.rs:6:2"
  %record = check.site "a.rs:7:2"
  return
}

func.func @memory(%p: !llvm.ptr, %i: i64) {
  %lanes = mem.load %p[%i : i64] : vector<4xf32>
  mem.store %lanes, %p[%i : i64] : vector<4xf32>
  %later = mem.offset %p[%i * 12 : i64]
  %start, %len = mem.row %p[%i] of %i : i64
  mem.set_row %start, %len, %later[%i] : i64
  mem.copy %len * 4 from %start to %later : i64
  %heap = mem.alloc %len * 8 : i64 at "a.rs:1:1"
  %zeros = mem.alloc %len * 8 zeroed : i64 at "a.rs:2:1"
  mem.free %heap
  %slot = mem.stack 24 align 8
  %text = mem.constant "\00\FFé" align 1
  %shared = mem.global "counter" 4 align 4
  %outside = mem.symbol "environ"
  %hidden = mem.opaque %i : i64
  return
}
