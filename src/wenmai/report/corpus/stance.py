"""The report's section on the stance analysis that a corpus stores."""

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.storing import change_notice, find_analysis
from wenmai.errors import WenmaiError
from wenmai.report.page import Section, note, warning


def stance_section(corpus: Corpus) -> Section:
    """Return the support that the latest analysis finds, or else why it finds none."""
    if (name := find_analysis(corpus, "stance")) is None:
        return Section("Stance", [])
    # Most reports have no stance, and should not wait for these.
    from wenmai.report.stance.sections import support_section
    from wenmai.stance.analysis import StanceAnalysis

    try:
        analysis = StanceAnalysis(corpus, name)
        if not analysis.is_ready:
            return Section("Stance", [note(f"{name!r} cannot yet tell both sides apart.")])
        trend = analysis.trend()
    except WenmaiError as error:
        return Section("Stance", [warning(f"The analysis {name!r} cannot be shown. {error}")])
    chosen, notice = "; ".join(analysis.view.filters), change_notice(corpus, name)
    origin = f"This is the analysis stored as {name!r}{f' ({chosen})' if chosen else ''}."
    blocks = [warning(notice)] if notice else []
    method = note(" ".join([origin, *trend.method]))
    return Section("Stance", [*blocks, *support_section(trend).blocks, method])
