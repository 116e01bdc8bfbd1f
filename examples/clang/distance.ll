; ModuleID = 'clang/distance.cpp'
source_filename = "clang/distance.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%"struct.geometry::Point" = type { i32, i32 }

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define dso_local noundef i32 @_ZN8geometry9countNearEPKNS_5PointEiRS1_i(ptr nocapture noundef readonly %Points, i32 noundef %Size, ptr nocapture noundef nonnull readonly align 4 dereferenceable(8) %Centre, i32 noundef %Radius) local_unnamed_addr #0 !dbg !10 {
entry:
    #dbg_value(ptr %Points, !23, !DIExpression(), !30)
    #dbg_value(i32 %Size, !24, !DIExpression(), !30)
    #dbg_value(ptr %Centre, !25, !DIExpression(), !30)
    #dbg_value(i32 %Radius, !26, !DIExpression(), !30)
    #dbg_value(i32 0, !27, !DIExpression(), !30)
    #dbg_value(i32 0, !28, !DIExpression(), !31)
  %cmp7 = icmp sgt i32 %Size, 0, !dbg !32
  br i1 %cmp7, label %for.body.lr.ph, label %for.cond.cleanup, !dbg !34

for.body.lr.ph:                                   ; preds = %entry
  %0 = load i32, ptr %Centre, align 4, !tbaa !35
  %Y2.i = getelementptr inbounds i8, ptr %Centre, i64 4
  %1 = load i32, ptr %Y2.i, align 4, !tbaa !40
  %mul.i = mul nsw i32 %Radius, %Radius
  %wide.trip.count = zext nneg i32 %Size to i64, !dbg !32
  br label %for.body, !dbg !34

for.cond.cleanup:                                 ; preds = %for.body, %entry
  %Count.0.lcssa = phi i32 [ 0, %entry ], [ %spec.select, %for.body ], !dbg !30
  ret i32 %Count.0.lcssa, !dbg !41

