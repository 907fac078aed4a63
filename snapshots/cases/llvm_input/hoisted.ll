; The check leaves the loop, and the load keeps the metadata that MLIR has no place for.
; lathe: explain
; lathe: build --emit llvm-ir --target x86_64

declare void @fail(i64) noreturn cold
declare void @consume(i8) nounwind willreturn memory(inaccessiblemem: readwrite)

define void @every_other(ptr %flags, i64 %len, i64 %count) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %count
  br i1 %more, label %check, label %done
check:
  %at = shl i64 %i, 1
  %inside = icmp ult i64 %at, %len
  br i1 %inside, label %body, label %outside
body:
  %address = getelementptr inbounds i8, ptr %flags, i64 %at
  %flag = load i8, ptr %address, !range !0, !noundef !1
  call void @consume(i8 %flag) "kept"="too"
  %next = add nuw i64 %i, 1
  br label %head
outside:
  call void @fail(i64 %at)
  unreachable
done:
  ret void
}

!0 = !{i8 0, i8 2}
!1 = !{}
