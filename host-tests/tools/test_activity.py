import pytest

from curvecard.library import Card
from tools.activity.cluster import Cluster
from tools.activity.measure import CONFIG, idle_shares


@pytest.mark.long
def test_what_has_no_work_toggles_under_two_percent_as_much(dual_card):
    with Card(dual_card.path) as card:
        shares = idle_shares(Cluster(CONFIG), card)
    assert len(shares) == 3 and max(shares.values()) < 0.02, shares
