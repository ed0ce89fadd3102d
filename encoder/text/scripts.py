"""Any script to the word alphabet.

Most scripts are romanised. Arabic and Hebrew leave vowels unwritten, so they keep their letters: a romanisation
would pass for a Latin word that really lacks those vowels.
"""

import re
import unicodedata
from collections.abc import Sequence

from anyascii import anyascii

ARABIC_LETTERS = "ابتثجحخدذرزسشصضطظعغفقكلمنهويپچژگڤ"
HEBREW_LETTERS = "אבגדהוזחטיכלמנסעפצקרשת"
ABJAD_LETTERS = ARABIC_LETTERS + HEBREW_LETTERS

# Forms that writers use for one another, in Arabic, Persian, Urdu, Pashto and Hebrew.
_LETTER_FORMS = {
    "ا": "أإآٱ",
    "ي": "ىیېۍئےێ",
    "ك": "کڪ",
    "ه": "ةہھۀۃە",
    "و": "ؤۆۇ",
    "ت": "ټٹ",
    "د": "ډڈ",
    "ر": "ړڑڕ",
    "ن": "ڼں",
    "ز": "ځ",
    "س": "څ",
    "ش": "ښ",
    "ژ": "ږ",
    "گ": "ګڭ",
    "ل": "ڵ",
    "כ": "ך",
    "מ": "ם",
    "נ": "ן",
    "פ": "ף",
    "צ": "ץ",
    "": "ءـ\u115f\u1160\u3164\uffa0",  # hamza, the stretching stroke and Hangul's blank fillers
}
BEYOND_LATIN = re.compile("[^\x00-\u024f]")
_SYLLABLE = "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f\uac00-\ud7a3]"
SYLLABLE_RUN = re.compile(f"{_SYLLABLE}+")
_ONE_SYLLABLE = re.compile(_SYLLABLE)

# Letter pairs that a letter-by-letter romanisation gets wrong.
_PAIRS = {
    "ου": "ou", "ού": "ou", "αυ": "av", "αύ": "av", "ευ": "ev", "εύ": "ev", "γγ": "ng",
    " μπ": " b", " ντ": " d", " γκ": " g",
    "عبدالله": "abdallah", "عبد الله": "abdallah", "عبدال": "abdul ", "عبد ال": "abdul ",
}  # fmt: skip
_PAIR = re.compile("|".join(_PAIRS))
_ARABIC_ARTICLE = re.compile(r"\bال(?!له\b)(?=\w{3})")


class _Letters(dict[int, str]):
    """A `str.translate` table that fills itself in. Unicode bounds its size."""

    def __missing__(self, point: int) -> str:
        letter = chr(point)
        category = unicodedata.category(letter)
        if letter in ABJAD_LETTERS or letter.isascii():
            folded = letter
        elif letter in "・·‧\u2800":
            folded = " "
        elif category == "Cf" or (category == "Mn" and point < 0x900):  # Indic vowel signs are marks too, and stay
            folded = ""
        elif category[0] in "SZC" and not anyascii(letter).isalpha():
            folded = " "
        else:
            folded = anyascii(letter).lower()
        self[point] = folded
        return folded


_FORMS = str.maketrans({form: letter for letter, forms in _LETTER_FORMS.items() for form in forms})
_MARKS = re.compile("[\u064b-\u065f\u0670\u200b-\u200f]")
_LETTERS = _Letters()


def romanise(text: str, *, split_syllables: bool = True) -> str:
    """Lower-case ASCII, Arabic and Hebrew letters only. Each Chinese or Korean syllable is a word unless told not."""
    text = " " + unicodedata.normalize("NFKC", text).lower()
    if BEYOND_LATIN.search(text):
        text = _MARKS.sub("", text).translate(_FORMS)
        text = _ARABIC_ARTICLE.sub("al ", _PAIR.sub(lambda pair: _PAIRS[pair[0]], text))
        text = (_ONE_SYLLABLE if split_syllables else SYLLABLE_RUN).sub(r" \g<0> ", text)
    return text.translate(_LETTERS)


def romanised(texts: Sequence[str]) -> bytes:
    """The texts in UTF-8 with a zero byte after each, and none within. Those that are plain ASCII keep their case."""
    plain = [text if text.isascii() else romanise(text) for text in texts]
    if "\0" in "".join(plain):
        plain = [text.replace("\0", " ") for text in plain]
    return "\0".join([*plain, ""]).encode()
