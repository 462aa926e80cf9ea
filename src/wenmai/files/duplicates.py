"""Noticing a paper that is there twice, in two formats."""

import heapq
import re
import zlib
from collections import Counter, defaultdict

from wenmai.files.document import Document
from wenmai.files.log import ReadLog
from wenmai.files.walk import suffix_of

_SENTENCE = re.compile(r"[^.。!?！？\n]{12,}")
_SKETCH = 24
_SAMPLE = 60_000
_COMMON = 20


class DuplicateFiles:
    """It compares the files' smallest sentence hashes, which two copies of a text mostly share."""

    def __init__(self, log: ReadLog) -> None:
        self.log = log
        self.files_with: defaultdict[int, list[tuple[str, str, int]]] = defaultdict(list)

    def see(self, document: Document) -> None:
        sentences = ("".join(found.split()) for found in _SENTENCE.findall(document.text[:_SAMPLE]))
        encoded = (sentence.encode() for sentence in sentences)
        hashes = {zlib.crc32(sentence) for sentence in encoded if len(sentence) > 30}
        sketch = heapq.nsmallest(_SKETCH, hashes)
        suffix = suffix_of(document.source)
        shared = Counter(
            file for value in sketch for file in self.files_with[value] if file[1] != suffix
        )
        for (other, _, size), count in shared.most_common(1):
            if 3 * count > max(size, len(sketch)):
                self.log.notes.append(
                    f"{other} and {document.source} seem to be one text in two formats. "
                    "Both are read, so it counts twice."
                )
        for value in sketch:
            # A sentence that many files hold is a stock phrase.
            if len(self.files_with[value]) < _COMMON:
                self.files_with[value].append((document.source, suffix, len(sketch)))
