"""Workers on a real Redis that write to one real PostgreSQL."""

from tests.deploy.test_workers import Shop, as_worker
from tests.history.stored import Nights, changes, rows
from tests.reports.records import product
from tests.support.crawls import wait_until


def test_each_change_is_written_once_though_a_worker_is_killed(start_worker, outlive, serve, postgres, tmp_path):
    store, uri = Shop(serve, 9), postgres.new_database()
    Nights(uri, tmp_path / "earlier")([product(1, store.seeds[0], name="Discontinued")])
    store.hold_after(a=3, b=1, c=1)
    killed, *others = (start_worker(name, store.seeds, settings=as_worker(name), output=["-o", uri]) for name in "abc")
    wait_until(lambda: {"a", "b", "c"} <= set(store.waiting) and len(killed.pages) == 3)
    killed.kill()
    outlive()
    store.open_up()
    assert [worker.wait().status for worker in others] == [0, 0]
    new = changes(uri, "kind = 'new' AND item_id > 1")
    assert sorted((name, float(price)) for name, _, _, _, price in new) == store.expected
    assert changes(uri, "kind != 'new'") == [("Discontinued", "removed", "price", "11", None)]
    assert rows(uri, "SELECT count(*) FROM extractor_staged") == [(0,)]
    assert not any("hush" in worker.log for worker in others)
