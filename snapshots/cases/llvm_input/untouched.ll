; A function whose blocks have addresses is not imported, and still runs.
; lathe: explain
; lathe: run

@targets = global [2 x ptr] [ptr blockaddress(@main, %again), ptr blockaddress(@main, %done)]

declare void @abort() noreturn

define i32 @main(i32 %count) {
entry:
  br label %again
again:
  %i = phi i32 [ %count, %entry ], [ %next, %jump ]
  %inside = icmp ult i32 %i, 100
  br i1 %inside, label %jump, label %outside
jump:
  %next = add i32 %i, 1
  %which = lshr i32 %next, 3
  %address = getelementptr ptr, ptr @targets, i32 %which
  %target = load volatile ptr, ptr %address
  indirectbr ptr %target, [label %again, label %done]
outside:
  call void @abort()
  unreachable
done:
  ret i32 %next
}
