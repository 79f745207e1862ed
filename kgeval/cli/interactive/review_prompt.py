"""The review at a terminal: one claim at a time, and one key for each."""

from prompt_toolkit import Application
from prompt_toolkit.application import get_app
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.output import create_output
from prompt_toolkit.utils import get_cwidth

from kgeval.api.review import Review
from kgeval.errors import KgevalError, place
from kgeval.model.labels import Label
from kgeval.model.listed_claims import ListedClaim
from kgeval.reports.labels import claim_cells
from kgeval.reports.plain_text import one_line

_KEYS: dict[str, Label] = {"r": "right", "w": "wrong", "u": "unsure"}
_HELP = "r right   w wrong   u unsure   z undo   m more of the source   q stop"


def ask_for_labels(review: Review) -> None:
    """Ask about each claim that has no label yet, until all have one or the person stops."""
    screen = _Screen(review)
    if screen.waiting:
        screen.application().run()


class _Screen:
    def __init__(self, review: Review) -> None:
        self._review = review
        labels = review.labels
        self.waiting = [each for each in reversed(review.claims) if each.id not in labels]
        self._done = [each for each in review.claims if each.id in labels]
        self._width = 1
        # kgeval's own verdict is told only here, once the person has given theirs.
        self._last = ""

    def application(self) -> Application[None]:
        keys = KeyBindings()
        for key in (*_KEYS, "z", "m", "q"):
            keys.add(key)(self._press)
            keys.add(key.upper())(self._press)
        keys.add("c-d")(lambda event: event.app.exit())
        keys.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt))
        # The claim and the keys stay in sight, and the passage takes the room that is left.
        parts = [
            Window(FormattedTextControl(self._claim), wrap_lines=True, dont_extend_height=True),
            Window(FormattedTextControl(self._passage, show_cursor=False), wrap_lines=True),
            Window(FormattedTextControl(self._footer), wrap_lines=True, dont_extend_height=True),
        ]
        output = create_output(always_prefer_tty=True)
        return Application(Layout(HSplit(parts)), key_bindings=keys, full_screen=True, output=output)

    def _press(self, event: KeyPressEvent) -> None:
        key = event.data.lower()
        try:
            if key == "q":
                event.app.exit()
            elif key == "m":
                self._width *= 2
            elif key == "z":
                self._undo()
            else:
                self._label(_KEYS[key])
        except KgevalError as error:
            event.app.exit(exception=error)

    def _label(self, label: Label) -> None:
        if not self.waiting:
            return
        listed = self.waiting[-1]
        self._review.label(listed.id, label)
        self._done.append(self.waiting.pop())
        self._width = 1
        self._last = f"You said {label}. {_own_verdict(listed)}"

    def _undo(self) -> None:
        if self._done:
            self._review.label(self._done[-1].id, None)
            self.waiting.append(self._done.pop())
            self._width, self._last = 1, "The last label is undone."

    def _claim(self) -> StyleAndTextTuples:
        total = len(self._review.claims)
        if not self.waiting:
            return [("bold", f"All {total} claims are labelled. Press q to finish, or z to undo the last.\n")]
        listed = self.waiting[-1]
        where = one_line(place(listed.claim.file, listed.claim.line))
        return [
            ("", f"Claim {len(self._done) + 1} of {total}   {where}\nDoes the source say this?\n\n"),
            ("bold", one_line(claim_cells(listed)["claim"], 1000) + "\n"),
        ]

    def _passage(self) -> StyleAndTextTuples:
        if not self.waiting:
            return []
        passage = self._review.passage(self.waiting[-1], self._width)
        if passage is None:
            return [("italic", "Its source is not at hand. --docs or --doc gives it.")]
        before, evidence, after = (one_line(each) for each in passage)
        # The mark keeps the evidence in view when the passage is taller than the screen.
        return _wrapped([("", before), ("reverse", evidence), ("[SetCursorPosition]", ""), ("", after)])

    def _footer(self) -> StyleAndTextTuples:
        return [("italic", f"\n{self._last}\n"), ("bold", _HELP)]


def _wrapped(parts: list[tuple[str, str]]) -> StyleAndTextTuples:
    """Return styled text with line breaks between its words. The window itself would break inside them."""
    width, column = get_app().output.get_size().columns, 0
    fragments: StyleAndTextTuples = []
    for style, text in parts:
        fragments.append((style, ""))
        for word in text.split():
            size = get_cwidth(word) + 1
            if column and column + size >= width:
                fragments.append(("", "\n"))
                column = 0
            fragments.append((style, f"{word} "))
            column += size
    return fragments


def _own_verdict(listed: ListedClaim) -> str:
    if listed.support is None:
        return "kgeval has no verdict on it."
    return one_line(f"kgeval said {listed.support.verdict}: {listed.support.reason}.", 300)
