"""The parts of the `ascsim` command that are written in Python."""
