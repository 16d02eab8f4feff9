"""Who may retry or cancel a job."""

from cruxcore.jobs import queue
from cruxcore.jobs.models import Job
from cruxmap.accounts.models import User

ADMINS_ONLY = "Only an admin can switch a repeating job on or off."


def may_steer(user: object, job: Job) -> bool:
    """Cancelling a periodic job switches it off, and retrying it switches it on."""
    if not isinstance(user, User):
        return False
    return user.is_admin if job.kind in queue.periodic_kinds() else user.can_edit
