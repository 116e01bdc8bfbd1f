"""A tolerant parser: any text in, targets and declarations out. It knows no other file."""
