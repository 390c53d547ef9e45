"""Names the files that each recording's subtitles go to, so that no two share a name."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from captioner.domain.errors import UsageError

_LONGEST_STEM_BYTES = 240  # leaves room for a number and a suffix in a file system's 255


@dataclass(frozen=True)
class Destination:
    """Beside each input, unless there is a `file` or a `folder`. `formats` are suffixes without the dot."""

    formats: tuple[str, ...]
    file: Path | None = None
    folder: Path | None = None

    @classmethod
    def of(cls, output: str | Path | None, formats: str | Iterable[str]) -> "Destination":
        """`output` is a folder if it is one already, ends in a slash or has no suffix."""
        names = (formats if isinstance(formats, str) else ",".join(formats)).lower().replace(",", " ").split()
        asked = tuple(dict.fromkeys(name.lstrip(".") for name in names))
        if output is None:
            return cls(asked or ("srt",))
        path = Path(output)
        if path.is_dir() or str(output).endswith(("/", os.sep)) or not path.suffix:
            return cls(asked or ("srt",), folder=path)
        return cls(tuple(dict.fromkeys((path.suffix[1:].lower(), *asked))), file=path)

    def plan(self, sources: Mapping[Path, Path | None]) -> dict[Path, tuple[Path, ...]]:
        """`sources` is as `find_media` gives it. talk.mp4 and talk.wav together give talk.mp4.srt and talk.wav.srt."""
        if self.file:
            if len(sources) > 1:
                raise UsageError(f"{len(sources)} recordings cannot all go to {self.file}. Give a folder instead.")
            others = [self.file.with_suffix(f".{name}") for name in self.formats[1:]]
            return dict.fromkeys(sources, (self.file, *others))
        stems = {source: _shortened(self._folder_for(source, root), source.stem) for source, root in sources.items()}
        uses = Counter(map(_identity, stems.values()))
        taken = {key for key, times in uses.items() if times == 1}
        for source, stem in stems.items():
            if uses[_identity(stem)] > 1:
                options = _numbered(_shortened(stem.parent, source.name))
                stems[source] = next(option for option in options if _identity(option) not in taken)
                taken.add(_identity(stems[source]))
        return {source: self._named(stem) for source, stem in stems.items()}

    def beside_existing(self, outputs: Sequence[Path]) -> tuple[Path, ...]:
        """The same names if all are free, or else the first free ones of 'talk (2).srt', 'talk (3).srt' and so on."""
        options = map(self._named, _numbered(outputs[0].with_suffix("")))
        return next(paths for paths in options if not any(map(os.path.lexists, paths)))

    def _folder_for(self, source: Path, root: Path | None) -> Path:
        if self.folder is None:
            return source.parent
        return self.folder / source.parent.relative_to(root) if root else self.folder

    def _named(self, stem: Path) -> tuple[Path, ...]:
        return tuple(stem.with_name(f"{stem.name}.{name}") for name in self.formats)


def _shortened(folder: Path, name: str) -> Path:
    while len(os.fsencode(name)) > _LONGEST_STEM_BYTES:
        name = name[:-1]
    return folder / name


def _numbered(stem: Path) -> Iterable[Path]:
    return chain([stem], (stem.with_name(f"{stem.name} ({number})") for number in count(2)))


def _identity(stem: Path) -> str:
    """Equal for names that some file systems do not tell apart."""
    return unicodedata.normalize("NFC", str(stem.parent.resolve() / stem.name)).casefold()
