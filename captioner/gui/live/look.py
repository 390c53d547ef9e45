"""How the overlay and the full-screen view look."""

from typing import Annotated, Any, ClassVar

from pydantic import Field

from captioner.storage.settings import Settings

Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
SIZES, LINES, OUTLINES = range(12, 121), range(1, 11), range(9)

PRESETS: dict[str, dict[str, Any]] = {
    "White on smoke": {"text": "#ffffff", "background": "#000000", "opacity": 80, "outline": 0},
    "White on black": {"text": "#ffffff", "background": "#000000", "opacity": 100, "outline": 0},
    "Yellow on black": {"text": "#ffff00", "background": "#000000", "opacity": 100, "outline": 0},
    "Black on white": {"text": "#000000", "background": "#ffffff", "opacity": 100, "outline": 0},
    "Yellow on blue": {"text": "#ffff00", "background": "#00007a", "opacity": 100, "outline": 0},
    "Outlined, no box": {"text": "#ffffff", "background": "#000000", "opacity": 0, "outline": 3},
}


class Look(Settings):
    section: ClassVar[str] = "overlay"
    font: str = ""  # the system's
    size: int = Field(default=30, ge=SIZES[0], le=SIZES[-1])  # pixels
    bold: bool = False
    text: Colour = "#ffffff"
    background: Colour = "#000000"  # also that of the outline
    opacity: int = Field(default=80, ge=0, le=100)  # of the background
    outline: int = Field(default=0, ge=OUTLINES[0], le=OUTLINES[-1])
    lines: int = Field(default=3, ge=LINES[0], le=LINES[-1])
    width: int | None = None
    position: tuple[int, int] | None = None
    shown: bool = False

    @property
    def preset(self) -> str | None:
        own = self.model_dump()
        return next((name for name, values in PRESETS.items() if values.items() <= own.items()), None)
