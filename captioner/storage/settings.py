"""Remembered preferences: each feature describes its own with a Settings class and gets a file of its own."""

import json
from pathlib import Path
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict

from captioner.domain.errors import CaptionerError
from captioner.domain.events import Notice, emit
from captioner.storage.files import write_atomically
from captioner.storage.folders import config_folder

FORMAT = 1


class Settings(BaseModel):
    """Subclasses name their `section` and give every field a default."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)
    section: ClassVar[str]

    @classmethod
    def path(cls) -> Path:
        return config_folder() / f"{cls.section}.json"

    @classmethod
    def load(cls) -> Self:
        """A damaged file is set aside, and the defaults are used."""
        path = cls.path()
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise CaptionerError(f"{path} was written by a newer Captioner. Update Captioner or move that file.")
            return cls.model_validate(stored["settings"])
        except FileNotFoundError:
            return cls()
        except (ValueError, KeyError, TypeError):
            kept = path.replace(path.with_suffix(".damaged"))
            emit(Notice(f"The {cls.section} settings could not be read and were reset. The old file is {kept}."))
            return cls()

    @classmethod
    def change(cls, **changes: object) -> Self:
        """Store some fields and keep the others."""
        settings = cls.model_validate(cls.load().model_dump() | changes)
        stored = {"format": FORMAT, "settings": settings.model_dump(mode="json")}
        write_atomically(cls.path(), json.dumps(stored, indent=1, ensure_ascii=False), private=True)
        return settings
