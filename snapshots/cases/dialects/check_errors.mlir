// Each rule of the `check` dialect's verifiers, broken once.
// lathe: check

func.func @float_index(%n: i32, %c: i1, %x: f32) {
  check.bounds %x < %x : f32 at "here"
  return
}

func.func @two_widths(%n: i32, %c: i1, %x: f32) {
  "check.slice"(%n, %n, %c) {site = "here"} : (i32, i32, i1) -> ()
  return
}

func.func @no_site(%n: i32, %c: i1, %x: f32) {
  "check.bounds"(%n, %n) : (i32, i32) -> ()
  return
}

func.func @site_is_not_text(%n: i32, %c: i1, %x: f32) {
  %0 = check.site "\FF"
  return
}

func.func @unknown_arithmetic(%n: i32, %c: i1, %x: f32) {
  "check.overflow"(%n, %n) {arithmetic = "div", sign = "signed", site = "here"} : (i32, i32) -> ()
  return
}

func.func @no_sign(%n: i32, %c: i1, %x: f32) {
  check.division div %n, %n : i32 at "here"
  return
}

func.func @a_result(%n: i32, %c: i1, %x: f32) {
  %0 = "check.division"(%n, %n) {operation = "div", sign = "signed", site = "here"} : (i32, i32) -> i32
  return
}

func.func @float_argument(%n: i32, %c: i1, %x: f32) {
  check.assert %c, "{}"(%x : f32) as assert at "here"
  return
}

func.func @four_arguments(%n: i32, %c: i1, %x: f32) {
  check.assert %c, "{}"(%n, %n, %n, %n : i32, i32, i32, i32) as assert at "here"
  return
}
