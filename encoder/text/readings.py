"""Further ways to read a text whose letters are ambiguous. Every reading is screened, and the best match counts."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, repeat
from operator import contains, not_

from encoder.text.scripts import BEYOND_LATIN, SYLLABLE_RUN, romanise

_CYRILLIC_TWINS, _THEIR_LATIN = "АВЕКМНОРСТУХІаеорсухкмі", "ABEKMHOPCTYXIaeopcyxkmi"
_TWINS = _CYRILLIC_TWINS + "ЅЈѕјһԁԛԝӏ" + "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοανικυρηγ"
_AS_LATIN = str.maketrans(_TWINS, _THEIR_LATIN + "SJsjhdqwl" + "ABEZHIKMNOPTYXoavikupny")
_AS_CYRILLIC = str.maketrans(_THEIR_LATIN, _CYRILLIC_TWINS)
_AS_UKRAINIAN = str.maketrans({"г": "h", "и": "y", "є": "ie", "ў": "u"})
# Symbols that look like a letter, and those that stand where one was lost.
_SYMBOLS = str.maketrans("@$!|€", "asile", "?*#\ufffd")
_PARTY_LINKS = ("c/o ", " t/a ", " d/b/a ", " dba ", " aka ", " a.k.a. ", " o/b/o ", " fbo ", " trading as ")
_PARTY_LINK = re.compile("|".join(map(re.escape, _PARTY_LINKS)), re.IGNORECASE)
_MOST_PARTIES = 8
_HYPHENATED_SYLLABLES = re.compile(r"\b(?!al-|el-)([a-z']{2,7})-([a-z']{2,7})\b", re.IGNORECASE)
_THREE_SYLLABLES = re.compile(r"[a-z']{2,7}[, -]+[a-z']{1,7}[, -]+[a-z']{1,7}\s*", re.IGNORECASE)
_AS_PINYIN = {
    "ch'ih": "chi", "chih": "zhi", "ch'ien": "qian", "chien": "jian", "chieh": "jie", "ch'i": "qi", "chi": "ji",
    "ch'": "ch", "ch": "zh", "hs": "x", "ts'": "c", "ts": "z", "tzu": "zi", "k'": "k", "k": "g", "p'": "p", "p": "b",
    "t'": "t", "t": "d", "j": "r", "ung": "ong", "ien": "ian", "ueh": "ue", "ieh": "ie", "ih": "i",
}  # fmt: skip
_WADE_GILES = re.compile("|".join(_AS_PINYIN))

# Lists spell Korean names as the North does: Ri Yong Gil and Pak, where the South has Li Yeong Gil and Bak.
_AS_NORTHERN = {"eo": "o", "eu": "u", "l": "r", "g": "k", "b": "p", "d": "t"}
_SOUTHERN_SPELLING = re.compile(r"eo|eu|\bl|^[gbd]")

_HANGUL = re.compile("[\uac00-\ud7a3]")
_HAS_TWIN = re.compile(f"[{_TWINS}]")
_HAS_LATIN = re.compile("[A-Za-z]")
_UNMISTAKABLY_CYRILLIC = re.compile(f"(?![{_TWINS}])[а-яА-Я]")
_UKRAINIAN_OR_BELARUSIAN = re.compile("[іїєґўІЇЄҐЎ]")
_SYMBOL_IN_WORD = re.compile(r"[A-Za-z][@$!|€]|[@$!|€][A-Za-z]|[A-Za-z][?*#\ufffd]+[A-Za-z]")
_INVISIBLE_GAP = re.compile("[\u200b-\u200d\u2060\u180e\ufeff\u1160]")


def further_readings(texts: Sequence[str]) -> Iterator[tuple[int, str]]:
    """(place in `texts`, reading) for the few texts that have more than the obvious one."""
    for place in compress(count(), map(not_, map(str.isascii, texts))):
        if BEYOND_LATIN.search(texts[place]):
            yield from ((place, reading) for reading in _script_readings(unicodedata.normalize("NFKC", texts[place])))
    for place in _holding(map(chr, _SYMBOLS), texts):
        if _SYMBOL_IN_WORD.search(texts[place]):
            yield place, texts[place].translate(_SYMBOLS)


def name_readings(texts: Sequence[str]) -> Iterator[tuple[int, str]]:
    """What a name field may hold besides: each party of "A c/o B", and Chin-ping as one word and as Jinping."""
    for place in _holding("-", texts):
        if _HYPHENATED_SYLLABLES.search(texts[place]):
            yield place, _HYPHENATED_SYLLABLES.sub(_close_up, texts[place])
            if _THREE_SYLLABLES.fullmatch(texts[place]):
                yield place, _WADE_GILES.sub(lambda found: _AS_PINYIN[found[0]], texts[place].lower()).replace("-", "")
    for place in _holding(_PARTY_LINKS, [*map(str.lower, texts)]):
        yield from ((place, part) for part in _PARTY_LINK.split(texts[place], _MOST_PARTIES) if part.strip())


def _holding(marks: Iterable[str], texts: Sequence[str]) -> list[int]:
    """The places of the texts that hold any of the marks. A look at the whole batch rules most marks out."""
    batch = "".join(texts)
    found = (compress(count(), map(contains, texts, repeat(mark))) for mark in marks if mark in batch)
    return sorted(set().union(*found))


def _close_up(syllables: re.Match[str]) -> str:
    return syllables[1] + syllables[2]


def _script_readings(text: str) -> Iterator[str]:
    is_cyrillic = _UNMISTAKABLY_CYRILLIC.search(text)
    if not is_cyrillic and _HAS_TWIN.search(text):
        yield text.translate(_AS_LATIN)
    if is_cyrillic and _HAS_LATIN.search(text):
        yield " ".join(map(_in_one_script, text.split()))
    if is_cyrillic and _UKRAINIAN_OR_BELARUSIAN.search(text):
        yield text.lower().translate(_AS_UKRAINIAN)
    if _INVISIBLE_GAP.search(text):
        yield _INVISIBLE_GAP.sub(" ", text)
    if SYLLABLE_RUN.search(text):
        yield romanise(text, split_syllables=False)
    if _HANGUL.search(text):
        yield _SOUTHERN_SPELLING.sub(lambda found: _AS_NORTHERN[found[0]], romanise(text).strip())


def _in_one_script(word: str) -> str:
    return word.translate(_AS_CYRILLIC if _UNMISTAKABLY_CYRILLIC.search(word) else _AS_LATIN)
