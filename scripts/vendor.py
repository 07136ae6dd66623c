"""Fetch the files in assets/vendor/ from npm again: `python -m scripts.vendor`."""

import subprocess
import tarfile
import tempfile
from pathlib import Path

VENDOR = Path(__file__).parents[1] / "assets/vendor"

# By folder: the package, and each file's place in it.
PACKAGES = {
    "plotly": ("plotly.js-cartesian-dist-min@4.1.1", {"plotly-cartesian.min.js": "", "LICENSE": ""}),
    "ag-grid": (
        "ag-grid-community@36.3.0",
        {"ag-grid-community.min.js": "dist/ag-grid-community.min.noStyle.js", "LICENSE": "LICENSE.txt"},
    ),
    "bootstrap": ("bootstrap@5.3.9", {"bootstrap.min.css": "dist/css/bootstrap.min.css", "LICENSE": ""}),
    "bootstrap-icons": (
        "bootstrap-icons@1.13.2",
        {
            "bootstrap-icons.min.css": "font/bootstrap-icons.min.css",
            "fonts/bootstrap-icons.woff2": "font/fonts/bootstrap-icons.woff2",
            "LICENSE": "",
        },
    ),
    "inter": (
        "@fontsource-variable/inter@6.0.1",
        {
            "inter-latin-wght-normal.woff2": "files/inter-latin-wght-normal.woff2",
            "inter-latin-ext-wght-normal.woff2": "files/inter-latin-ext-wght-normal.woff2",
            "LICENSE": "",
        },
    ),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for folder, (package, files) in PACKAGES.items():
            packed = subprocess.check_output(["npm", "pack", "--silent", package], cwd=scratch, text=True)
            with tarfile.open(Path(scratch) / packed.strip()) as archive:
                for name, place in files.items():
                    content = archive.extractfile(f"package/{place or name}")
                    assert content
                    (VENDOR / folder / name).write_bytes(content.read())


if __name__ == "__main__":
    main()
