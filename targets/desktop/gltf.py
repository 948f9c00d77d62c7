"""glTF 2.0, with one skin and an animation for each clip. A unit is a pixel, y is up, and parts are stacked in z.

glTF cannot hide a mesh. A piece that clips switch on and off has a morph target that shrinks it to a point.
"""

import base64
from typing import Any
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from halfword.compiler.arrays import Floats
from halfword.compiler.rig.model import Piece, Rig
from halfword.compiler.rig.motion import Clip
from halfword.compiler.rig.skeleton import NO_PARENT, BoneTransform, transform_points
from halfword.targets.desktop.atlas import RigAtlas
from halfword.targets.desktop.nodes import TOP_NODE, NodeTree

Json = dict[str, Any]

_Z_STEP = 0.1  # between one piece and the next
_HIDDEN_Z = -1e6
_JOINTS_PER_SET = 4

# OpenGL's numbers, which glTF uses.
_COMPONENT_TYPES = {"uint16": 5123, "float32": 5126}
_ARRAY_BUFFER = 34962
_ELEMENT_ARRAY_BUFFER = 34963
_LINEAR = 9729
_CLAMP_TO_EDGE = 33071

_ACCESSOR_TYPES = {(): "SCALAR", (2,): "VEC2", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}
_SAMPLER = {"magFilter": _LINEAR, "minFilter": _LINEAR, "wrapS": _CLAMP_TO_EDGE, "wrapT": _CLAMP_TO_EDGE}
_MATERIAL = {
    "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0},
    "alphaMode": "BLEND",
    "doubleSided": True,
    "extensions": {"KHR_materials_unlit": {}},
}


def document(name: str, rig: Rig, atlas: RigAtlas) -> Json:
    """Build a rig's glTF document. Its binary data is embedded, and its texture is the atlas's file."""
    buffer = _Buffer()
    tree = NodeTree(rig)
    inverse_binds = buffer.add_accessor(_inverse_bind_matrices(rig))
    skin = {"joints": tree.bone_nodes, "skeleton": TOP_NODE, "inverseBindMatrices": inverse_binds}

    switched_slots = {slot for clip in rig.clips for slot in clip.switches}
    switched_slots |= {piece.slot for piece in rig.pieces if piece.is_alternate}
    nodes = _skeleton_nodes(tree)
    meshes = []
    piece_nodes = {}
    for number, piece in enumerate(rig.pieces):
        meshes.append(_mesh(buffer, rig, number, atlas, can_hide=piece.slot in switched_slots))
        piece_nodes[piece] = len(nodes)
        nodes.append({"name": piece.name, "mesh": number, "skin": 0})

    gltf = {
        "asset": {"version": "2.0", "generator": "Halfword"},
        "extensionsUsed": ["KHR_materials_unlit"],
        "scene": 0,
        "scenes": [{"name": name, "nodes": [TOP_NODE, *piece_nodes.values()]}],
        "nodes": nodes,
        "skins": [skin],
        "meshes": meshes,
        "materials": [_MATERIAL],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [_SAMPLER],
        "images": [{"uri": quote(atlas.file)}],
    }
    if rig.clips:
        gltf["animations"] = [_animation(buffer, clip, tree, piece_nodes) for clip in rig.clips]
    return gltf | buffer.tables()


class _Buffer:
    """The binary data, with a buffer view and an accessor for each array in it."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add_accessor(self, values: NDArray[Any], target: int | None = None, with_bounds: bool = False) -> int:
        """Append an array, as 16-bit integers or 32-bit floats, and return its accessor's index."""
        values = values.astype("<u2" if values.dtype.kind == "i" else "<f4")
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes}
        if target:
            view["target"] = target
        accessor = {
            "bufferView": len(self.views),
            "componentType": _COMPONENT_TYPES[values.dtype.name],
            "count": len(values),
            "type": _ACCESSOR_TYPES[values.shape[1:]],
        }
        if with_bounds:
            components = values.reshape(len(values), -1)
            accessor["min"] = components.min(axis=0).tolist()
            accessor["max"] = components.max(axis=0).tolist()
        padding = bytes(-values.nbytes % 4)
        self.data += values.tobytes() + padding
        self.views.append(view)
        self.accessors.append(accessor)
        return len(self.accessors) - 1

    def tables(self) -> Json:
        uri = f"data:application/octet-stream;base64,{base64.b64encode(self.data).decode()}"
        buffers = [{"byteLength": len(self.data), "uri": uri}]
        return {"accessors": self.accessors, "bufferViews": self.views, "buffers": buffers}


def _skeleton_nodes(tree: NodeTree) -> list[Json]:
    nodes: list[Json] = []
    for number, (name, parent, rest) in enumerate(zip(tree.names, tree.parents, tree.rest_poses(), strict=True)):
        nodes.append({"name": name} | {path: frames[0].tolist() for path, frames in _node_properties(rest).items()})
        if parent != NO_PARENT:
            nodes[parent].setdefault("children", []).append(number)
    return nodes


