"""Pass logs, and the differences between modules of IR."""
