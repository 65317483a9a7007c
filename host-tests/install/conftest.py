import pytest

from curvecard import paths


@pytest.fixture(scope="session")
def debs():
    paths.built(paths.BUILD / "deb/stamp")
    return sorted((paths.BUILD / "dist").glob("*.deb"))
