"""Whether the time that a design takes depends on a secret."""

from collections.abc import Sequence
from dataclasses import dataclass

from isosim.algorithms.secrecy import Decision, trace_secrets
from isosim.algorithms.workload import Workload
from isosim.experiments.evaluation.sampling import host_varies
from isosim.experiments.explanation.key_dependence import KeyDependence


@dataclass(frozen=True)
class SecretTiming:
    """The verdict, and the loops and branches that it rests on."""

    depends_on_secret: bool | None
    """None if the host's choice of tasks varies, as isosim cannot see what that goes by."""
    verdict: str
    decisions: list[Decision]


def secret_timing(workload: Workload, keyed: Sequence[KeyDependence], seed: int) -> SecretTiming:
    """Time can vary in three ways: a routine's length, a jump, and the host's choice of tasks."""
    decisions = trace_secrets(workload.program)
    leaks = [
        f"the {each.kind} on {each.flag} goes by a value that is computed from a secret"
        for each in decisions
        if each.leaks
    ]
    leaks += (f"the length of {each.routine} goes by the key" for each in keyed if each.cycles)
    if leaks:
        return SecretTiming(True, f"YES: {'; '.join(leaks)}.", decisions)
    if host_varies(workload, seed):
        verdict = "Unknown: the inputs decide which tasks the host runs, and so may a secret."
        return SecretTiming(None, verdict, decisions)
    excused = [
        f'The {each.kind} on {each.flag} is computed from a secret, but "{each.public_because}".'
        for each in decisions
        if each.from_secret
    ]
    if excused:
        verdict = " ".join(["No, if the workload's own argument holds.", *excused])
    elif decisions:
        verdict = "No: only public values steer its loops and branches."
    else:
        verdict = "No: it has no loop or branch, and each routine takes fixed cycles."
    return SecretTiming(False, verdict, decisions)
