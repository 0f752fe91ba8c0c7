"""Labels, captions, numbers and notes as LaTeX sets them, and the room that they take.

Any character is written, if it can be, in commands that pdfLaTeX knows with no package. The tables
below give those commands; in each form, "@" stands for what goes inside it.
"""

import re
import textwrap
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import MAX_PREC, Decimal
from itertools import accumulate

from bingoprob.display import one_line
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.integers import private_context
from bingoprob.tables.cells import decimal_text

# Characters


def _listed(form: str, pairs: str) -> dict[str, str]:
    """Each word of `pairs` is a character, and then what `form` takes to write it."""
    return {word[0]: form.replace("@", word[1:]) for word in pairs.split()}


_TEXT = r"""
    \textbackslash ~textasciitilde ^textasciicircum <textless >textgreater |textbar
    `textasciigrave ´textasciiacute ¨textasciidieresis ¯textasciimacron ′textquotesingle
    ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi ȷj ¡textexclamdown ¿textquestiondown
    ‘textquoteleft ’textquoteright ʻtextquoteleft ʼtextquoteright ‛textquoteleft
    “textquotedblleft ”textquotedblright ‟textquotedblleft –textendash ‒textendash —textemdash
    ―textemdash …dots •textbullet ·textperiodcentered †dag ‡ddag §S ¶P ©textcopyright
    ®textregistered ™texttrademark №textnumero °textdegree ‰textperthousand ‱textpertenthousand
    µtextmu ¦textbrokenbar ‖textbardbl ※textreferencemark ⁄textfractionsolidus ♪textmusicalnote
    ¢textcent £pounds ¤textcurrency ¥textyen €texteuro ฿textbaht ₡textcolonmonetary ₤textlira
    ₦textnaira ₩textwon ₫textdong ₱textpeso ₲textguarani ƒtextflorin
"""
# The default font encoding lacks these.
_T1 = """
    ðdh ÐDH þth ÞTH đdj ĐDJ ŋng ŊNG «guillemotleft »guillemotright ‹guilsinglleft ›guilsinglright
    „quotedblbase ‚quotesinglbase
"""
_MATH = """
    αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa
    λlambda μmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi
    ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega
    ≤le ≥ge ⩽le ⩾ge ≦le ≧ge ≠ne ≈approx ≃simeq ≅cong ≡equiv ∼sim ≍asymp ≐doteq ∝propto ≪ll ≫gg
    ≺prec ≻succ ±pm ∓mp ×times ✕times ✗times ÷div ⋅cdot ∙bullet ∘circ ∗ast ⊕oplus ⊖ominus ⊗otimes
    ⊙odot ∞infty √surd ✓surd ∑sum ∏prod ∫int ∮oint ∂partial ∇nabla ∆Delta ∈in ∉notin ∋ni ⊂subset
    ⊃supset ⊆subseteq ⊇supseteq ∪cup ∩cap ⋃bigcup ⋂bigcap ∖setminus ∅emptyset ∀forall ∃exists ¬neg
    ∧wedge ∨vee ⊤top ⊥bot ⊢vdash ⊨models ∣mid ∥parallel ∠angle ℓell ℏhbar ℵaleph ⌊lfloor ⌋rfloor
    ⌈lceil ⌉rceil ⟨langle ⟩rangle ⋯cdots ⋮vdots ←leftarrow →rightarrow ↑uparrow ↓downarrow
    ↔leftrightarrow ↕updownarrow ↗nearrow ↘searrow ↙swarrow ↖nwarrow ↦mapsto ⇐Leftarrow
    ⇒Rightarrow ⇔Leftrightarrow ⟵longleftarrow ⟶longrightarrow ⟹Longrightarrow ★star ☆star ⋆star
    ●bullet ○circ ◇diamond ⋄diamond △triangle ♠spadesuit ♣clubsuit ♥heartsuit ♡heartsuit
    ♦diamondsuit ♢diamondsuit ♭flat ♮natural ♯sharp
"""
# Look-alikes, and the codes of currencies whose signs the fonts lack.
_PLAIN = """
    ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX ο$o$ −$-$ ‐- ∕/ ∶: ≔:= ẞSS ſs
    ₹INR ₽RUB ₺TRY ₴UAH ₪ILS ₿BTC ₸KZT ₮MNT ₭LAK ₵GHS ₼AZN ₾GEL ₣F ₧Pts ₨Rs
"""
_SIGNS = {
    **{c: f"\\{c}" for c in "&%$#_{}"},
    **_listed("{@}", "[[ ]] **"),
    **_listed(r"\@{}", _TEXT),
    **_listed(r"{\fontencoding{T1}\selectfont\@}", _T1),
    **_listed(r"$\@$", _MATH),
    **_listed("@", _PLAIN),
    **_listed(r"\textbf{@}", "ℕN ℤZ ℚQ ℝR ℂC ℙP 𝔼E"),
    **_listed(r"\mbox{\makebox[0pt][l]{\raisebox{.7ex}{-}}@}", "ħh ĦH"),
    **_listed(r"\mbox{\makebox[0pt][l]{-}@}", "ŧt ŦT"),
    **_listed(r"\textsc{@}", "ĸk"),
    **dict.fromkeys("\u2006\u2009\u200a\u202f", r"\,"),
    **dict.fromkeys("\u00a0\u2007", "~"),
    **dict.fromkeys("\u00ad\u200b\u2060\ufe0e\ufe0f\ufeff", ""),
    "¸": r"\c{\ }",
    '"': r"\texttt{\char34}",
}
# Each accent as text puts it on a letter, and as mathematics stacks it on anything else.
_ABOVE = {
    "\u0300": (r"\`", r"\grave"),
    "\u0301": (r"\'", r"\acute"),
    "\u0302": (r"\^", r"\hat"),
    "\u0303": (r"\~", r"\tilde"),
    "\u0304": (r"\=", r"\bar"),
    "\u0306": (r"\u", r"\breve"),
    "\u0307": (r"\.", r"\dot"),
    "\u0308": (r"\"", r"\ddot"),
    "\u0309": ("", r"\mathaccent39"),
    "\u030a": (r"\r", r"\mathring"),
    "\u030b": (r"\H", r"\mathaccent125"),
    "\u030c": (r"\v", r"\check"),
}
_ATTACHED = {
    "\u031b": r"@\kern-.1em'",
    "\u0323": r"\d{@}",
    "\u0326": r"\textcommabelow{@}",
    "\u0327": r"\c{@}",
    "\u0328": r"{\fontencoding{T1}\selectfont\k{@}}",
    "\u0331": r"\b{@}",
    "\u0338": r"$\not\mathrel{\mbox{@}}$",
}
_FORMS = {"<circle>": "(@)", "<super>": r"\textsuperscript{@}", "<sub>": r"\textsubscript{@}"}


