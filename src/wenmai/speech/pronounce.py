"""English text as words that can be said, and a guess at the sounds of unknown ones."""

import re
import unicodedata
from collections.abc import Callable

import regex

_WORD = regex.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|\p{L}+(?:'\p{L}+)*|[%&]")
_SIGNS = {"%": "percent", "&": "and"}
_NUMBER_NAMES = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
"""
_SMALL, _TENS = _NUMBER_NAMES.split()[:20], _NUMBER_NAMES.split()[20:]
_SCALES = ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
# Longer spellings come first, so that they match first.
_RULES = """
tion:SH AH N,ing:IH NG,tch:CH,igh:AY,ch:CH,sh:SH,zh:JH,th:TH,ph:F,ng:NG,ck:K,qu:K W,wh:W,
ee:IY,ea:IY,ie:IY,oo:UW,ou:AW,ow:OW,oa:OW,ai:EY,ay:EY,ei:EY,ey:IY,oi:OY,oy:OY,au:AO,aw:AO,
ao:AW,er:ER,ir:ER,ur:ER,ar:AA R,or:AO R,a:AE,b:B,c:K,d:D,e:EH,f:F,g:G,h:HH,i:IH,j:JH,k:K,
l:L,m:M,n:N,o:AA,p:P,q:K,r:R,s:S,t:T,u:AH,v:V,w:W,x:K S,y:IY,z:Z
"""
_SPELLINGS = dict(rule.strip().split(":") for rule in _RULES.split(","))
_SPELLING = re.compile("|".join(_SPELLINGS))
_SHORTEST_STEM = 4
_LONGEST_WORD = 40


def is_latin(text: str) -> bool:
    return not regex.search(r"[\p{L}--\p{Latin}]", text, regex.V1)


def _cardinal(number: int) -> list[str]:
    if number < len(_SMALL):
        return [_SMALL[number]]
    size, name = next((scale for scale in _SCALES if number >= scale[0]), (10, ""))
    count, rest = divmod(number, size)
    head = [*_cardinal(count), name] if name else [_TENS[count - 2]]
    return head + (_cardinal(rest) if rest else [])


def _number(token: str) -> list[str]:
    whole, _, decimals = token.replace(",", "").partition(".")
    if len(whole) > 12 or (whole.startswith("0") and len(whole) > 1):
        words = [_SMALL[int(digit)] for digit in whole]
    elif re.fullmatch(r"(1[1-9]|20)[1-9]\d", token):  # A year.
        words = _cardinal(int(whole[:2])) + _cardinal(int(whole[2:]))
    else:
        words = _cardinal(int(whole))
    return words + (["point", *(_SMALL[int(digit)] for digit in decimals)] if decimals else [])


def spoken_words(text: str) -> list[str]:
    """Return lower-case words without accents or punctuation, and with numbers spelt out."""
    plain = regex.sub(r"\p{M}", "", unicodedata.normalize("NFKD", text.casefold()))
    plain = plain.replace("’", "'")
    words: list[str] = []
    number_end = -1
    for match in _WORD.finditer(plain):
        token = match[0]
        if token[0].isdigit():
            words += _number(token)
            number_end = match.end()
        elif match.start() == number_end and token in ("st", "nd", "rd", "th"):
            words[-1] = _ORDINALS.get(words[-1]) or re.sub("y$", "ie", words[-1]) + "th"
        else:
            words.append(_SIGNS.get(token, token))
    return words


def guess_phones(word: str, look_up: Callable[[str], str | None]) -> str:
    """Sound out the longest start that the dictionary knows, and then the rest by its letters.

    That is rough, but an aligner only needs to get past the word.
    """
    ends = range(min(len(word), _LONGEST_WORD), _SHORTEST_STEM - 1, -1)
    known = next((end for end in ends if look_up(word[:end])), 0)
    rest = re.sub(r"([^aeiou])\1", r"\1", re.sub(r"(?<=.[^aeiou])e$", "", word[known:]))
    phones = [_SPELLINGS[letters] for letters in _SPELLING.findall(rest)]
    return " ".join([look_up(word[:known]) or "", *phones] if known else phones) or "AH"