def _node_properties(pose: Floats) -> dict[str, Floats]:
    """Convert a node's pose to glTF's translation, quaternion and scale, with a row for each frame."""
    transform = BoneTransform(*pose)
    zeros = np.zeros_like(transform.x)
    half_angles = np.radians(transform.degrees) / 2
    return {
        "translation": np.stack([transform.x, transform.y, zeros], axis=1),
        "rotation": np.stack([zeros, zeros, np.sin(half_angles), np.cos(half_angles)], axis=1),
        "scale": np.stack([transform.scale_x, transform.scale_y, zeros + 1], axis=1),
    }


def _inverse_bind_matrices(rig: Rig) -> Floats:
    """Widen the inverses of the rest pose to 4 by 4, column by column."""
    inverses = np.linalg.inv(rig.skeleton.rest_matrices)
    matrices = np.tile(np.eye(4), (len(inverses), 1, 1))
    matrices[:, :2, :2] = inverses[:, :2, :2]
    matrices[:, :2, 3] = inverses[:, :2, 2]
    return matrices.swapaxes(1, 2)


def _mesh(buffer: _Buffer, rig: Rig, number: int, atlas: RigAtlas, can_hide: bool) -> Json:
    piece = rig.pieces[number]
    xy = transform_points(rig.skeleton.rig_to_world, piece.mesh.vertices)
    positions = np.column_stack([xy, np.full(len(xy), number * _Z_STEP)])
    attributes = {
        "POSITION": buffer.add_accessor(positions, _ARRAY_BUFFER, with_bounds=True),
        "TEXCOORD_0": buffer.add_accessor(atlas.uvs(piece), _ARRAY_BUFFER),
        **_skin_attributes(buffer, piece),
    }
    indices = buffer.add_accessor(piece.mesh.triangles.ravel(), _ELEMENT_ARRAY_BUFFER)
    primitive: Json = {"attributes": attributes, "indices": indices, "material": 0}
    mesh: Json = {"name": piece.name, "primitives": [primitive]}
    if can_hide:
        vanishing_point = positions.mean(axis=0)
        if len(piece.bones) > 1:  # they would pull the point apart, so it also goes out of sight
            vanishing_point += (0, 0, _HIDDEN_Z)
        morph = buffer.add_accessor(vanishing_point - positions, _ARRAY_BUFFER, with_bounds=True)
        primitive["targets"] = [{"POSITION": morph}]
        mesh["weights"] = [1.0 if piece.is_alternate else 0.0]
    return mesh


def _skin_attributes(buffer: _Buffer, piece: Piece) -> Json:
    """Write each vertex's bones and weights, the heaviest first, in as many sets of four as any vertex needs."""
    padding = -len(piece.bones) % _JOINTS_PER_SET
    weights = np.pad(piece.weights, ((0, 0), (0, padding)))
    heaviest_first = np.argsort(-weights, axis=1, kind="stable")
    weights = np.take_along_axis(weights, heaviest_first, axis=1).astype(np.float32)
    joints = np.where(weights > 0, np.pad(piece.bones, (0, padding))[heaviest_first], 0)

    max_influences = np.count_nonzero(weights, axis=1).max()
    attributes = {}
    for number, start in enumerate(range(0, max_influences, _JOINTS_PER_SET)):
        columns = slice(start, start + _JOINTS_PER_SET)
        attributes[f"JOINTS_{number}"] = buffer.add_accessor(joints[:, columns], _ARRAY_BUFFER)
        attributes[f"WEIGHTS_{number}"] = buffer.add_accessor(weights[:, columns], _ARRAY_BUFFER)
    return attributes


def _animation(buffer: _Buffer, clip: Clip, tree: NodeTree, piece_nodes: dict[Piece, int]) -> Json:
    channels: list[Json] = []
    samplers: list[Json] = []

    def add_channel(node: int, path: str, times_accessor: int, values: Floats, interpolation: str) -> None:
        channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append(
            {"input": times_accessor, "output": buffer.add_accessor(values), "interpolation": interpolation}
        )

    times, poses = tree.sample(clip)
    times_accessor = buffer.add_accessor(times, with_bounds=True)
    for node, (pose, rest_pose) in enumerate(zip(poses, tree.rest_poses(), strict=True)):
        at_rest = _node_properties(rest_pose)
        for path, values in _node_properties(pose).items():
            # The first channel is kept even if it is still, to give the clip its length.
            if not channels or not np.allclose(values, at_rest[path], rtol=0, atol=1e-9):
                add_channel(node, path, times_accessor, values, "LINEAR")

    for piece, node in piece_nodes.items():
        if piece.slot in clip.switches:
            switch_times = np.unique([0.0, *(time for time, _ in clip.switches[piece.slot])])
            is_hidden = [clip.shown_in(piece.slot, time) != piece.name for time in switch_times.tolist()]
            times_accessor = buffer.add_accessor(switch_times, with_bounds=True)
            add_channel(node, "weights", times_accessor, np.array(is_hidden, float), "STEP")
    animation: Json = {"name": clip.name, "channels": channels, "samplers": samplers}
    if clip.speed is not None:
        animation.setdefault("extras", {})["speed"] = clip.speed
    return animation
