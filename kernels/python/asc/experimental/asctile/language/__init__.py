"""The functions and values that a kernel's body uses. Each call checks its arguments and adds to the IR."""
