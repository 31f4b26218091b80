"""What an object is, going by the key that holds it or the words that lead up to it."""

import re
from enum import Enum, auto
from itertools import pairwise

from plotchain.scoring.asked_fields import words_of


class Role(Enum):
    FINAL = auto()
    ANSWER = auto()
    PLAIN = auto()
    UNSURE = auto()  # Speaks of confidence or the like, but may still be the answer.
    DRAFT = auto()
    ASIDE = auto()  # About the values, and not the values.
    UNITS = auto()


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\S+", text))


_UNITS = _words("unit units uom 单位")
_CONFIDENCE = _words(
    "confidence confidences conf certainty certainties sureness uncertainty uncertainties ± 置信度 不确定度 confianza "
    "confiance konfidenz unsicherheit incertitude incertidumbre"
)
_STATISTICS = _words(
    "probability probabilities likelihood reliability tolerances std stddev stdev deviation deviations 误差"
)
_DOUBTS = _CONFIDENCE | _STATISTICS
# These mark an aside in a key or a heading, and also turn up in any talk about a plot.
_MEASURES = _words(
    "prob error errors err tolerance precision accuracy sigma sd stderr variance spread bound bounds interval "
    "intervals ci score scores pixel pixels px alternative alternatives alternate"
)
# These mark an aside too, but as often name what the plot shows, as in "Stability margins".
OFTEN_SUBJECTS = _words("margin margins range ranges resolution weights")
_ASIDES = _UNITS | _DOUBTS | OFTEN_SUBJECTS | _MEASURES
_REMARKS = _words(
    "min max minimum maximum lower upper explanation explanations evidence justification rationale notes "
    "source sources method methods description descriptions format"
)
_ASIDES_WHEN_ALONE = _REMARKS | _words("thought thoughts thinking schema template")

# The words of asides that can also name what the plot shows, as in "Tracking error".
SOMETIMES_SUBJECTS = OFTEN_SUBJECTS | _MEASURES | _STATISTICS | _REMARKS | _UNITS

_RETRACTIONS = _words("corrected correcting correction wait oops sorry mistake misread")
_REVISIONS = _RETRACTIONS | _words(
    "revised revising revision updated updating fixed fixing refined refining "
    "converted converting actually rechecking adjusted adjusting recheck"
)
_FINALS = _words("final finally definitive 最终答案 最终")
_ANSWERS = _words("answer answers result results values output response readings measurements solution json 答案")
_DRAFTS = _words("draft drafts preliminary tentative provisional discarded rejected superseded scratch example 草稿")
_EARLY = _words("first initial earlier previous prior original old rough")
_ATTEMPTS = (_ANSWERS - {"values"}) | _words("guess try attempt estimate estimates pass reading read look impression")
_PREPOSITIONS = _words("with within without despite for in given using at to after considering from by on including")
_FILLERS = _words("the my here is are for of each per value values field fields estimated approximate")
_HYPOTHETICAL = _words("if would earlier previously")
_SENTENCE_END = re.compile(r"[.!?。](?:\s|$)|[\n:]")
_CLAUSE_END = re.compile(r"[,;(]|\b(?:so|but|and|therefore)\b")
_GRADE = r"(?:high|low|moderate|medium|good|reasonable|some|\d++%|0\.\d++)"
# "With high confidence" grades the answer as a whole, and announces no table.
_GRADED = re.compile(rf"\b{_GRADE} confidence(?! int)|confidence (?:is |of |= )?(?:very )?{_GRADE}", re.IGNORECASE)
_HOW_SURE = re.compile(r"how (?:confident|sure|certain)", re.IGNORECASE)
_NO_PART_OF_A_LABEL = re.compile(r"```\w*+|\\(?:boxed|fbox)|\([^()]*+\)|</[^<>]*+>|± ?\d")
_CAPTION = re.compile(r" {0,4}(?:\(|// ?|<-+ ?)(\w{1,20})\)?\.?$", re.MULTILINE)
_WITH = re.compile(r"with(?: an?)? \w++")
_LOOK_BACK = 200
_LONGEST_HEADING = 3
_LONGEST_LABEL = 12


def subject_words(field_words: frozenset[str]) -> frozenset[str]:
    """Returns the words that surely name the plot's subject: where a margin is asked for, "margins" marks nothing."""
    return field_words | {word for word in OFTEN_SUBJECTS if word.removesuffix("s") in field_words}


