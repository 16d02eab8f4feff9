"""Who may retry or cancel a job."""

from cruxmap.accounts.models import User
from cruxmap.jobs import queue
from cruxmap.jobs.models import Job

ADMINS_ONLY = "Only an admin can switch a repeating job on or off."


def may_steer(user: object, job: Job) -> bool:
    """Cancelling a periodic job switches it off, and retrying it switches it on."""
    if not isinstance(user, User):
        return False
    return user.is_admin if job.kind in queue.periodic_kinds() else user.can_edit
