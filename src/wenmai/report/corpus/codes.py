"""The report's section on the codebook that a corpus stores."""

from itertools import islice

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.storing import find_analysis
from wenmai.errors import WenmaiError
from wenmai.files.codebook import parse_codebook
from wenmai.mining.counts.codes import KIND, apply_rules, codes_notice, count_codes, stored_codebook
from wenmai.report.corpus.groups import telling_columns
from wenmai.report.figures import bars, heat_map
from wenmai.report.page import Section, note, shortened, table, warning

_MOST_DRAWN, _GROUP_CHARTS, _LONGEST_RULE = 40, 2, 120


def codes_section(corpus: Corpus) -> Section:
    """Return the counts of the latest codebook's codes, or else the fault that it has."""
    if (name := find_analysis(corpus, KIND)) is None:
        return Section("Codes", [])
    try:
        if not (rules := parse_codebook(stored_codebook(corpus))):
            return Section("Codes", [])
        coded = apply_rules(corpus, rules)
    except WenmaiError as error:
        return Section("Codes", [warning(f"The codebook {name!r} cannot be applied. {error}")])
    totals, notice = count_codes(corpus, coded), codes_notice(corpus, name)
    rows = totals[["code", "documents"]].assign(
        share=totals["share"].map("{:.1%}".format),
        rule=[shortened(rule, _LONGEST_RULE) for rule in rules.values()],
    )
    blocks = [warning(notice)] if notice else []
    if len(rules) <= _MOST_DRAWN:
        blocks.append(bars(totals, "code", "documents").html("The documents with each code."))
        made = corpus.snapshot.stored_columns
        columns = (n for n in telling_columns(corpus) if n not in made or made[n].made_by != KIND)
        for by in islice(columns, _GROUP_CHARTS):
            shares = heat_map(count_codes(corpus, coded, by), "code", "group")
            blocks.append(shares.html(f"The share of documents with each code, by {by}."))
    blocks.append(table(rows, "A document may have several codes."))
    basis = f"This is the codebook stored as {name!r}. `codes()` with `by=` tests between groups."
    return Section("Codes", [*blocks, note(basis)])
