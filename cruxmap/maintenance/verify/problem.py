from typing import NamedTuple

FROM_A_BACKUP = "Restore a backup from before this happened."


class Problem(NamedTuple):
    # "database", "files", "quotes", "citations", "statuses", "history" or "search".
    check: str
    message: str
    remedy: str = FROM_A_BACKUP

    def __str__(self) -> str:
        return f"{self.check}: {self.message} {self.remedy}"