def role_of_key(key: str, own_words: frozenset[str]) -> Role:
    """Finds the role of what a key holds. `own_words` name the plot's subject, and so mark nothing."""
    words = words_of(key[:_LOOK_BACK])
    present = set(words) - own_words
    if len(words) == 1 and present & _ASIDES_WHEN_ALONE:
        return Role.ASIDE
    if asides := present & _ASIDES:
        before = set(words[: min(map(words.index, asides))])
        if before & _REVISIONS and not asides & _DOUBTS:
            return Role.FINAL
        if before & _PREPOSITIONS:
            return Role.FINAL if before & _FINALS else Role.UNSURE
        return Role.UNITS if asides <= _UNITS and not present & {"axis", "axes", "plot"} else Role.ASIDE
    if present & (_REVISIONS | _FINALS):
        return Role.FINAL
    early = any(word in _EARLY - own_words and after in _ATTEMPTS for word, after in pairwise(words))
    if early or present & _DRAFTS or present & {"initially", "originally"} or words in (["initial"], ["previous"]):
        return Role.DRAFT
    return Role.ANSWER if present & _ANSWERS else Role.PLAIN


def role_of_lead_in(text: str, own_words: frozenset[str]) -> Role:
    text = _NO_PART_OF_A_LABEL.sub(" ", text[-_LOOK_BACK:].replace("+/-", "±").replace("e.g.", "example"))
    text = _HOW_SURE.sub("confidence", _GRADED.sub("it", text))
    label = text.rstrip(" \t\r\n*_`\"'{[(:=>$#-")
    sentence = _SENTENCE_END.split(label.rstrip(".!。,"))[-1]
    ending = text[len(label) :]
    is_whole_line = "\n" in ending and ":" not in ending and len(sentence.split()) > _LONGEST_HEADING
    if not _RETRACTIONS.isdisjoint(words_of(text)):
        own_words |= OFTEN_SUBJECTS  # An answer was just taken back, so "Temperature range:" heads the new one.
    role = _role_of_sentence(sentence, own_words, is_statement=is_whole_line or label.endswith((".", "!", "。")))
    # After "Wait, I misread", talk of units or errors leads up to a new answer.
    is_retry = role is Role.UNSURE and _DOUBTS.isdisjoint(words_of(sentence)) and _REVISIONS & set(words_of(text))
    return Role.FINAL if is_retry else role


def _role_of_sentence(sentence: str, own_words: frozenset[str], *, is_statement: bool) -> Role:
    """Finds a role, mostly by the last clause. A statement, unlike a heading, may speak of the object before it."""
    words = set(words_of(sentence))
    clause = _CLAUSE_END.split(sentence)[-1].strip()
    if clause.lower() in ("not", "instead of", "rather than"):
        return Role.DRAFT
    role = role_of_key(clause.rpartition(" ")[2] if _WITH.fullmatch(clause) else clause, own_words)
    if role is Role.DRAFT:
        if is_statement or words & {"wrong", "off", "incorrect"}:
            return Role.PLAIN
        # "Compared with my first guess:" leads up to a second one.
        return Role.UNSURE if set(words_of(clause)) & _PREPOSITIONS - {"for"} else role
    whole = role_of_key(sentence, own_words)
    if (role is Role.PLAIN and whole is not Role.DRAFT) or (whole is Role.FINAL and not words & _DOUBTS):
        role = whole
    if role in (Role.ASIDE, Role.UNITS):
        longest = _LONGEST_LABEL if words & _DOUBTS else _LONGEST_HEADING
        return Role.UNSURE if is_statement or len(words - _FILLERS) > longest else role
    return Role.UNSURE if role is Role.PLAIN and not is_statement and words & _HYPOTHETICAL else role


def role_of_caption(text: str, end: int, own_words: frozenset[str]) -> Role | None:
    """Finds the role that one word after an object gives it, as in `{...} (confidence)`."""
    caption = _CAPTION.match(text, end)
    role = role_of_key(caption[1], own_words) if caption else None
    return role if role in (Role.ASIDE, Role.DRAFT) else None


def announces_final(text: str) -> bool:
    return not (_FINALS | _REVISIONS).isdisjoint(words_of(text))


def mentions_aside(text: str) -> bool:
    return not _ASIDES.isdisjoint(words_of(text))