for.body:                                         ; preds = %for.body.lr.ph, %for.body
  %indvars.iv = phi i64 [ 0, %for.body.lr.ph ], [ %indvars.iv.next, %for.body ]
  %Count.08 = phi i32 [ 0, %for.body.lr.ph ], [ %spec.select, %for.body ]
    #dbg_value(i64 %indvars.iv, !28, !DIExpression(), !31)
    #dbg_value(i32 %Count.08, !27, !DIExpression(), !30)
  %arrayidx = getelementptr inbounds %"struct.geometry::Point", ptr %Points, i64 %indvars.iv, !dbg !42
    #dbg_value(ptr %arrayidx, !44, !DIExpression(), !50)
    #dbg_value(ptr %Centre, !49, !DIExpression(), !50)
  %2 = load i32, ptr %arrayidx, align 4, !dbg !52, !tbaa !35
  %sub.i = sub nsw i32 %2, %0, !dbg !53
    #dbg_value(i32 %sub.i, !54, !DIExpression(), !59)
  %mul.i.i = mul nsw i32 %sub.i, %sub.i, !dbg !61
  %Y.i = getelementptr inbounds i8, ptr %arrayidx, i64 4, !dbg !62
  %3 = load i32, ptr %Y.i, align 4, !dbg !62, !tbaa !40
  %sub3.i = sub nsw i32 %3, %1, !dbg !63
    #dbg_value(i32 %sub3.i, !54, !DIExpression(), !64)
  %mul.i7.i = mul nsw i32 %sub3.i, %sub3.i, !dbg !66
  %add.i = add nuw nsw i32 %mul.i7.i, %mul.i.i, !dbg !67
    #dbg_value(i32 %Radius, !54, !DIExpression(), !68)
  %cmp2.not = icmp ule i32 %add.i, %mul.i, !dbg !70
  %inc = zext i1 %cmp2.not to i32, !dbg !71
  %spec.select = add nuw nsw i32 %Count.08, %inc, !dbg !71
    #dbg_value(i32 %spec.select, !27, !DIExpression(), !30)
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1, !dbg !72
    #dbg_value(i64 %indvars.iv.next, !28, !DIExpression(), !31)
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count, !dbg !32
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !34, !llvm.loop !73
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "Debian clang version 19.1.7 (3~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "clang/distance.cpp", directory: "/src", checksumkind: CSK_MD5, checksum: "20479bc2fa2fe971261856866ba75fe1")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!9 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!10 = distinct !DISubprogram(name: "countNear", linkageName: "_ZN8geometry9countNearEPKNS_5PointEiRS1_i", scope: !11, file: !1, line: 15, type: !12, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !22)
!11 = !DINamespace(name: "geometry", scope: null)
!12 = !DISubroutineType(types: !13)
!13 = !{!14, !15, !14, !21, !14}
!14 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!15 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !16, size: 64)
!16 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !17)
!17 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Point", scope: !11, file: !1, line: 3, size: 64, flags: DIFlagTypePassByValue, elements: !18, identifier: "_ZTSN8geometry5PointE")
!18 = !{!19, !20}
!19 = !DIDerivedType(tag: DW_TAG_member, name: "X", scope: !17, file: !1, line: 4, baseType: !14, size: 32)
!20 = !DIDerivedType(tag: DW_TAG_member, name: "Y", scope: !17, file: !1, line: 4, baseType: !14, size: 32, offset: 32)
!21 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !16, size: 64)
!22 = !{!23, !24, !25, !26, !27, !28}
!23 = !DILocalVariable(name: "Points", arg: 1, scope: !10, file: !1, line: 15, type: !15)
!24 = !DILocalVariable(name: "Size", arg: 2, scope: !10, file: !1, line: 15, type: !14)
!25 = !DILocalVariable(name: "Centre", arg: 3, scope: !10, file: !1, line: 15, type: !21)
!26 = !DILocalVariable(name: "Radius", arg: 4, scope: !10, file: !1, line: 15, type: !14)
!27 = !DILocalVariable(name: "Count", scope: !10, file: !1, line: 16, type: !14)
!28 = !DILocalVariable(name: "I", scope: !29, file: !1, line: 17, type: !14)
!29 = distinct !DILexicalBlock(scope: !10, file: !1, line: 17, column: 3)
!30 = !DILocation(line: 0, scope: !10)
!31 = !DILocation(line: 0, scope: !29)
!32 = !DILocation(line: 17, column: 21, scope: !33)
!33 = distinct !DILexicalBlock(scope: !29, file: !1, line: 17, column: 3)
!34 = !DILocation(line: 17, column: 3, scope: !29)
!35 = !{!36, !37, i64 0}
!36 = !{!"_ZTSN8geometry5PointE", !37, i64 0, !37, i64 4}
!37 = !{!"int", !38, i64 0}
!38 = !{!"omnipotent char", !39, i64 0}
!39 = !{!"Simple C++ TBAA"}
!40 = !{!36, !37, i64 4}
!41 = !DILocation(line: 20, column: 3, scope: !10)
!42 = !DILocation(line: 18, column: 25, scope: !43)
!43 = distinct !DILexicalBlock(scope: !33, file: !1, line: 18, column: 9)
!44 = !DILocalVariable(name: "A", arg: 1, scope: !45, file: !1, line: 10, type: !21)
!45 = distinct !DISubprogram(name: "squaredDistance", linkageName: "_ZN8geometryL15squaredDistanceERKNS_5PointES2_", scope: !11, file: !1, line: 10, type: !46, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !48)
!46 = !DISubroutineType(types: !47)
!47 = !{!14, !21, !21}
!48 = !{!44, !49}
!49 = !DILocalVariable(name: "B", arg: 2, scope: !45, file: !1, line: 10, type: !21)
!50 = !DILocation(line: 0, scope: !45, inlinedAt: !51)
!51 = distinct !DILocation(line: 18, column: 9, scope: !43)
!52 = !DILocation(line: 11, column: 19, scope: !45, inlinedAt: !51)
!53 = !DILocation(line: 11, column: 21, scope: !45, inlinedAt: !51)
!54 = !DILocalVariable(name: "N", arg: 1, scope: !55, file: !1, line: 7, type: !14)
!55 = distinct !DISubprogram(name: "square", linkageName: "_ZN8geometryL6squareEi", scope: !11, file: !1, line: 7, type: !56, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !58)
!56 = !DISubroutineType(types: !57)
!57 = !{!14, !14}
!58 = !{!54}
!59 = !DILocation(line: 0, scope: !55, inlinedAt: !60)
!60 = distinct !DILocation(line: 11, column: 10, scope: !45, inlinedAt: !51)
!61 = !DILocation(line: 7, column: 37, scope: !55, inlinedAt: !60)
!62 = !DILocation(line: 11, column: 39, scope: !45, inlinedAt: !51)
!63 = !DILocation(line: 11, column: 41, scope: !45, inlinedAt: !51)
!64 = !DILocation(line: 0, scope: !55, inlinedAt: !65)
!65 = distinct !DILocation(line: 11, column: 30, scope: !45, inlinedAt: !51)
!66 = !DILocation(line: 7, column: 37, scope: !55, inlinedAt: !65)
!67 = !DILocation(line: 11, column: 28, scope: !45, inlinedAt: !51)
!68 = !DILocation(line: 0, scope: !55, inlinedAt: !69)
!69 = distinct !DILocation(line: 18, column: 47, scope: !43)
!70 = !DILocation(line: 18, column: 44, scope: !43)
!71 = !DILocation(line: 18, column: 9, scope: !33)
!72 = !DILocation(line: 17, column: 29, scope: !33)
!73 = distinct !{!73, !34, !74, !75, !76}
!74 = !DILocation(line: 19, column: 9, scope: !29)
!75 = !{!"llvm.loop.mustprogress"}
!76 = !{!"llvm.loop.unroll.disable"}
