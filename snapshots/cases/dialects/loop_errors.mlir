// Each rule of the `loop` dialect's verifiers, broken once.
// lathe: check

func.func @unordered_test(%n: i32, %c: i1, %x: f32) {
  loop.for %i = %n ne %n step %n : i32 {}
  return
}

func.func @float_counter(%n: i32, %c: i1, %x: f32) {
  loop.for %i = %x ult %x step %x : f32 {}
  return
}

func.func @limits_of_two_types(%n: i32, %c: i1, %x: f32) {
  "loop.for"(%n, %c, %n) ({ ^body(%i: i32): loop.yield }) {test = "ult"} : (i32, i1, i32) -> ()
  return
}

func.func @results_unlike_the_carried_values(%n: i32, %c: i1, %x: f32) {
  %0 = "loop.for"(%n, %n, %n) ({ ^body(%i: i32): loop.yield }) {test = "ult"} : (i32, i32, i32) -> f32
  return
}

func.func @no_test(%n: i32, %c: i1, %x: f32) {
  "loop.for"(%n, %n, %n) ({ ^body(%i: i32): loop.yield }) : (i32, i32, i32) -> ()
  return
}

func.func @too_few_operands(%n: i32, %c: i1, %x: f32) {
  "loop.for"(%n) ({ loop.yield }) {test = "ult"} : (i32) -> ()
  return
}

func.func @no_counter(%n: i32, %c: i1, %x: f32) {
  "loop.for"(%n, %n, %n) ({ loop.yield }) {test = "ult"} : (i32, i32, i32) -> ()
  return
}

func.func @arguments_of_a_block(%n: i32, %c: i1, %x: f32) {
  loop.block { ^body(%i: i32): loop.yield }
  return
}

func.func @two_blocks(%n: i32, %c: i1, %x: f32) {
  loop.while { cf.br ^next ^next: loop.yield }
  return
}

func.func @foreign_terminator(%n: i32, %c: i1, %x: f32) {
  loop.while { llvm.unreachable }
  return
}

func.func @one_region(%n: i32, %c: i1, %x: f32) {
  "loop.if"(%c) ({ loop.yield }) : (i1) -> ()
  return
}

func.func @condition_is_no_bool(%n: i32, %c: i1, %x: f32) {
  "loop.if"(%n) ({ loop.yield }, { loop.yield }) : (i32) -> ()
  return
}

func.func @else_gives_nothing(%n: i32, %c: i1, %x: f32) {
  %0 = loop.if %c -> f32 { loop.yield %x : f32 }
  return
}

func.func @carried_value_is_lost(%n: i32, %c: i1, %x: f32) {
  %0 = loop.for %i = %n ult %n step %n : i32 carry(%a = %x : f32) { loop.yield %n : i32 }
  return
}

func.func @yield_outside(%n: i32, %c: i1, %x: f32) {
  loop.yield
}

func.func @exit_in_the_middle(%n: i32, %c: i1, %x: f32) {
  loop.while { loop.break 0 loop.yield }
  return
}

func.func @break_too_far(%n: i32, %c: i1, %x: f32) {
  loop.while { loop.break 1 }
  return
}

func.func @break_without_results(%n: i32, %c: i1, %x: f32) {
  %0 = loop.while -> f32 { loop.break 0 }
  return
}

func.func @break_across_another_dialect(%n: i32, %c: i1, %x: f32) {
  loop.while { scf.execute_region { loop.break 0 } }
  return
}

func.func @continue_of_a_block(%n: i32, %c: i1, %x: f32) {
  loop.block { loop.continue 0 }
  return
}

func.func @continue_with_a_value(%n: i32, %c: i1, %x: f32) {
  loop.while { loop.continue 0 %x : f32 }
  return
}

func.func @return_of_a_value(%n: i32, %c: i1, %x: f32) {
  loop.block { loop.return %x : f32 }
  return
}

func.func @return_across_another_dialect(%n: i32, %c: i1, %x: f32) {
  scf.execute_region { loop.return }
  return
}

func.func @successor(%n: i32, %c: i1, %x: f32) {
  "loop.unreachable"()[^next] : () -> ()
  ^next:
  return
}

func.func @unknown_test(%n: i32, %c: i1, %x: f32) {
  loop.for %i = %n below %n step %n : i32 {}
  return
}

func.func @types_do_not_match_values(%n: i32, %c: i1, %x: f32) {
  loop.block { loop.yield %n, %n : i32 }
  return
}
