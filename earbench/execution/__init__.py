"""Child processes, which spare the caller a crash in C code, and scoring pairs in them."""
