"""Pass logs: their records, and what became of a function or an instruction in them."""
