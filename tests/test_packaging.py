import subprocess
import sys
import zipfile
from pathlib import Path

import requests
from django.core.management import call_command

from tests.support.installation import Installation

ROOT = Path(__file__).parent.parent


def test_the_wheel_serves_the_example_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    [entry_points] = (tmp_path / "site").glob("*.dist-info/entry_points.txt")
    assert "cruxmap = cruxmap.cli:main" in entry_points.read_text()

    # The unpacked wheel comes before the checkout on the import path.
    installed = Installation(tmp_path, {"PYTHONPATH": str(tmp_path / "site")})
    where = [sys.executable, "-c", "import cruxmap; print(cruxmap.__file__)"]
    found = subprocess.check_output(where, env=installed.environment, cwd=tmp_path, text=True)
    assert found.startswith(str(tmp_path))
    # The apps' names are common ones, which a user's own scripts may have too.
    (tmp_path / "papers.py").write_text("raise SystemExit('This is not the app.')")
    token = [sys.executable, "-m", "cruxmap", "token"]
    subprocess.run(token, check=True, capture_output=True, env=installed.environment, cwd=tmp_path)
    try:
        _, base, link = installed.serve()
        session = requests.Session()
        assert "Do language models understand?" in session.get(link, timeout=60).text
        assert session.get(f"{base}/static/css/base.css", timeout=60).status_code == 200
    finally:
        installed.close()


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)
