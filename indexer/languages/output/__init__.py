"""What compilers print. It knows IR and machine code, and no source language."""
