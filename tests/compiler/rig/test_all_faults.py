"""A faulty character file gets all its errors in one run, and none that another causes."""

import copy

import pytest

from halfword.compiler.parts.cel import stack
from support.characters import arm, block, faults_of, rig_of

LAYERS = {"arm": block((42, 15, 58, 85)), "tail": block((5, 10, 15, 50)), "hat": block((70, 5, 90, 25))}
VALID = arm() | {
    "assemble": {"cuts": [{"from": "hat", "into": "brim", "polygon": [[70, 20], [90, 20], [90, 25], [70, 25]]}]},
    "regions": {"brim": "hat"},
    "meshes": {"tail": {"grid": 5, "segments": ["tail"]}},
    "constraints": [{"type": "transform", "name": "half", "bones": ["hat"], "target": "upper", "rotate": 0.5}],
    "motion": {"duration": 1, "tracks": [{"chain": "tail", "amps": [1, 2], "period": 1}]},
    "clips": {"wag": {"keys": {"tail1": {"rotate": [[0, 0], [1, 9]]}, "hat": {"rotate": [[0, 1]]}}}},
    "sockets": {"top": "hat"},
    "hit_boxes": {"body": ["end", "brim", "arm", "lower", "tail0"]},
    "requirements": [
        {"name": "a", "kind": "stretch", "animation": "idle", "part": "brim", "within_ratio": 2},
        {"name": "b", "kind": "follow", "animation": "wag", "constraint": "half", "bone": "hat", "property": "rotate"}
        | {"fraction": 0.5, "tolerance": 0.1, "least_drive": 1},
    ],
    "gba": {"height": 32},
}
VALID["bones"] += [{"chain": "tail", "points": [[10, 10], [10, 30]], "tip": [10, 50]}, {"name": "hat", "at": [80, 25]}]


def faulty_keys(changes):
    document = copy.deepcopy(VALID)
    for (*path, last), value in changes.items():
        table = document
        for key in path:
            table = table[key]
        table[last] = value
    return [fault.partition(":")[0] for fault in faults_of(rig_of, LAYERS, document)]


def paths_in(value, path=()):
    entries = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, entry in entries:
        yield (*path, key)
        if not isinstance(entry, list) or isinstance(entry[0], dict):
            yield from paths_in(entry, (*path, key))


@pytest.mark.parametrize("table", VALID)
def test_a_value_of_the_wrong_type_causes_no_other_fault_and_hides_none(table):
    for path in paths_in({table: VALID[table]}):
        key, *others = faulty_keys({path: True, ("rest",): {"nobody": {}}})
        assert key.startswith(table)
        has_art = path not in [("assemble",), ("assemble", "cuts")]
        has_bone_names = not (table == "bones" and (len(path) < 3 or path[-1] in ("name", "chain", "points")))
        assert others == (["rest.nobody"] if has_art and has_bone_names else []), path


def test_entries_keep_their_numbers_after_one_is_set_aside():
    changes = {("bones", 0, "at"): "here", ("bones", 2, "tip"): 3, ("bones", 3, "parent"): "nobody"}
    assert faulty_keys(changes) == ["bones[0].at", "bones[2].tip", "bones[3].parent"]


def test_the_rest_of_a_clip_is_read():
    changes = {("clips", "wag", "duration"): "long", ("clips", "wag", "keys", "hat", "rotate"): [[1, 0], [0, 0]]}
    assert faulty_keys(changes) == ["clips.wag.duration", "clips.wag.keys.hat.rotate"]


def test_each_faulty_segment_of_a_mesh_is_named():
    changes = {("meshes", "tail", "segments"): ["nobody", "tail", "hat"], ("hit_boxes",): {}}
    assert faulty_keys(changes) == ["meshes.tail.segments[0]", "meshes.tail.segments[2]"]


def test_every_bone_and_island_without_heat_is_named():
    art = stack([block((10, 10, 20, 50)), block((30, 10, 40, 20)), block((50, 10, 70, 30))])
    bones = [{"name": name, "at": [x, 12], "tip": [x, 48]} for name, x in (("on", 15), ("off", 80), ("away", 90))]
    mesh = {"grid": 5, "rule": "heat", "segments": ["on", "off", "away"]}
    cold_bones, cold_islands = faults_of(rig_of, {"rags": art}, {"bones": bones, "meshes": {"rags": mesh}})
    assert "bones 'off', 'away' do not lie on the art" in cold_bones
    assert "islands of 400 pixels at (50, 10), 100 pixels at (30, 10)" in cold_islands
