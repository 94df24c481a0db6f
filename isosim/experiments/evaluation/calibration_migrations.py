"""Brings a calibration that an earlier release wrote up to today's form."""

from dataclasses import replace

from isosim.models.technologies.calibration import TILED, Calibration, Fit
from isosim.models.technologies.devices import REFERENCE_FAMILY


def migrated(own: Calibration, built_in: Calibration) -> Calibration:
    """A user's calibration as today's isosim would have written it. One of today is unchanged."""
    models = {
        model: {
            figure: _with_families(figure, fit, built_in.models.get(model, {}))
            for figure, fit in fits.items()
        }
        for model, fits in own.models.items()
    }
    return replace(own, models=models)


def _with_families(figure: str, fit: Fit, built_in: dict[str, Fit]) -> Fit:
    """1714cc1 did not record a fit's families. It had at least the published designs."""
    if fit.families or figure in TILED:
        return fit
    families = built_in[figure].families if figure in built_in else [REFERENCE_FAMILY]
    return replace(fit, families=families)
