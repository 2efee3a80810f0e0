"""Choosing by named features, and the script that fits their weights."""

import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import extractor.scoring
from extractor.scoring import Scorer, stored_weights
from tests.detail.pages import BUY, page, values_of

SCRIPT = Path(__file__).parents[2] / "scripts" / "fit-weights.py"


def test_candidates_are_ranked_and_a_near_rival_leaves_no_best():
    scorer = Scorer("any", margin=0.5)
    scorer.weights = {"no candidate": 1, "large": 2, "small": 0.25}
    ranked = scorer.rank([("weak", {"small": 1}), ("good", {"large": 1}), ("best", {"large": 1, "small": 1})])
    assert [one.candidate for one in ranked] == ["best", "good"]
    assert not scorer.is_clear(ranked, str)
    assert scorer.is_clear(ranked, len)


def test_of_two_equally_likely_numbers_neither_is_the_sku():
    box = f"<h1>Oak Stool</h1><p class='price'>$79.00</p>{BUY}<p>Style: AB-1001</p>"
    assert values_of(box)["sku"] == "AB-1001"
    assert "sku" not in values_of(box + "<p>Code: CD-2002</p>")


def test_fitted_weights_have_the_names_of_those_set():
    assert all(
        choice.get("fitted", choice["set"]).keys() == choice["set"].keys() for choice in stored_weights().values()
    )


def test_fitting_learns_what_the_labels_prefer(tmp_path):
    """These shops mean the number in the data attribute, which the weights rank below the labelled one."""
    lines = []
    for n in range(15):
        box = f"<h1>Oak Stool</h1><p class='price' data-sku='XY-70{n}'>$79.00</p>{BUY}<p>Style: AB-10{n}</p>"
        (tmp_path / f"{n}.html.gz").write_bytes(gzip.compress(page(box).encode()))
        lines.append({"id": n, "url": f"https://shop{n}.example/p/stool", "encoding": "utf-8", "sku": [f"XY-70{n}"]})
    (tmp_path / "truth.jsonl").write_text("\n".join(map(json.dumps, lines)))
    weights = shutil.copy(Path(extractor.scoring.__file__).with_name("weights.json"), tmp_path)
    command = [sys.executable, SCRIPT, tmp_path, "--write", "--weights", weights]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert table.splitlines()[1].split() == ["sku", "15", "0.000", "1.000", "1.000"]
    fitted = json.loads(Path(weights).read_text("utf-8"))["choices"]["sku"]["fitted"]
    assert fitted["in a data-sku attribute"] > stored_weights()["sku"]["set"]["in a data-sku attribute"]
