"""Every error that isosim reports to a user, with its exit status."""


class IsosimError(Exception):
    """An error whose message is meant for the user."""

    exit_status = 1


class InputError(IsosimError):
    """A config, option or file that cannot be accepted.

    An error that blames one key is raised as `InputError("key: what is wrong")`, by isosim and by
    plug-ins alike. Only this class knows that form: all other code asks for `key`.
    """

    exit_status = 2

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        name, colon, _ = super().__str__().partition(":")
        self.key = name if colon else None
        """The key at fault, or else the option or the file. None if the error blames none."""
        self.place: str | None = None
        """Where the user gave that key, such as a config's line, once that is known."""

    def __str__(self) -> str:
        return f"{self.place}: {super().__str__()}" if self.place else super().__str__()


class InfeasibleError(InputError):
    """A design whose keys are each valid, but which cannot be built."""


class ToolError(IsosimError):
    """An outside program is missing or failed."""


class CheckError(IsosimError):
    """A result differs from what it was compared with."""


class HazardError(CheckError):
    """An image asked the hardware for something that it cannot do."""

    def __init__(self, kind: str, cycle: int, detail: str) -> None:
        super().__init__(kind, cycle, detail)
        self.kind = kind
        self.cycle = cycle
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.kind} at cycle {self.cycle}: {self.detail}"
