define i32 @_ZNK3Box4areaEv(ptr %this) {
  %x = add i32 %x, 1
  ret i32 %x
}
