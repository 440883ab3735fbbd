#!/usr/bin/env python3
"""Rebuilds the arena's interface fonts in assets/fonts.

Run it after adding a name from https://game-icons.net to assets/fonts/icons.txt.
It needs npm, and `pip install fonttools`.
"""

import json
import subprocess
import tarfile
import tempfile
from pathlib import Path

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.svgLib.path import SVGPath
from fontTools.ttLib import TTFont

FONT_DIRECTORY = Path(__file__).resolve().parent.parent / "assets" / "fonts"
ICONS = "@iconify-json/game-icons@1.2.4"
# The icon on line N of icons.txt gets this code point plus N - 1, as src/arena/ui/icons.rs expects.
FIRST_ICON = 0xE000
ICON_SIZE = 512
ICON_ASCENT = 440

LATIN = "20-7E,A0-17F,218-21B,2010-2027,2039,203A,20AC,2212"
GREEK_CYRILLIC_MATHS = "384-3CE,400-45F,490,491,2190-2193,221E,2248,2260,2264,2265"
# Without U+25FB, egui draws "?" and not a box for a character that no font has.
SHAPES = "23F4-23F7,25B2,25B6,25BC,25C0,25CF,2605,2606,2620,2665,26A0,2713-2715,2726,2764"
# Output file: npm package, the font in it, code points to keep.
SUBSETS = {
    "Cinzel.ttf": ("cinzel@0.4.2", "Cinzel_700Bold.ttf", LATIN),
    "FiraSans.ttf": ("fira-sans@0.4.1", "FiraSans_400Regular.ttf", f"{LATIN},{GREEK_CYRILLIC_MATHS}"),
    "NotoBrackets.ttf": ("noto-sans-jp@0.4.3", "NotoSansJP_500Medium.ttf", "3008-3011"),
    "NotoSwords.ttf": ("noto-sans-symbols@0.4.1", "NotoSansSymbols_700Bold.ttf", "2692-2699"),
    "NotoShapes.ttf": ("noto-sans-symbols-2@0.4.1", "NotoSansSymbols2_400Regular.ttf", SHAPES),
}


def extract_package_file(package: str, file: str, work_directory: Path) -> Path:
    """Downloads the npm `package`, extracts `file` into `work_directory` and returns its path."""
    command = ["npm", "pack", "--silent", package]
    archive = subprocess.check_output(command, cwd=work_directory, text=True)
    with tarfile.open(work_directory / archive.strip()) as tar:
        member = next(name for name in tar.getnames() if name.endswith(f"/{file}"))
        tar.extract(member, work_directory, filter="data")
    return work_directory / member


def write_subset(source: Path, code_points: str, target: Path) -> None:
    # Keep the full name table, which contains the copyright and the licence.
    options = subset.Options(hinting=False, layout_features=["kern"], name_IDs=["*"])
    font = TTFont(source, recalcTimestamp=False)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(code_points))
    subsetter.subset(font)
    font.save(target)


def write_icons(source: Path, target: Path) -> None:
    icons = json.loads(source.read_text(encoding="utf-8"))["icons"]
    names = (FONT_DIRECTORY / "icons.txt").read_text(encoding="utf-8").split()
    if unknown := [name for name in names if name not in icons]:
        raise SystemExit(f"icons.txt: {ICONS} has no icon named {', '.join(unknown)}")

    glyphs = {".notdef": TTGlyphPen(None).glyph()}
    for name in names:
        pen = TTGlyphPen(None)
        flipped_pen = TransformPen(Cu2QuPen(pen, max_err=2), (1, 0, 0, -1, 0, ICON_ASCENT))
        SVGPath.fromstring(f"<svg>{icons[name]['body']}</svg>").draw(flipped_pen)
        glyphs[name] = pen.glyph()

    builder = FontBuilder(ICON_SIZE)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(dict(enumerate(names, FIRST_ICON)))
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(
        {name: (ICON_SIZE, getattr(glyph, "xMin", 0)) for name, glyph in glyphs.items()}
    )
    builder.setupHorizontalHeader(ascent=ICON_ASCENT, descent=ICON_ASCENT - ICON_SIZE)
    builder.setupNameTable(
        {"familyName": "Fray Icons", "styleName": "Regular", "copyright": "game-icons.net, CC BY 3.0"}
    )
    builder.setupPost(keepGlyphNames=False)
    builder.save(target)


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary_directory:
        work_directory = Path(temporary_directory)
        for target, (package, file, code_points) in SUBSETS.items():
            source = extract_package_file(f"@expo-google-fonts/{package}", file, work_directory)
            write_subset(source, code_points, FONT_DIRECTORY / target)
        write_icons(extract_package_file(ICONS, "icons.json", work_directory), FONT_DIRECTORY / "Icons.ttf")


if __name__ == "__main__":
    main()
