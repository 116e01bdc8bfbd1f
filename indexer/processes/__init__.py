"""Running work that can crash or hang in other processes."""
