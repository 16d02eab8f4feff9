"""An archive's manifest. docs/maintenance.md describes the format."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field

NAME = "manifest.json"
FORMAT = "cruxmap-backup"
# Of the container. A change of tables is told by the migrations, and leaves this as it is.
VERSION = 1

_Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
_Word = Annotated[str, Field(pattern=r"^[\w.+!-]{1,200}$")]
_Count = Annotated[int, Field(ge=0, lt=2**63 - 1)]


class Member(BaseModel):
    size: _Count
    sha256: _Digest


class Table(Member):
    columns: list[_Word]
    rows: _Count
    last_id: _Count


class Manifest(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    program: _Word
    made_at: datetime
    migrations: list[_Word]
    tables: dict[_Word, Table]
    # By their names in the store. A file whose hash is not its name was damaged there.
    files: dict[_Digest, Member]
    # Files of the library that the archive does not hold: lost, or left in the store.
    absent_files: list[_Digest]

    def members(self) -> dict[str, Member]:
        tables = {table_path(name): table for name, table in self.tables.items()}
        return tables | {file_path(name): file for name, file in self.files.items()}

    def damaged_files(self) -> list[str]:
        return [name for name, file in self.files.items() if file.sha256 != name]


def table_path(name: str) -> str:
    return f"tables/{name}.jsonl"


def file_path(name: str) -> str:
    return f"files/{name}"
