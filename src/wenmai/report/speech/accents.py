"""The page of `speech compare`."""

import pandas as pd
from markupsafe import Markup

from wenmai.report.charts import axis, chart
from wenmai.report.page import Section, facts, heading, note, table, warning
from wenmai.report.speech.figures import in_pairs, problem_section
from wenmai.speech.compare import FALSE_DISCOVERY_RATE, Comparison

_SHOWN_FEATURES = 10
_PLOTTED_FEATURES = 2
_MOST_SPEAKERS = 300
_MOST_PAIRS = 15


def _confusion(name: str, rows: pd.DataFrame) -> Markup:
    counts = rows.pivot(index="group", columns="predicted", values="recordings")
    trace = {
        "type": "heatmap",
        "x": counts.columns,
        "y": counts.index,
        "z": counts.div(counts.sum(axis=1), axis=0).to_numpy(),
        "text": counts.to_numpy(),
        "texttemplate": "%{text}",
        "hovertemplate": "%{z:.0%} of %{y} taken for %{x}<extra></extra>",
        "colorscale": [[0, "#ffffff"], [1, "#0072b2"]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
    }
    caption = f"{name}: {counts.to_numpy().trace() / rows.recordings.sum():.1%} right."
    sides = axis("predicted", type="category"), axis("group", type="category", autorange="reversed")
    return chart([trace], caption, 130 + 40 * len(counts), xaxis=sides[0], yaxis=sides[1])


def _classification(result: Comparison) -> Section:
    first = result.accuracy.iloc[0]
    headline = {name: str(first[name]) for name in ("recordings", "speakers", "units")}
    matrices = [
        _confusion(str(n), rows) for n, rows in result.confusion.groupby("classifier", sort=False)
    ]
    blocks = [
        facts(headline),
        *map(warning, filter(None, [result.channel_warning])),
        table(result.accuracy.drop(columns=list(headline))),
        note(
            "Each recording is classified by models that never heard its speaker. The noise "
            "control hears only the quietest tenth of each recording. Balanced accuracy is the "
            "mean over groups."
        ),
        *in_pairs(matrices),
    ]
    return Section("Telling the groups apart", blocks)


def _boxes(speakers: pd.DataFrame, feature: str) -> Markup:
    style = {"type": "box", "boxpoints": "all", "pointpos": 0, "jitter": 0.5, "marker": {"size": 4}}
    traces = [
        {**style, "name": group, "y": rows[feature], "text": rows.speaker}
        for group, rows in speakers.groupby("group")
    ]
    layout = {"showlegend": False, "xaxis": {"type": "category"}, "yaxis": axis(feature)}
    return chart(traces, "Each point is a speaker.", 280, **layout)


def _ranking(result: Comparison) -> Section:
    blocks = [
        note(
            "t tests on speakers' means. The effect size is Hedges' g, the first group less the "
            "second. q is the false discovery rate, over all features and pairs."
        )
    ]
    for (a, b), tests in list(result.ranking.groupby(["group_a", "group_b"]))[:_MOST_PAIRS]:
        best = tests.head(_SHOWN_FEATURES)
        clear = f"{(tests.q < FALSE_DISCOVERY_RATE).sum()} of {len(tests)} features have q < 0.05."
        shown = best[["feature", "mean_a", "mean_b", "t", "df", "effect_size", "p", "q"]]
        boxes = [_boxes(result.speakers, name) for name in best.feature[:_PLOTTED_FEATURES]]
        blocks += [heading(f"{a} against {b}"), table(shown, clear), *in_pairs(boxes)]
    return Section("Features that differ", blocks)


def _transfer(result: Comparison) -> Section:
    if not result.roles:
        hint = "To look for transfer, name groups with `native=`, `learner=` and `mother_tongue=`."
        return Section("Transfer", [note(hint)])
    native, learner, mother = result.roles
    found = result.transfer
    lead = (
        f"In {len(found)} features, {learner} differs from {native} and lies nearest {mother}. "
        f"The shift is 0 at {native} and 1 at {mother}."
    )
    shown = [table(found.head(2 * _SHOWN_FEATURES))] if len(found) else []
    return Section("Transfer", [lead, *shown])


def _similarity(rows: pd.DataFrame, groups: pd.Series, layer: str) -> Markup:
    firsts = groups.drop_duplicates()
    centres = groups.index.to_series().groupby(groups).median().astype(int)
    ticks = {"type": "category", "tickvals": rows.speaker[centres], "ticktext": centres.index}
    trace = {
        "type": "heatmap",
        "x": rows.speaker,
        "y": rows.speaker,
        "z": rows.drop(columns="speaker").to_numpy().round(2),
        "colorscale": [[0, "#d55e00"], [0.5, "#ffffff"], [1, "#0072b2"]],
        "zmin": -1,
        "zmax": 1,
        "colorbar": {"thickness": 10},
        "hovertemplate": "%{x}<br>%{y}<br>%{z}<extra></extra>",
    }
    rules = [
        {"type": "line", f"{at}0": start - 0.5, f"{at}1": start - 0.5, "line": {"width": 1}}
        | {f"{along}0": -0.5, f"{along}1": len(rows) - 0.5}
        for start in firsts.index[1:]
        for at, along in ("xy", "yx")
    ]
    caption = f"Cosines between speakers' {layer}-layer features."
    return chart(
        [trace], caption, 440, xaxis=ticks, yaxis=ticks | {"autorange": "reversed"}, shapes=rules
    )


def _similarities(result: Comparison) -> Section:
    blocks = []
    if "word_similarity" in result.available() and len(result.speakers) <= _MOST_SPEAKERS:
        layers = {"word": result.word_similarity, "sentence": result.sentence_similarity}
        groups = result.speakers.group
        blocks = in_pairs([_similarity(rows, groups, name) for name, rows in layers.items()])
    return Section("Similarity of speakers", blocks)


def sections(result: Comparison) -> list[Section]:
    parts = _classification, _ranking, _transfer, _similarities
    return [*(part(result) for part in parts), problem_section(result.features)]
