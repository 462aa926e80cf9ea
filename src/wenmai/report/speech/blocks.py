"""What several pages on speech show."""

import pandas as pd
from markupsafe import Markup

from wenmai.report.page import Section, side_by_side, table


def in_pairs(charts: list[Markup]) -> list[Markup]:
    return [side_by_side(*charts[first : first + 2]) for first in range(0, len(charts), 2)]


def problem_section(rows: pd.DataFrame) -> Section:
    named = rows[["file", "problem"]].dropna().drop_duplicates()
    return Section("Recordings to check", [table(named)] if len(named) else [])
