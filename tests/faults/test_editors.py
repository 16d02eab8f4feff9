"""Twenty editors tag the same claims at once, through a real server."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import requests

EDITORS = 20
_SET_UP = f"""
from cruxmap.startup import open_library
open_library()
import json
from cruxmap.accounts import tokens
from cruxmap.accounts.models import User
from tests.support.library import make_claim, make_paper
users = [User.objects.create_user(f"editor{{n}}", role="editor") for n in range({EDITORS})]
papers = [make_paper(f"Survey {{n}}", abstract="Owls hear well.").citekey for n in range(3)]
claims = [make_claim(f"Owls have {{n}} ways to hunt.").pk for n in range(4)]
print(json.dumps([[tokens.issue(user, "tests") for user in users], papers, claims]))
"""


def test_statuses_equal_a_fresh_evaluation_and_no_link_is_doubled(installation, request):
    library = installation
    program, library.program = library.program, [library.program[0], "-c", _SET_UP]
    library.environment["PYTHONPATH"] = str(request.config.rootpath)
    secrets, papers, claims = json.loads(library.run().stdout)
    library.program = program
    _, base, _ = library.serve()
    a, b, c, d = claims
    quoted = {"quote": "Owls hear well."}
    tags = [
        {"source_paper": papers[0], "kind": "supports", "target_claim": a} | quoted,
        {"source_paper": papers[1], "kind": "supports", "target_claim": b} | quoted,
        {"source_paper": papers[2], "kind": "rebuts", "target_claim": b},
        {"source_claim": a, "kind": "supports", "target_claim": c},
        {"source_claim": b, "kind": "rebuts", "target_claim": c},
        {"source_claim": c, "kind": "supports", "target_claim": d},
        {"source_claim": d, "kind": "rebuts", "target_claim": b},
    ]
    together = threading.Barrier(EDITORS)

    def edit(secret):
        session = requests.Session()
        session.headers["Authorization"] = f"Token {secret}"
        order = random.Random(secrets.index(secret)).sample(tags, len(tags))
        together.wait()
        return [session.post(f"{base}/api/v1/links/", json=tag, timeout=120) for tag in order]

    with ThreadPoolExecutor(EDITORS) as pool:
        replies = [reply for own in pool.map(edit, secrets) for reply in own]

    made, found = len(tags), len(tags) * (EDITORS - 1)
    assert sorted(reply.status_code for reply in replies) == [200] * found + [201] * made
    counts = {"claims_link": made, "claims_attribution": made * EDITORS, "corpus_passage": 2}
    for table, count in counts.items():
        assert library.sql(f"SELECT count(*) FROM {table}") == [(count,)], table
    assert len(library.sql("SELECT DISTINCT status FROM claims_claim")) > 1
    # It evaluates every status afresh, and replays the history.
    library.run("verify")
