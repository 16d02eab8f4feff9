import shutil

import pytest

from tests.support import ordeal
from tests.support.catalogue import FakeCatalogue
from tests.support.installation import Installation


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory, migrated_home):
    """What the library holds when the essay is added and nothing goes wrong."""
    with FakeCatalogue() as catalogue:
        ordeal.stock(catalogue)
        library = _laptop(tmp_path_factory.mktemp("undisturbed"), catalogue, migrated_home)
        library.run("add", library.write("owls.md", ordeal.ESSAY))
    contents = ordeal.contents(library.sql)
    assert [full_text for *_, full_text, _ in contents[0]] == ["stored"] * 3
    return contents


@pytest.fixture
def laptop(tmp_path, catalogue, migrated_home):
    """On SQLite whatever the suite runs on, so that these slow tests are not run twice."""
    ordeal.stock(catalogue)
    library = _laptop(tmp_path, catalogue, migrated_home)
    library.write("owls.md", ordeal.ESSAY)
    yield library
    library.discard()


@pytest.fixture
def lab(server_installation, catalogue):
    ordeal.stock(catalogue)
    server_installation.write("owls.md", ordeal.ESSAY)
    return server_installation


def _laptop(folder, catalogue, migrated_home):
    shutil.copytree(migrated_home, folder / "home")
    return Installation(folder, catalogue.environment | {"CRUXMAP_DATABASE_URL": ""})
