multiclass Axes { def _x; }
defm box : Axes;
