"""Report the size of each mesh, how many bones move its vertices, and how much of its art it covers."""

import numpy as np
from msgspec import Struct

from halfword.compiler.parts.cel import count_nonzero
from halfword.compiler.rig.model import Piece, Rig


class MeshReport(Struct):
    """The figures of one mesh."""

    part: str
    vertices: int
    triangles: int
    hull: int  # vertices on its outline
    max_influences: int  # bones that move one vertex
    mean_influences: float
    coverage: float  # the share of the art's pixels that it covers, stray islands included


def report_meshes(rig: Rig) -> list[MeshReport]:
    """Report on each part or alternate that bends."""
    return [_report(piece) for piece in rig.pieces if not piece.rigid]


def _report(piece: Piece) -> MeshReport:
    from halfword.compiler.rig.meshes.silhouette import Silhouette

    mesh = piece.mesh._replace(vertices=piece.mesh.vertices - piece.cel.position)
    influences = np.count_nonzero(piece.weights, axis=1)
    silhouette = Silhouette(piece.cel, stray=0)
    uncovered = silhouette.distances_outside(mesh, silhouette.coverage(mesh))
    return MeshReport(
        part=piece.name,
        vertices=len(mesh.vertices),
        triangles=len(mesh.triangles),
        hull=mesh.hull_size,
        max_influences=int(influences.max()),
        mean_influences=round(float(influences.mean()), 3),
        coverage=round(1 - len(uncovered) / max(count_nonzero(silhouette.mask), 1), 6),
    )
