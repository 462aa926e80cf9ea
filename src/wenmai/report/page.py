"""One offline HTML page from sections of text, tables and charts. Plain strings are escaped."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from wenmai.errors import command_of, reword
from wenmai.files.destination import text_output

if TYPE_CHECKING:
    from wenmai.corpus.corpus import Corpus

_ASSETS = Environment(
    loader=PackageLoader("wenmai.report", "assets"), autoescape=True, trim_blocks=True
)


@dataclass(frozen=True)
class Section:
    """A titled part of a page. Each block is Markup, or a string that becomes a paragraph."""

    title: str
    blocks: Sequence[str]


def worded(message: str) -> str:
    """Return a message for a reader who may have used the commands, the page or Python."""
    return reword(message, option_in_words, command_in_words)


def command_in_words(name: str) -> str:
    return f"“{command_of(name)}”"


def option_in_words(name: str, value: str) -> str:
    setting = {"": "", "True": "", "False": ": no"}.get(value, f": {value}")
    return f"the option “{name.replace('_', ' ')}{setting}”"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def short_ids(ids: Iterable[str]) -> list[str]:
    """Return the ends of long ids, which is where paths and addresses differ."""
    return [name if len(name) < 20 else f"…{name[-18:]}" for name in ids]


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return ", ".join(map(cell_text, value))
    if pd.isna(value):
        return "–"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:#.3g}".rstrip(".")
    return f"{value:,}" if type(value) is int else str(value)


def table(rows: pd.DataFrame, caption: str = "") -> Markup:
    """Return a table. Columns named `left`, `match` and `right` line up as a concordance."""
    named = {name: name for name in ("left", "match", "right")}
    styles = ["number" if c.dtype.kind in "iuf" else named.get(n, "") for n, c in rows.items()]
    columns = [list(map(cell_text, column.tolist())) for _, column in rows.items()]
    body = [zip(styles, cells, strict=True) for cells in zip(*columns, strict=True)]
    head = [(style, str(name).replace("_", " ")) for style, name in zip(styles, rows, strict=True)]
    return Markup(_ASSETS.get_template("table.html").render(head=head, body=body, caption=caption))


def facts(values: Mapping[str, Any]) -> Markup:
    """Return a row of headline figures."""
    fact = Markup("<div><dt>{}</dt><dd>{}</dd></div>").format
    listed = Markup().join(fact(name, cell_text(value)) for name, value in values.items())
    return Markup('<dl class="facts">{}</dl>').format(listed)


def note(text: str) -> Markup:
    """Return small print, such as a method."""
    return Markup('<p class="note">{}</p>').format(worded(text))


def warning(text: str) -> Markup:
    return Markup('<p class="warning">{}</p>').format(worded(text))


def heading(text: str) -> Markup:
    return Markup("<h3>{}</h3>").format(text)


def side_by_side(*blocks: str) -> Markup:
    columns = Markup().join(map(Markup("<div>{}</div>").format, blocks))
    return Markup('<div class="columns">{}</div>').format(columns)


def captioned(content: Markup, caption: str) -> Markup:
    below = caption and Markup("<figcaption>{}</figcaption>").format(caption)
    return Markup("<figure>{}{}</figure>").format(content, below)


def title_of(corpus: "Corpus") -> str:
    return Path(corpus.name).resolve().name.removesuffix(".wenmai")


def language_of(corpus: "Corpus") -> str:
    """Return the language tag of the script that most documents in view are written in."""
    balance = corpus.snapshot.scripts[corpus.chosen].sum(dtype=int)
    return "en" if not balance else "zh-Hans" if balance > 0 else "zh-Hant"


def write_page(
    path: str | Path, title: str, sections: Iterable[Section], lead: str = "", language: str = "en"
) -> None:
    """Write the page. Browsers choose fonts by `language`, which is that of the quoted text."""
    shown = [section for section in sections if section.blocks]
    plotly = ""
    if any(isinstance(b, Markup) and 'class="chart"' in b for s in shown for b in s.blocks):
        from plotly.offline import get_plotlyjs

        plotly = Markup(get_plotlyjs())
    head = {"title": title, "lead": lead, "language": language, "version": version("wenmai")}
    page = _ASSETS.get_template("page.html").render(head, sections=shown, plotly=plotly)
    with text_output(path) as stream:
        stream.write(page)
