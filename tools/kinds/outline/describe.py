"""A polygon bank as text or JSON."""

from pathlib import Path

from halfword.formats import poly
from halfword.tools.kinds.contract import Options
from halfword.tools.project.reader import Reader


def describe(path: Path, style: str, options: Options) -> object:
    frames = poly.parse(Reader()(str(path)))
    described, rows = [], []
    for number, frame in enumerate(frames):
        shapes = []
        rows.append(f"frame {number}: {len(frame.shapes)} shapes")
        for shape in frame.shapes:
            shell, *holes = (ring.tolist() for ring in shape.rings)
            shapes.append({"points": shell, "holes": holes, "convex": shape.convex, "open": shape.is_open})
            parts = [("chain" if shape.is_open else "shell", shell), *(("  hole", hole) for hole in holes)]
            parts += [("  piece", piece) for piece in shape.convex]
            rows += [f"  {what} {' '.join(f'{x},{y}' for x, y in points)}" for what, points in parts]
        described.append({"mirror": frame.mirror, "shapes": shapes})
    return {"json": {"frames": described}, "text": "\n".join([*rows, ""])}.get(style)
