"""`speech pitch`: a row for each frame."""

import numpy as np
import pandas as pd

from wenmai.errors import WenmaiError
from wenmai.files.walk import Inputs
from wenmai.speech.contours import measure_contours
from wenmai.speech.recordings import Recordings, as_recordings


def pitch_frames(recordings: Recordings | Inputs, step: float = 0.005) -> pd.DataFrame:
    """Return the `f0` in hertz and `intensity` in decibels of `recordings`, every `step` seconds.

    Example:
        >>> import numpy as np, soundfile
        >>> soundfile.write("a.wav", np.sin(np.arange(16_000) * np.pi / 40) / 2, 16_000)
        >>> round(wenmai.speech.pitch_frames("a.wav")["f0"].median())
        200
    """
    if not 0.001 <= step <= 0.1:
        raise WenmaiError(f"The step is in seconds, from 0.001 to 0.1, so {step:g} will not do.")
    study = as_recordings(recordings)
    outcomes = study.measure(
        "Tracking pitch",
        lambda take: measure_contours(take.sound, study.voice, step),
        skip_empty=False,
    )
    found = {each.recording.name: each.value for each in outcomes if each.value}
    f0 = np.concatenate([contours.f0 for contours in found.values()])
    sizes = [len(contours.f0) for contours in found.values()]
    return pd.DataFrame(
        {
            "file": pd.Series(list(found)).repeat(sizes).array,
            "time": np.concatenate([contours.times for contours in found.values()]).round(6),
            "f0": f0.round(2),
            "intensity": np.concatenate([each.intensity for each in found.values()]).round(2),
            "voiced": ~np.isnan(f0),
        }
    )
