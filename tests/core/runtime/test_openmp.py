import os
import subprocess
import sys


def test_openmp_does_not_spin_for_any_user_of_core():
    environment = {name: value for name, value in os.environ.items() if name != "OMP_WAIT_POLICY"}
    script = "from core import air; import lightgbm"
    shown = subprocess.run(
        [sys.executable, "-c", script],
        env=environment | {"OMP_DISPLAY_ENV": "verbose"},
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    assert "OMP_WAIT_POLICY = 'PASSIVE'" in shown
    assert "GOMP_SPINCOUNT = '300000'" not in shown  # libgomp calls its default passive, too
