// lathe: opt --passes inline
func.func private @ping() {
  func.call @pong() : () -> ()
  return
}

func.func private @pong() {
  func.call @ping() : () -> ()
  return
}

func.func private @shy() attributes {lathe.inline = "never"} {
  return
}

func.func @caller() {
  func.call @ping() : () -> ()
  func.call @shy() : () -> ()
  return
}
