"""A page's characters, with their places and fonts, and with the printer's tricks undone."""

import ctypes
import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfTextPage

from wenmai.files.formats.builder import WIDE

# PDFium puts this for a hyphen at a line's end, and leaves the line end out.
BREAK_HYPHEN = "\ufffe"

_ACCENTS = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛"
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
_ACCENT = re.compile(f"[{_ACCENTS}]")
_SPACE_IN_CHINESE = re.compile(f" (?:(?<=[{WIDE}] )(?=\\S)|(?<=\\S )(?=[{WIDE}]))")
# Ligatures, and the radicals and variants that some fonts give for ordinary Chinese characters.
_COMPATIBLE = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5\uf900-\ufaff\ufe10-\ufe19\ufe35-\ufe44]")
_LOOKALIKES = "\xa0‐⺠⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰⻳"
_MEANT = " -民西见角贝车長长门青韦页风飞食马骨鬼鱼鸟麦黄齐齿龙龟"
_TEX_LIGATURES = {
    "\x0b": "ff",
    "\x0c": "fi",
    "\x0e": "ffi",
    "\x1b": "ff",
    "\x1c": "fi",
    "\x1d": "fl",
    "\x1e": "ffi",
}
_ODD = re.compile(f"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\uffff{_LOOKALIKES}]|\r(?!\n)")
_ITALIC_FONT = re.compile(rb"(?i:ital|obli)|It(?![a-z])|\.B?I\b|CM(?:BX)?TI|SFTI")
_BOLD_FONT = re.compile(rb"(?i:bold|black|heavy|demi)|-Medi(?!um)|\.BI?\b|CMBX|SFBX")
_SUBSET = re.compile(rb"^[A-Z]{6}\+|\+\w\w$")
_ITALIC_FLAG = 1 << 6
_ACCENT_REACH = 150


class Font(NamedTuple):
    name: bytes = b""
    italic: bool = False
    bold: bool = False


@lru_cache(maxsize=1024)
def _font(name: bytes, flags: int) -> Font:
    italic = bool(flags & _ITALIC_FLAG or _ITALIC_FONT.search(name))
    return Font(_SUBSET.sub(b"", name), italic, bool(_BOLD_FONT.search(name)))


class Glyphs:
    """`raw[i]` is PDFium's character `i`, and `spelt[i]` what stands for it in our text."""

    def __init__(self, page: PdfTextPage) -> None:
        self._owner = page  # The raw handle lives only as long as this does.
        self._page = page.raw
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._name, self._flags = ctypes.create_string_buffer(256), ctypes.c_int()
        count = page.count_chars()
        self.raw = page.get_text_range() if count > 0 else ""
        if len(self.raw) != count:  # Characters were left out, or pairs were joined.
            codes = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(count))
            unjoined = "".join(chr(min(code, 0x10FFFF)) for code in codes)
            self.raw = unjoined.replace("\2", BREAK_HYPHEN)
        self.spelt = list(self.raw)
        self._respell()
        for accent in _ACCENT.finditer(self.raw):
            self._place_accent(accent.start())
        for space in _SPACE_IN_CHINESE.finditer(self.raw):
            index = space.start()
            made_up = pdfium.FPDFText_IsGenerated(self._page, index) == 1
            if made_up and self._gap(index - 1, index + 1) < 0.8:
                self.spelt[index] = ""

    def origin(self, index: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return self._x.value, self._y.value

    def box(self, index: int) -> tuple[float, float, float, float]:
        """Return a character's left, bottom, right and top."""
        pdfium.FPDFText_GetLooseCharBox(self._page, index, self._box)
        return self._box.left, self._box.bottom, self._box.right, self._box.top

    def size(self, index: int) -> float:
        pdfium.FPDFText_GetMatrix(self._page, index, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return abs(pdfium.FPDFText_GetFontSize(self._page, index) * scale) or 1.0

    def is_one_run(self, start: int, end: int) -> bool:
        """Return whether the characters were printed in one go, and so share font and size."""
        return bool(pdfium.FPDFText_CountRects(self._page, start, end - start) == 1)

    def font(self, index: int) -> Font:
        if not pdfium.FPDFText_GetFontInfo(self._page, index, self._name, 256, self._flags):
            return Font()
        return _font(self._name.value, self._flags.value)

    def _gap(self, before: int, after: int) -> float:
        """Return the distance between two characters, as a multiple of the font's size."""
        return (self.box(after)[0] - self.box(before)[2]) / self.size(before)

    def _respell(self) -> None:
        raw, spelt = self.raw, self.spelt
        for found in _COMPATIBLE.finditer(raw):
            plain = unicodedata.normalize("NFKC", found[0])
            is_upright_mark = found[0] >= "\ufe10" and len(plain) == 1 and plain.isascii()
            spelt[found.start()] = chr(ord(plain) + 0xFEE0) if is_upright_mark else plain
        for found in _ODD.finditer(raw):
            index, odd = found.start(), found[0]
            following = raw[index + 1 : index + 2]
            if "\ud800" <= odd < "\udc00" <= following <= "\udfff":
                spelt[index] = (odd + following).encode("utf-16", "surrogatepass").decode("utf-16")
            elif odd == "\r" and following == "c":  # TeX draws a ring around a c.
                spelt[index : index + 2] = "©", ""
            elif odd in _TEX_LIGATURES and following.isascii() and following.islower():
                spelt[index] = _TEX_LIGATURES[odd]
            else:
                spelt[index] = _MEANT[_LOOKALIKES.index(odd)] if odd in _LOOKALIKES else ""

    def _place_accent(self, index: int) -> None:
        """Put an accent on its letter. TeX prints it apart, and it may come out words later."""
        left, bottom, right, top = self.box(index)
        x, y = (left + right) / 2, (bottom + top) / 2
        accent = _COMBINING[_ACCENTS.index(self.raw[index])]
        for distance in range(1, _ACCENT_REACH):
            for other in (index + distance, index - distance):
                if 0 <= other < len(self.raw) and self._is_under(other, x, y):
                    letter = self.spelt[other].replace("ı", "i") + accent
                    self.spelt[other] = unicodedata.normalize("NFC", letter)
                    self._close_up(index)
                    return

    def _is_under(self, index: int, x: float, y: float) -> bool:
        if not self.raw[index].isalpha() or self.raw[index] in _ACCENTS:
            return False
        left, bottom, right, top = self.box(index)
        return left < x < right and bottom < y < top

    def _close_up(self, index: int) -> None:
        """Remove an accent, and the spaces around it unless its neighbours do stand apart."""
        before, after = index - 1, index + 1
        while before >= 0 and self.raw[before] in " " + _ACCENTS:
            before -= 1
        while after < len(self.raw) and self.raw[after] in " " + _ACCENTS:
            after += 1
        for position in range(before + 1, after):
            if position == index or self.raw[position] == " ":
                self.spelt[position] = ""
        if before >= 0 and after < len(self.raw) and self._gap(before, after) > 0.12:
            self.spelt[before + 1] = " "
