"""Tables: a document for each row or record."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import repeat

from wenmai.errors import WenmaiError
from wenmai.files.document import Document
from wenmai.files.formats import ptt
from wenmai.files.formats.columns import choose_columns, header_names, names_its_text
from wenmai.files.log import FileRecord, ReadLog
from wenmai.files.marking.posts import mark_posts
from wenmai.files.options import ReadOptions
from wenmai.files.refusals import UnreadableError
from wenmai.files.tables import Table, read_tables
from wenmai.files.walk import InputFile
from wenmai.text.dates import read_dates

_TOTALS = ("total", "totals", "sum", "合計", "合计", "總計", "总计")


def read(source: InputFile, options: ReadOptions, log: ReadLog) -> Iterator[Document]:
    names = header_names(options)
    tables = read_tables(source.data, source.name, names, options.encoding, options.sheet)
    if ptt.is_ptt(tables[0]) and (options.text or "content").lower() == "content":
        yield from ptt.documents_of(tables[0], source, options, log)
        return
    if len(tables) == 1:
        yield from documents_of(tables[0], source, options, log)
        return
    # A workbook's other sheets often hold notes or totals.
    wanted = [table for table in tables if names_its_text(table, options)]
    faults = []
    for table in tables:
        table.name = f"{source.name}/{table.sheet}"
        try:
            if wanted and (options.needs_text or options.text) and table not in wanted:
                column = repr(options.text) if options.text else "named as a text, as others have"
                raise UnreadableError(table.name, f"it has no column {column}")
            for document in documents_of(table, source, options, log):
                document.metadata.setdefault("sheet", table.sheet)
                yield document
        except UnreadableError as error:
            faults.append(error)
    if len(faults) == len(tables):
        raise faults[0]
    for fault in faults:
        log.skip_file(fault.name, fault.cause)


def documents_of(
    table: Table, source: InputFile, options: ReadOptions, log: ReadLog
) -> Iterator[Document]:
    if not len(table):
        where = " below its header" if table.columns else ""
        raise UnreadableError(table.name, f"it has no rows{where}")
    used = choose_columns(table, options, log.notes)
    record = FileRecord(table.name, table.format, table.encoding, list(table.columns), used)
    record.rows = len(table) + len(table.broken_lines)
    dates = column_dates(table, record, options, log)
    log.files.append(record)
    log.skip_rows(table.name, "not valid JSON", table.broken_lines)
    shifted = _shifted_rows(table, used["text"], log) if options.needs_text else set()

    def cells(role: str) -> Iterator[str]:
        return map(str.strip, table.columns[used[role]]) if role in used else repeat("")

    others = [name for name in table.columns if name not in used.values()]
    other_cells = zip(*(map(str.strip, table.columns[name]) for name in others), strict=True)
    texts = table.columns[used["text"]] if "text" in used else [""] * len(table)
    marks = mark_posts(texts)
    titles = Counter(cells("title")) if "title" in used else Counter()
    place = source.name, source.origin
    dropped, kept_empty = [], 0
    roles = map(cells, ("id", "title", "label", "date"))
    rows = zip(texts, dates, other_cells if others else repeat(()), *roles, strict=False)
    for row, (text, date, values, own_id, title, label, written) in enumerate(rows):
        if row in shifted:
            if not options.keep_empty:
                continue
            text = ""
        elif not text or text.isspace():
            # A title that rows share is their thread's, not their own text. A post with only a
            # picture is still a post, but a lone cell is a remark below the table.
            if row == len(table) - 1 and _is_total(table):
                dropped.append(table.numbers[row])
                continue
            if title and titles[title] == 1:
                text = title
            elif options.keep_empty or sum(map(bool, (own_id, title, label, written, *values))) > 1:
                kept_empty += 1
            else:
                dropped.append(table.numbers[row])
                continue
        metadata = dict(zip(others, values, strict=False))
        if "" in values:
            metadata = {name: value for name, value in metadata.items() if value}
        if written and date is None:
            metadata["date_as_written"] = written
        record.documents += 1
        name = own_id or f"{table.name}:{row + 1}"
        spans = (text and marks.get(row)) or []
        yield Document(
            name, text, *place, True, not own_id, title, date, label or None, metadata, spans
        )
    log.skip_rows(table.name, "no text", dropped)
    if kept_empty and options.needs_text:
        log.notes.append(
            f"{table.name}: rows with no text, kept as empty documents: {kept_empty:,}."
        )


def _is_total(table: Table) -> bool:
    return next(iter(table.columns.values()))[-1].strip(" :：").lower() in _TOTALS


def _shifted_rows(table: Table, text_column: str, log: ReadLog) -> set[int]:
    """Return the rows with too many cells. If the text comes last, the extra ones are its own."""
    if text_column == list(table.columns)[-1]:
        return set()
    cause = "more cells than the header. Put quotation marks around a cell with the separator"
    log.skip_rows(table.name, cause, [table.numbers[row] for row in table.long_rows])
    return set(table.long_rows)


def column_dates(
    table: Table, record: FileRecord, options: ReadOptions, log: ReadLog
) -> Sequence[str | None]:
    """Return each row's date. A column that was only guessed, and holds none, stays metadata."""
    column = record.used.get("date")
    if column is None:
        return [None] * len(table)
    written = table.columns[column]
    if column.lower() in ("date", "日期") and (clock := table.find("time", "時間", "时间")):
        written = [
            f"{day} {time}" if day and ":" in time[1:3] and ":" not in day else day
            for day, time in zip(written, table.columns[clock], strict=True)
        ]
    dates = read_dates(written, options.date_order, f"{table.name}, column {column}")
    if dates.unreadable:
        first = dates.unreadable[0]
        example = f"{table.place(first)}: {written[first][:40]!r} is not a possible date"
        if dates.spelling:
            log.notes.append(f"{example}. Rows left undated for that: {len(dates.unreadable):,}.")
        elif options.date:
            raise WenmaiError(f"{example}, nor is anything in {column}. Check `date=`.")
        else:
            log.notes.append(f"{example}, nor is anything in {column}. It is kept as metadata.")
            del record.used["date"]
    if dates.spelling:
        record.date_spelling = dates.spelling
        record.first_date = min(filter(None, dates.values))
        record.last_date = max(filter(None, dates.values))
    return dates.values
