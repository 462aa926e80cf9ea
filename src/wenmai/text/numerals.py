"""Chinese numerals. Input is folded text.

An amount and a label are read differently. As amounts, 一百二 is 120 and 三四 is "three or four".
As the number of a house or a year, they are 102 and 34.
"""

import re
from fractions import Fraction

_DIGITS = (
    {digit: value for value, digit in enumerate("零一二三四五六七八九")}
    | {digit: value for value, digit in enumerate("〇壹贰叁肆伍陆柒捌玖")}
    | {"○": 0, "两": 2}
)
_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_GROUPS = {"兆": 10**12, "亿": 10**8, "万": 10**4}
_PARTS = {"%": 100, "‰": 1000}
# 兆 is left out, since it is a numeral only after another.
NUMERALS = "".join([*_DIGITS, *_UNITS, *_GROUPS]).replace("兆", "")

_TERM = re.compile(rf"([^{''.join(_UNITS)}]*)([{''.join(_UNITS)}]?)")
_DECIMAL = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_AS_DIGITS = str.maketrans({digit: str(value) for digit, value in _DIGITS.items()} | {"点": "."})
_SCORES = str.maketrans({"廿": "二十", "卅": "三十"})
_LONGEST = 40


def label_digits(numeral: str) -> str:
    """Return a house's or year's number in digits. 一百五十五 is 一五五, and 〇五 is 05."""
    total, digits = 0, ""
    for character in numeral.translate(_SCORES).translate(_AS_DIGITS):
        if character in _UNITS:
            total, digits = total + (int(digits or 0) or 1) * _UNITS[character], ""
        else:
            digits += character
    return str(total + int(digits or 0)) if total else digits


def in_chinese(number: int) -> str:
    """Return a number as road names spell it. Those from 100 up keep their digits."""
    if number >= 100:
        return str(number)
    names = ["", *"一二三四五六七八九"]
    tens, ones = divmod(number, 10)
    return (names[tens] if tens > 1 else "") + ("十" if tens else "") + names[ones] or "零"


def number_value(text: str) -> float | None:
    """Return an amount's value, or None for a rough one, such as 七八十, 十几 or 三千多."""
    if len(text) > _LONGEST:
        return None
    text = text.removeprefix("第").replace("零下", "负").replace(",", "").translate(_SCORES)
    sign = -1 if text[0] in "-负" else 1
    text = text.lstrip("-负")
    try:
        if "分之" in text:
            whole, _, part = text.partition("分之")
            return float(sign * _amount(part) / _amount(whole))
        if text[-1] in _PARTS:
            return float(sign * _amount(text[:-1]) / _PARTS[text[-1]])
        return float(sign * _amount(text))
    except (ValueError, ZeroDivisionError):
        return None


def _amount(text: str) -> Fraction:
    for group, size in _GROUPS.items():
        if group in text:
            head, _, rest = text.rpartition(group)
            return (_amount(head) if head else Fraction(1)) * size + _rest(rest, size)
    whole, point, decimals = text.partition("点")
    if point and not set(decimals) & _UNITS.keys():
        return _amount(whole) + Fraction(f"0.{decimals.translate(_AS_DIGITS)}")
    digits, unit = _TERM.match(text).groups()  # type: ignore[union-attr]
    if not unit:
        return _digits(digits)
    count = _digits(digits) if digits.strip("零〇") else Fraction(1)
    return count * _UNITS[unit] + _rest(text[len(digits) + 1 :], _UNITS[unit])


def _rest(text: str, unit: int) -> Fraction:
    """Return the amount after a unit. A lone digit counts in the next one: 一万五 is 15,000."""
    if not text:
        return Fraction(0)
    is_lone = len(text) == 1 and text not in _UNITS
    value = _amount(text.lstrip("零〇") or "0") * (unit // 10 if is_lone else 1)
    if value >= unit:
        raise ValueError(text)
    return value


def _digits(text: str) -> Fraction:
    written = text.translate(_AS_DIGITS)
    # Two numerals in a row are a range, as in 三四; more are read digit by digit, as in 一一九.
    is_range = len(text) == 2 and all(_DIGITS.get(digit) for digit in text)
    if is_range or not _DECIMAL.fullmatch(written):
        raise ValueError(text)
    return Fraction(written)
