"""The grammar of a fact: which things a time, a place or a `no` is said of, and how `and` and `or` join them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from comsat.errors import ComsatError
from comsat.game.clock import FRAME_SECONDS, MAX_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.facts.things import PLACE, Thing, thing_of

_MAX_BRACKETS = 8
_TIME = r"(?:\d+:\d+|frame \d+|minute \d+|\d+ (?:minutes?|mins?|seconds?|secs?|frames))"
# Builds that players name by their supply or their first building, with the times that bots know them by.
NAMED_BUILDS = {
    "4 pool|5 pool|four pool|five pool": "pool by frame 1350",
    "9 pool|nine pool": "pool after frame 1500, by frame 1720, before second hatchery",
    "overpool": "pool after frame 1720, by frame 2000, before second hatchery",
    "12 pool|twelve pool": "pool after frame 2000, before second hatchery",
    "pool first": "pool before second hatchery",
    "10 hatch|10 hatchery": "second hatchery by frame 2250, before the pool",
    "12 hatch|12 hatchery|twelve hatch": "second hatchery after frame 2250, before the pool",
    "hatch first|hatchery first": "second hatchery before the pool",
    "14 cc|14 command center|cc first": "second command center before any barracks",
    "9/9 gates?|9/9 gateways?": "second gateway by frame 2380, before any core, forge or second nexus",
    "10/12 gates?|10/12 gateways?": (
        "second gateway after frame 2380, by frame 3100, before any core, forge or second nexus"
    ),
    "12 nexus|nexus first": "second nexus before any gateway or forge",
}
# Other ways to say the same, in the order in which they are rewritten.
_SYNONYMS = {
    r"(?<=\d),(?=\d{3}\b)": "",
    r"(?<=[a-z0-9])[-_](?=[a-z0-9])|(?<=\d)(?!(?:st|nd|rd|th)\b)(?=[a-z])": " ",
    r" ?& ?| but | with ": " and ",
    r"(?<=[a-z]) ?/ ?(?=[a-z])| nor ": " or ",
    r",? without ": " and no ",
    r"\b(?:either|both|is|are|was|were|has|have) ": "",
    r"\b(?:not|neither)\b": "no",
    r"\b(\w+)(?:\+| or more) ": r"at least \1 ",
    r"\bno (?:fewer|less) than\b": "at least",
    r"\b(?:fewer|less) than\b": "no at least",
    r"\bat most\b": "no more than",
    r"\b(?:done|completed?|completes|finishes|ready)\b": "finished",
    r"\b(?:starts|begun)\b": "started",
    rf"\bbetween ({_TIME}) and\b": r"after \1 by",
    rf"\b(?:until|within) (?={_TIME})": "by ",
    r"\bin (?:our|my) (?:main|base)\b": "in our base",
}
_CONDITIONS = "by", "before", "after", "finished", "started", "place"
_KEYWORD = re.compile(
    rf"((?:[,;] ?)?\b(?:and|or)\b|[,;()]|\b(?:no|by|before|after|{PLACE})\b"
    r"|\b(?:finished|started)\b(?= ?(?:$|[,;)]|(?:by|before|after|and|or|over|within|in)\b)))"
)


@dataclass
class Window:
    after: int = 0
    by: int = MAX_FRAMES


@dataclass
class Statement:
    """That any of `things` came in that time and order."""

    things: list[Thing]
    negated: bool = False
    started: Window = field(default_factory=Window)
    finished: Window | None = None
    before: list[list[Thing]] = field(default_factory=list)  # all of them
    after: list[list[Thing]] = field(default_factory=list)  # one of each list

    @property
    def is_timed(self) -> bool:
        return bool(self.started != Window() or self.finished or self.before or self.after)


@dataclass
class Group:
    any_of: bool
    parts: list["Group | Statement"]
    negated: bool = False


Part = Group | Statement


class _Token(NamedTuple):
    kind: str  # a keyword or mark, "place", "words" or "end"
    text: str = ""


def parse_sentence(text: str) -> Part:
    words = " ".join(text.lower().split()).strip(" .;?!")
    for pattern, plain in _SYNONYMS.items():
        words = re.sub(pattern, plain, words)
    for names, meaning in NAMED_BUILDS.items():
        words = re.sub(rf"(?<!least )(?<!than )(?<![\w:/])(?:an? |the )?(?:{names})\b", f"({meaning})", words)
    return _Parser(list(_tokens(words))).whole()


def _tokens(words: str) -> Iterator[_Token]:
    for at, piece in enumerate(part.strip() for part in _KEYWORD.split(words)):
        if at % 2:
            yield _Token("place" if re.fullmatch(PLACE, piece) else re.sub(r"([,;]) ?\b", r"\1 ", piece), piece)
        elif piece:
            yield _Token("words", piece)


def _statements(part: Part) -> list[Statement]:
    return [part] if isinstance(part, Statement) else [each for inner in part.parts for each in _statements(inner)]


class _Parser:
    """A sentence is parts, joined by `and` or `or`. A part is a list of things, and then what is said of them all."""

    def __init__(self, tokens: list[_Token]) -> None:
        self._tokens, self._at, self._depth = tokens, 0, 0

    def whole(self) -> Part:
        return self._sentence("end")

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[self._at + ahead].kind if self._at + ahead < len(self._tokens) else "end"

    def _take(self) -> _Token:
        self._at += 1
        return self._tokens[self._at - 1] if self._at <= len(self._tokens) else _Token("end")

    def _skip(self, kind: str) -> bool:
        found = self._peek() == kind
        self._at += found
        return found

    def _sentence(self, closer: str) -> Part:
        parts, joints = [self._part()], list[str]()
        while (joint := self._take()).kind != closer:
            if not _is_joint(joint.kind) and not joint.kind.startswith(";"):
                if joint.kind in ("end", ")"):
                    raise ComsatError("a bracket has no partner")
                raise ComsatError(f"`and` or `or` is missing before {joint.text[:60]!r}")
            joints.append(joint.kind)
            parts.append(self._part())
            last = parts[-1]
            if joint.kind == "and" and isinstance(last, Statement) and last.negated and not last.is_timed:
                name = last.things[0].words
                raise ComsatError(f"'no {name}' until when? Write `no {name} by 3:00`, or for never `, and no {name}`")
        return _joined(parts, joints)

    def _part(self) -> Part:
        members, joints = [self._member()], list[str]()
        while self._list_goes_on(members[-1], joints):
            joints.append(self._take().kind)
            members.append(self._member())
        part = _listed(members, joints)
        self._conditions(_statements(part))
        return part

    def _member(self) -> Part:
        negated = self._skip("no")
        if not self._skip("("):
            return Statement([self._thing()], negated)
        self._depth += 1
        if self._depth > _MAX_BRACKETS:
            raise ComsatError(f"brackets may be {_MAX_BRACKETS} deep")
        inner = self._sentence(")")
        self._depth -= 1
        return Group(False, [inner], negated)

    def _thing(self) -> Thing:
        token = self._take()
        if token.kind != "words":
            place = f" before {token.text[:60]!r}" if token.text else ""
            raise ComsatError(f"a name is missing{place}; a fact reads like `pool by 1:00, or pool after 2:00`")
        thing = thing_of(token.text)
        while self._peek() == "place" or (self._peek() in ("and", ",", ", and") and self._peek(1) == "place"):
            if (token := self._take()).kind == "place":
                thing.places.append(token.text)
        return thing

    def _list_goes_on(self, last: Part, joints: list[str]) -> bool:
        """`, and` begins a new part, unless it ends a list that has commas."""
        joint = self._peek()
        if not _is_joint(joint) or self._peek(1) in _CONDITIONS or any(each.is_timed for each in _statements(last)):
            return False
        return joint != ", and" or joints[-1:] == [","]

    def _conditions(self, statements: list[Statement]) -> None:
        finished = False
        while self._peek() in _CONDITIONS or (self._peek() in (",", "and", ", and") and self._peek(1) in _CONDITIONS):
            kind, text = self._take()
            if kind == "place":
                for thing in (thing for each in statements for thing in each.things):
                    thing.places.append(text)
            elif kind in ("finished", "started"):
                finished = kind == "finished"
                for each in statements if finished else ():
                    each.finished = each.finished or Window()
            elif kind == "by" or (kind in _CONDITIONS and self._time_is_next()):
                frame = _frame(self._take().text)
                for each in statements:
                    window = each.finished if finished and each.finished else each.started
                    if kind == "after":
                        window.after = max(window.after, frame)
                    else:
                        window.by = min(window.by, frame - (kind == "before"))
            elif kind == "before":
                rivals = self._rivals(statements[-1])
                for each in statements:
                    each.before += rivals
            elif kind == "after":
                rivals = self._rivals(statements[-1])
                for each in statements:
                    each.after += rivals

    def _time_is_next(self) -> bool:
        words = self._tokens[self._at].text if self._peek() == "words" else ""
        return bool(re.match(rf"{_TIME}|frame\b|\d+[:.]|\d+( supply)?$", words))

    def _rivals(self, statement: Statement) -> list[list[Thing]]:
        """What follows `before` or `after`, as lists with `or`."""
        if self._peek() == "(":
            raise ComsatError("`before` and `after` take a time or names, such as `before the pool or second hatchery`")
        things, joints = [self._thing()], list[str]()
        while self._rivals_go_on(statement, things[0], joints[-1:] == [","]):
            joints.append(self._take().kind)
            things.append(self._thing())
        if any(joint.endswith("and") for joint in joints):
            return [[thing] for thing in things]
        _share_places(things, any_of=True)
        return [things]

    def _rivals_go_on(self, statement: Statement, first: Thing, after_comma: bool) -> bool:
        """Whether the next name is one more of them, as in "before core or forge", or begins a new part."""
        joint = self._peek()
        if not _is_joint(joint) or self._peek(1) != "words":
            return False
        name = thing_of(self._tokens[self._at + 1].text)
        if after_comma and joint in ("and", "or", ", or"):
            return True
        condition, is_alone = self._next_condition()
        if joint == ",":
            return not (condition and is_alone)
        if joint == "or" and condition in ("by", "after"):
            if first.article == "any" or statement.started.by < MAX_FRAMES:
                return statement.started.by == MAX_FRAMES
            raise ComsatError(
                f"what is the time after '{first.words} or {name.words}' said of? For a new part, write "
                f"`, or {name.words} {condition} ...`; for the same part, `{name.words}, {condition} ...`"
            )
        if condition or (joint == ", and" and not after_comma):
            return False
        stands_alone = (name.article in ("a", "an") and first.article != name.article) or (
            name.count is not None and name.is_plural and not first.is_plural
        )
        return joint == "or" or not stands_alone

    def _next_condition(self) -> tuple[str | None, bool]:
        """What follows the next names with no comma between, if it is a condition; and whether they are one name."""
        ahead, names = 1, 0
        while (kind := self._peek(ahead)) in ("words", "place", "or", "and", ",") and (
            kind not in (",", "and") or self._peek(ahead + 1) == "words"
        ):
            if kind == "and" and self._peek() == "or":
                break
            names += kind == "words"
            ahead += 1
        return (kind if kind in _CONDITIONS else None), names == 1


def _is_joint(kind: str) -> bool:
    return kind in (",", "and", "or", ", and", ", or")


def _joined(parts: list[Part], joints: list[str]) -> Part:
    """A semicolon divides before a comma does, and a comma before a bare `and` or `or`."""
    if not joints:
        return parts[0]
    mark = next((mark for mark in ";," if any(joint[0] == mark for joint in joints)), "")
    cuts = [at for at, joint in enumerate(joints) if joint.startswith(mark)]
    if "," in joints and mark == "," and not any(joints[at] != "," for at in cuts) and joints[-1] == "or":
        cuts = list(range(len(joints)))  # "A, B or C"
    words = {"and" if joints[at] == ";" else joints[at].lstrip(",; ") for at in cuts} - {""}
    _refuse_mixed(words)
    edges = zip([0, *(at + 1 for at in cuts)], [*cuts, len(joints)], strict=True)
    return Group(words == {"or"}, [_joined(parts[low : high + 1], joints[low:high]) for low, high in edges])


def _refuse_mixed(words: set[str]) -> None:
    if len(words) > 1:
        raise ComsatError("`and` with `or` can be read in two ways: add brackets, as in `pool and (lair or den)`")


def _listed(members: list[Part], joints: list[str]) -> Part:
    if not joints:
        return members[0]
    names = [_statements(member)[0].things[0].words for member in members]
    if joints[-1] == ",":
        raise ComsatError(f"say which: `{names[-2]} and {names[-1]}`, or `{names[-2]} or {names[-1]}`")
    words = {joint.lstrip(", ") for joint in joints} - {""}
    _refuse_mixed(words)
    any_of = words == {"or"}
    plain = [member for member in members if isinstance(member, Statement)]
    _share_places([each.things[0] for each in plain], any_of)
    if any_of and not any(each.negated for each in members[1:]):
        negated, members[0].negated = members[0].negated, False  # "no lair or den" is neither
        if len(plain) == len(members):
            return Statement([each.things[0] for each in plain], negated)
        return Group(True, members, negated)
    for at, member in enumerate(members[1:], 1):
        is_bare = isinstance(member, Statement) and member.things[0].is_bare
        if members[at - 1].negated and not member.negated and (any_of or is_bare):
            one, other = names[at - 1 : at + 1]
            raise ComsatError(
                f"how far does `no` reach? Write `no {one} and no {other}`, or put `no {one}` last in the list"
            )
    return Group(any_of, members)


def _share_places(things: list[Thing], any_of: bool) -> None:
    """In "a cannon or bunker over 1700 from home", both are there."""
    for thing, later in zip(things[-2::-1], things[::-1], strict=False):
        if later.places and not thing.places and thing.is_building == later.is_building:
            if not any_of:
                place = " ".join(later.places)
                raise ComsatError(
                    f"is the {thing.words} also {place}? If so, write `{thing.words} {place} and {later.words} "
                    f"{place}`; if not, name the {later.words} first"
                )
            thing.places = list(later.places)


def _frame(words: str) -> int:
    if found := re.fullmatch(r"(\d{1,3}):([0-5]\d)", words):
        frame = round((60 * int(found[1]) + int(found[2])) / FRAME_SECONDS)
    elif re.fullmatch(_TIME, words) and ":" not in words and len(words) < 20:
        number = int(re.sub(r"\D", "", words))
        frame = number if "frame" in words else round(number * (60 if "min" in words else 1) / FRAME_SECONDS)
    else:
        raise ComsatError(f"{words[:60]!r} is no time: write it as 1:45, or as frame 2500")
    if frame > FACT_FRAMES:
        raise ComsatError(f"{words} is too late: a fact is about the game up to frame {FACT_FRAMES}")
    return frame