def escape(text: str) -> str:
    """Text as LaTeX. What is left outside ASCII needs a Unicode engine, and a font that has it."""
    composed = unicodedata.normalize("NFC", one_line(text))
    written = re.sub(".[\u0300-\u036f]{0,3}", _cluster, composed)
    return re.sub(r"-(?=-)", "-{}", written)  # or two hyphens would be set as a dash


def _cluster(match: re.Match[str]) -> str:
    """A character, with any accents that Unicode has no single code for, such as in x̄."""
    cluster = match[0]
    base, *marks = list(unicodedata.normalize("NFD", cluster))
    if len(cluster) == 1 or not _are_accents(marks):
        return "".join(map(_character, cluster))
    text = _accented(base, marks)
    if text.isascii():
        return text
    return _character(cluster[0]) + cluster[1:]


def _character(character: str) -> str:
    """Its commands, or itself if LaTeX has none."""
    if character in _SIGNS or character.isascii():
        return _SIGNS.get(character, character)
    base, *marks = list(unicodedata.normalize("NFD", character))
    text = _by_plain_form(character)
    if marks and _are_accents(marks):
        text = _accented(base, marks)
    return text if text.isascii() else character


def _by_plain_form(character: str) -> str:
    """A character that Unicode calls a form of others, such as ², ½ or ①."""
    plain = unicodedata.normalize("NFKC", character)
    if plain == character:
        return character
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if kind == "<fraction>":  # raised and lowered, or 1½ would read as 11/2
        numerator, _, denominator = plain.partition("⁄")
        return rf"$^{{{numerator}}}\!/_{{{denominator}}}$"
    return _FORMS.get(kind, "@").replace("@", "".join(map(_character, plain)))


def _are_accents(marks: Iterable[str]) -> bool:
    return all(mark in _ABOVE or mark in _ATTACHED for mark in marks)


def _accented(base: str, marks: list[str]) -> str:
    above = [_ABOVE[mark] for mark in marks if mark in _ABOVE]
    text = _character(base)
    if above and base in "ij":
        text = rf"\{base}"  # without its dot
    for level, (accent, stacked) in enumerate(above):
        if accent and level == 0 and base.isascii():
            text = f"{accent}{{{text}}}"
        else:
            text = rf"${stacked}{{\mbox{{{text}}}}}$"
    for mark in marks:
        text = _ATTACHED.get(mark, "@").replace("@", text)
    return text


# Numbers, and widths in digits

_SCIENTIFIC = r"([-\d.]+)?e\+?(-?\d+)"
_WIDTHS = {
    **dict.fromkeys(" .,:;'!|ijlft", 0.65),
    **dict.fromkeys("%&@#+=<>mw", 1.65),
    **dict.fromkeys("MW", 2.0),
}
_CAPITAL_WIDTH = 1.5
_POWER_WIDTH = 3.3  # what "× 10" takes beyond the "e" that it stands for
_MINUS_WIDTH = 1  # and a minus sign beyond a hyphen


def number(text: str) -> str:
    """The text of a cell that holds a number."""
    scientific = re.fullmatch(rf"(?P<odds>1 in |){_SCIENTIFIC}(?P<unit>%?)", text)
    if scientific:
        power = _in_math(text.removeprefix("1 in ").removesuffix("%"))
        return f"{scientific['odds']}${power}${escape(scientific['unit'])}"
    if text.startswith("-"):
        return "$-$" + escape(text.removeprefix("-"))
    return escape(text)


