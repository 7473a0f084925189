"""What goes wrong before a launch, and ascsim's exit status for it."""

USAGE_STATUS = 2
FAULT_STATUS = 3


class SetupError(RuntimeError):
    """The installation, the platform or the options of the run are wrong."""


class CompileError(RuntimeError):
    """A source does not compile. The text is the compiler's, and `status` is 3 if the source breaks a rule."""

    def __init__(self, text: str, status: int = USAGE_STATUS) -> None:
        super().__init__(text)
        self.status = status
