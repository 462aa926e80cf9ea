"""The periods of a trend, gaps included, and the events that fall in them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.periods import period_count, period_starts, periods_between
from wenmai.errors import WenmaiError

if TYPE_CHECKING:
    from wenmai.stance.events import Event, Events

_MOST_PERIODS = 200_000
_SHOWN = {"minute": "m", "hour": "m", "day": "D", "week": "D", "month": "M", "year": "Y"}


@dataclass(frozen=True)
class Periods:
    """Times are local, as written. `events` are those within the periods."""

    unit: str
    starts: np.ndarray
    events: list["Event"]
    warnings: list[str]

    @classmethod
    def of(cls, corpus: Corpus, unit: str, events: "Events" = None) -> "Periods":
        dates = corpus.snapshot.require_dates()[corpus.numbers]
        dates, warnings = dates[~np.isnat(dates)], []
        if not len(dates):
            raise WenmaiError("None of the chosen posts has a date.")
        if undated := len(corpus) - len(dates):
            warnings.append(f"Posts without a date, left out: {undated:,}.")
        first, last = dates.min(), dates.max()
        if period_count(first, last, unit) > _MOST_PERIODS:
            raise WenmaiError(
                f"From {first} to {last} is over {_MOST_PERIODS:,} {unit}s. Choose a longer period "
                "with --by, or leave stray dates out with --since and --until."
            )
        if _SHOWN[unit] == "m" and (period_starts(dates, "day") == dates).all():
            raise WenmaiError("The posts' dates have no time of day. Use --by day.")
        timeline = cls(unit, periods_between(first, last, unit), [], warnings)
        if events is not None:
            timeline._add(events)
        return timeline

    def _add(self, events: "Events") -> None:
        from wenmai.stance.events import read_events

        outside: list[Event] = []
        for event in read_events(events):
            start = np.datetime64(event.date)
            # An event that is dated by its day alone may have begun before the first hour.
            is_within = start + 1 > self.starts[0]
            is_within &= period_starts(np.array([start], "M8[s]"), self.unit)[0] <= self.starts[-1]
            (self.events if is_within else outside).append(event)
        if outside:
            names = ", ".join(event.name for event in outside[:5])
            self.warnings.append(f"Events outside the posts' dates ({len(outside)}): {names}.")

    def __len__(self) -> int:
        return len(self.starts)

    def places(self, dates: np.ndarray) -> np.ndarray:
        """Each date's period, or -1 for none."""
        rounded = period_starts(dates, self.unit).view(np.int64)
        found = np.searchsorted(self.starts.view(np.int64), rounded)
        return np.where(np.isnat(dates), -1, found)

    def names(self) -> list[str]:
        written = np.datetime_as_string(self.starts, _SHOWN[self.unit]).tolist()  # type: ignore[call-overload]
        return [name.replace("T", " ") for name in written]

    def event_names(self) -> list[str]:
        """For each period."""
        names = [""] * len(self)
        places = self.places(np.array([event.date for event in self.events], "M8[s]"))
        for place, event in zip(places.tolist(), self.events, strict=True):
            names[place] += "; " * bool(names[place]) + event.name
        return names