def _in_math(numeral: str) -> str:
    return re.sub(_SCIENTIFIC, r"\1 \\times 10^{\2}", numeral).replace("%", r"\%")


def number_width(text: str) -> float:
    width = _width(text)
    if "e" in text:
        width += _POWER_WIDTH
    if text.startswith("-"):
        width += _MINUS_WIDTH
    return width


def _width(text: str) -> float:
    return max(len(text), sum(map(_character_width, text)))


def _character_width(character: str) -> float:
    usual = _CAPITAL_WIDTH if character.isupper() else 1
    return _WIDTHS.get(character, usual)


# Prose

_SPAN = r"\\\$|\$(?:\\.|[^\\$])+\$|\\\(.+?\\\)"  # a dollar sign, or mathematics
_NUMERAL = r"-?\d+(?:/\d+|(?:\.\d*)?(?:e[-+]?\d{1,17})?)"
_CHANCE = rf"P\((X [<>] {_NUMERAL}|any other value)\) = ({_NUMERAL})"


@dataclass(frozen=True)
class Prose:
    """A user's words. With `math`, what they put between dollar signs is LaTeX's own."""

    math: bool

    def _parts(self, text: str) -> tuple[list[str], list[str]]:
        """The stretches of plain text, and the spans of mathematics that lie between them."""
        if not self.math:
            return [one_line(text)], []
        parts = re.split(f"({_SPAN})", one_line(text))
        plain, spans = parts[::2], parts[1::2]
        if "$" in "".join(plain):
            raise InputError(f"{short_repr(text)} has an unpaired $: write a dollar sign as \\$")
        return plain, spans

    def write(self, text: str) -> str:
        plain, spans = self._parts(text)
        written = [escape(plain[0])]
        for span, following in zip(spans, plain[1:]):
            written += [_formula(span), escape(following)]
        return "".join(written)

    def width(self, text: str) -> float:
        plain, spans = self._parts(text)
        # In mathematics, a command or an operator is taken to be as wide as two capitals.
        widened = "".join(re.sub(r"\\[a-zA-Z]+|[-+=<>]", "MM", span) for span in spans)
        return _width("".join(plain) + re.sub(r"[$\\{}^_ ]", "", widened))

    def wrap(self, text: str, width: int) -> list[str]:
        """At least one line. No line ends within mathematics."""
        _, spans = self._parts(text)
        if not spans:
            wrapped = textwrap.wrap(one_line(text), width)
            return wrapped if wrapped else [""]
        lines: list[str] = []
        for word in re.findall(rf"(?:{_SPAN}|[^ ])+", one_line(text)):
            if lines and self.width(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines

    def note(self, text: str, style: str) -> str:
        """Only the end of a note is the library's: a label before it stays the user's text."""
        left_out = re.search(rf"(?:^|(?<=: )){_CHANCE}(?:, {_CHANCE}){{0,2}}$", text)
        if left_out:
            chances = (_chance(event, p, style) for event, p in re.findall(_CHANCE, left_out[0]))
            return self.write(text[: left_out.start()]) + ", ".join(chances)
        total = re.fullmatch(rf"(The products sum to )((?:1 in )?{_NUMERAL}%?)", text)
        if total:
            # A long fraction may break after any ten digits, or it would run off the page.
            return total[1] + re.sub(r"\d{10}(?=\d{10})", _may_break, number(total[2]))
        return re.sub(r"(?<=past )10\\textasciicircum\{\}(\d+)", r"$10^{\1}$", self.write(text))


def _may_break(digits: re.Match[str]) -> str:
    return digits[0] + r"\hskip0pt plus 50pt\relax{}"


def _chance(event: str, value: str, style: str) -> str:
    if style == "percent" and "/" not in value:
        percent = private_context(MAX_PREC).scaleb(Decimal(value), 2)
        # A bare 0 or 1 is impossible or certain, and a rounded 100 keeps its point.
        bare = {"0": "0", "1": "100", "1.00": "100."}
        value = bare.get(value, decimal_text(percent)) + "%"
    if not event.startswith("X"):
        event = rf"\mbox{{{event}}}"
    return f"$P({event}) = {_in_math(value)}$"


def _formula(span: str) -> str:
    braces = re.findall(r"[{}]", re.sub(r"\\.", " ", span))
    depths = list(accumulate((1 if brace == "{" else -1 for brace in braces), initial=0))
    if min(depths) < 0 or depths[-1] != 0:
        raise InputError(f"the braces of {short_repr(span)} do not pair up")
    return re.sub(r"\\[ -~]|[%#]|[^ -~]", _math_character, span)


def _math_character(match: re.Match[str]) -> str:
    """A bare % would hide the rest of the row, and pdfLaTeX has no α in mathematics."""
    found = match[0]
    if found in ("%", "#"):
        return "\\" + found
    if found.isascii():  # a command, such as \%
        return found
    written = escape(found)
    symbol = re.fullmatch(r"\$([^$]+)\$", written)
    if symbol:
        return f"{symbol[1]} "
    return rf"\mbox{{{written}}}"
