// The good parts of a split file are printed, and errors have their lines in the whole file.
// lathe: opt -split-input-file
// lathe: opt -split-input-file -verify-diagnostics -allow-unregistered-dialect

func.func private @first()

// -----

func.func @announced(%x: i32) -> f32 {
  // expected-error @+1 {{doesn't match function result type}}
  return %x : i32
}

// -----

func.func @announced_in_vain() {
  "unknown.op"() : () -> () // expected-error {{unregistered dialect}}
  return
}

// -----

func.func @unannounced() {
  loop.break 0
}
