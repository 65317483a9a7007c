"""`make host-cost` works. It checks for itself where the operations ran."""

import sys

import pytest

from curvecard import paths
from provider.harness import execute
from tools.host_cost.__main__ import CASES


@pytest.mark.long
def test_table_has_three_counts_for_each_case():
    result = execute([sys.executable, "-m", "tools.host_cost", "1"], paths.ROOT)
    assert result.returncode == 0, result.stderr
    rows = [line.replace(",", "").split() for line in result.stdout.splitlines()[1:]]
    assert [tuple(row[:2]) for row in rows] == CASES
    assert all(int(row[column]) > 0 for row in rows for column in (2, 3, 5))
