"""A draft's review as a page."""

from pathlib import Path

import pandas as pd

from wenmai.academic.review import MEANINGS, Review
from wenmai.report.charts import axis, chart
from wenmai.report.page import Section, note, table, write_page


def balance_table(balance: pd.DataFrame) -> pd.DataFrame:
    """Return the balance as a reader wants it, in percentages."""
    rows = [
        {
            "move": row["move"],
            "sentences": row["sentences"],
            "draft": f"{row['share']:.0%}",
            "field": f"{row['field_share']:.0%} ({row['low']:.0%} to {row['high']:.0%})",
            "verdict": row["verdict"],
            "openings": " / ".join(f"{opening} …" for opening in row["openings"]),
        }
        for row in balance.to_dict("records")
    ]
    return pd.DataFrame(rows)


def advice(balance: pd.DataFrame, field: str) -> list[str]:
    """Return a line for each missing move."""
    return [
        f"Missing: {row['move']}"
        + (f" ({MEANINGS[row['move']]})" if row["move"] in MEANINGS else "")
        + f", which {row['papers_with_it']:.0%} of the introductions in {field} have."
        + ("" if row["verdict"] == "missing" else " You may do without it.")
        for row in balance[balance["sentences"] == 0].to_dict("records")
    ]


def write_review(review: Review, path: str | Path) -> None:
    sections = []
    for sentences, balance in review.drafts():
        traces = [
            {"type": "bar", "name": name, "x": list(balance["move"]), "y": list(balance[column])}
            for name, column in (("The draft", "share"), ("The field", "field_share"))
        ]
        blocks = [
            *advice(balance, review.field),
            chart(traces, yaxis=axis("share of sentences", tickformat=".0%")),
            table(balance_table(balance), "Eight papers in ten lie in the range in brackets."),
            table(sentences[["sentence", "move", "text"]]),
        ]
        sections.append(Section(balance["source"].iloc[0], blocks))
    known = [move for move in MEANINGS if move in set(review.balance["move"])]
    key = " ".join(f"{move}: {MEANINGS[move]}." for move in known)
    caution = note("A model gave the moves, in the draft and in the field. It is often wrong.")
    sections.append(Section("About the moves", [key, caution] if key else [caution]))
    write_page(path, "A draft's moves", sections, f"Held against {review.field}.")
