"""The page of `speech ltas`."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from markupsafe import Markup

from wenmai.report.charts import axis, chart
from wenmai.report.page import Section, facts, note, table
from wenmai.report.speech import figures
from wenmai.speech.episodes import PARTS, WHOLE

_MOST_LINES = 10
_MOST_ROWS = 200
_PLOTTED = {
    "fsp_hz": "first peak (Hz)",
    "mse_db": "mean energy (dB/Hz)",
    "st_high_low_db": "tilt, 1–5 less 0–1 kHz (dB)",
    "hfe_db": "energy at 5–8 kHz (dB/Hz)",
}


def _by_speaker(rows: pd.DataFrame, keys: list[str], columns: list[str]) -> Any:
    """Group by `keys`, with each speaker counted once. Without speakers, each file is."""
    who = rows.speaker.fillna(rows.file).rename("who")
    return rows.groupby([*keys, who], sort=False)[columns].mean().groupby(keys, sort=False)


def _spectra(rows: pd.DataFrame, by: str, caption: str) -> Markup:
    levels = _by_speaker(rows, [by, "hertz"], ["level_db"]).mean().reset_index()
    return figures.spectra(levels, by).html(caption)


def _over_parts(rows: pd.DataFrame, measure: str) -> Markup:
    summary = _by_speaker(rows, ["series", "part"], [measure])[measure].agg(["mean", "sem"])
    traces = [
        {"name": name, "x": line.part, "y": line["mean"], "error_y": {"array": line["sem"]}}
        for name, line in summary.reset_index().groupby("series", sort=False)
    ]
    return chart(traces, height=260, yaxis=axis(_PLOTTED[measure]))


def _with_series(rows: pd.DataFrame) -> pd.DataFrame:
    """Name what gets a line: groups, or files where they are few, or all of them together."""
    if rows.group.notna().any():
        return rows.assign(series=rows.group).dropna(subset="series")
    return rows.assign(series=rows.file if rows.file.nunique() <= _MOST_LINES else "all files")


def _figures(measures: pd.DataFrame, spectra: pd.DataFrame) -> list[Section]:
    if spectra.empty:
        return []
    spectra, parts = _with_series(spectra), _with_series(measures[measures.part.isin(PARTS)])
    whole = spectra.part == WHOLE
    thirds = [
        _spectra(rows, "part", f"The three parts: {name}.")
        for name, rows in list(spectra[~whole].groupby("series", sort=False))[:_MOST_LINES]
    ]
    changes = [_over_parts(parts, measure) for measure in _PLOTTED]
    overall = _spectra(spectra[whole], "series", "Whole episodes: mean levels over speakers.")
    errors = note("Means over speakers, with standard errors.")
    return [
        Section("Spectra", [overall, *figures.in_pairs(thirds)]),
        Section("Change over an episode", [*figures.in_pairs(changes), errors]),
    ]


def _tests(tables: Mapping[str, pd.DataFrame]) -> Section:
    blocks = []
    if len(tests := tables.get("t_tests", pd.DataFrame())):
        caption = "Whole episodes: t tests on speakers' means, with Hedges' g."
        blocks.append(table(tests.drop(columns=["test", "p_welch"]), caption))
    if "anova" in tables:
        caption = "Group × part, with parts repeated. p has Greenhouse and Geisser's correction."
        clear = tables["post_hoc"].query("p_holm < 0.05")
        shown = clear[["measure", "within", "a", "b", "mean_a", "mean_b", "t", "df", "p_holm"]]
        summary = f"{len(clear)} post hoc tests have p < 0.05 after Holm's correction."
        blocks += [
            table(tables["anova"], caption),
            table(shown, summary) if len(clear) else note(summary),
        ]
    return Section("Tests", blocks)


def sections(tables: Mapping[str, pd.DataFrame]) -> list[Section]:
    measures = tables["measures"]
    episodes = measures[measures.part == WHOLE].dropna(subset="episode")
    headline = {
        "recordings": measures.file.nunique(),
        "episodes": len(episodes),
        "median episode (s)": episodes.seconds.median(),
        "median phonation (%)": episodes.phonation_percent.median(),
    }
    caution = (
        "These are measurements, and diagnose nothing. Levels depend on the microphone, its gain "
        "and its distance: compare only recordings that were made alike."
    )
    shown = episodes[["file", "episode", "seconds", "phonation_percent", *_PLOTTED]][:_MOST_ROWS]
    return [
        Section("Overview", [facts(headline), note(caution)]),
        *_figures(measures, tables["spectra"]),
        _tests(tables),
        figures.problem_section(measures),
        Section("Episodes", [table(shown, f"{len(shown):,} of {len(episodes):,} episodes.")]),
    ]
