"""The palette and the font, for charts and for CSS."""

from dataclasses import asdict, dataclass

FONT = "Inter, system-ui, sans-serif"

# Colours of data. Each reads on both backgrounds, so a figure need not know the theme.
ACCENT = "#14968b"
MUTED = "#8592a3"
GOOD, WARNING, BAD = "#1b9e77", "#e69f00", "#d9542b"
COLD, WARM = "#3d8bd9", "#d9542b"
LIGHT_ON = "#f5c542"
OPENING_HOURS = "#cc79a7"
CLEAR = "rgba(0,0,0,0)"
# After Okabe and Ito's colours for colour-blind readers, extended to ten.
CATEGORIES = (
    *("#3f83c8", "#e9ab3f", "#2fa385", "#cc79a7", "#6fc7ee"),
    *("#d55e00", "#7b5fd0", "#b9bd3c", "#96684a", "#a83268"),
)
# Kinds of building must not be mistaken for clusters: Tol's light colours, and a ramp for bins.
KINDS = ("#77aadd", "#ee8866", "#eedd88", "#44bb99", "#ffaabb", "#99ddff", "#aaaa00", "#b39ddb", "#c7a27c")
BINS = ("#dcd7ee", "#b6acdb", "#8e80c4", "#6a58a8", "#4d3a88")
UNKNOWN = "rgba(133,146,163,0.25)"
DIVERGING = ((0, COLD), (0.5, "rgba(133,146,163,0.12)"), (1, WARM))
HEAT = ((0, "rgba(133,146,163,0.12)"), (0.5, "#f0b445"), (0.75, BAD), (1, "#a3203c"))
TIME_OF_DAY = ((0, "#4b4fa6"), (0.25, "#5fb4d9"), (0.5, "#f2d04b"), (0.75, "#dd6a3f"), (1, "#4b4fa6"))


@dataclass(frozen=True)
class Surface:
    """The colours of everything that is not data. Each is also a CSS variable: `--wl-card`."""

    page: str
    card: str
    sunken: str
    line: str
    outline: str
    text: str
    weak: str
    accent: str
    on_accent: str
    good: str
    warning: str
    bad: str


LIGHT = Surface(
    *("#f4f6f8", "#ffffff", "#eef1f5", "#e2e7ed", "#8592a3", "#17212e"),
    *("#55637a", "#0b7268", "#ffffff", "#11734f", "#8a5a00", "#b93a14"),
)
DARK = Surface(
    *("#0f141b", "#181f29", "#222b37", "#2a3442", "#6b7889", "#e7ecf2"),
    *("#a0acbc", "#3ccfc0", "#06231f", "#52d3a2", "#f0b445", "#ff8f6b"),
)
SEQUENTIAL = {
    LIGHT: ("#f1f7f6", "#a9dcd2", "#3aa9a4", "#1d6a8c", "#1b2a5c"),
    DARK: ("#1c2633", "#1d5570", "#1c9490", "#72d2a8", "#f0f3b0"),
}


def category(index: int) -> str:
    """The colour of cluster or category `index`: grey if negative; past ten, lighter and darker shades."""
    if index < 0:
        return MUTED
    turn, position = divmod(int(index), len(CATEGORIES))
    if not turn:
        return CATEGORIES[position]
    towards, share = ((255, 0.45), (0, 0.3), (255, 0.22), (0, 0.15))[(turn - 1) % 4]
    return "#" + "".join(f"{round(c + (towards - c) * share):02x}" for c in _channels(CATEGORIES[position]))


def faded(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*_channels(colour), opacity)


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def css_variables() -> str:
    def declared(colours: dict[str, str]) -> str:
        return "".join(f"--wl-{name.replace('_', '-')}:{value};" for name, value in colours.items())

    data = {"data": ACCENT, "muted": MUTED, "light_on": LIGHT_ON, "font": FONT}
    return f":root{{{declared(asdict(LIGHT) | data)}}}[data-bs-theme=dark]{{{declared(asdict(DARK))}}}"
