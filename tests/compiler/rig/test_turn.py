import tomllib
from pathlib import Path

import numpy as np
import pytest

from halfword.tools import api
from support.characters import block, doll, faults_of, rig_of, save_layers

LAYERS = {
    "hair": block((30, 10, 70, 70)),
    "face": block((35, 15, 65, 50)),
    "eye": block((40, 25, 46, 30)),
    "nose": block((48, 30, 52, 36)),
    "body": block((35, 50, 65, 95)),
}
DEPTHS = {"hair": 5, "face": 3, "eye": 2, "nose": 1}
SHARES = {"hair": -1, "face": 0, "eye": 0.5, "nose": 1, "body": 0}
TIMES = np.array([0.0, 1.0])


def document(keys, **changes):
    return {
        "bones": [
            {"name": "head", "at": [50, 50], "tip": [50, 15]},
            {"name": "eye", "parent": "head", "at": [43, 27]},
            {"chain": "c", "parent": "head", "points": [[50, 15], [50, 40]], "tip": [50, 70]},
        ],
        "regions": {"face": "head", "nose": "head", "body": "root"},
        "meshes": {"hair": {"grid": 10, "segments": ["c"]}},
        "turn": {"pivot": 3, "depths": DEPTHS},
        "clips": {"look": {"loop": False, "keys": keys}},
    } | changes


def dial(value):
    return {"turn": {"translatex": [[0, 0], [1, value]]}}


def posed(document):
    _, rig = rig_of(LAYERS, document)
    matrices = rig.clips[0].skin_matrices(rig.skeleton, TIMES)
    return {piece.name: piece.posed(matrices) for piece in rig.pieces}


@pytest.mark.parametrize(("tilt", "direction"), [(0, (1, 0)), (90, (0, -1))])
def test_each_part_slides_by_its_share_along_the_head_however_its_own_bones_move(tilt, direction):
    keys = {
        "head": {"rotate": [[0, tilt]]},
        "c1": {"rotate": [[0, 40]]},
        "eye": {"scale": [[0, [2, 0.1]]], "rotate": [[0, 30]]},
    }
    plain = posed(document(keys, turn=None))
    for name, (at_zero, turned) in posed(document(keys | dial(4))).items():
        assert np.allclose(at_zero, plain[name][0])
        assert np.allclose(turned - at_zero, np.multiply(direction, 4 * SHARES[name]))


def test_an_eye_that_is_shut_to_a_line_still_slides():
    at_zero, turned = posed(document({"eye": {"scaley": [[0, 0]]}} | dial(4)))["eye"]
    assert np.allclose(turned - at_zero, (2, 0))


def test_a_constraint_may_move_the_dial():
    follow = {"type": "transform", "name": "t", "bones": ["turn"], "target": "head", "x": 2}
    at_zero, turned = posed(document({"head": {"translatex": [[0, 0], [1, 3]]}}, constraints=[follow]))["nose"]
    assert np.allclose(turned - at_zero, (3 + 6, 0))


@pytest.mark.parametrize(
    ("keys", "changes", "message"),
    [
        (dial(1), {"turn": {"pivot": 1, "depths": DEPTHS}}, "turn.pivot: 1 is not behind the nearest part, 'nose'"),
        (dial(1), {"turn": {"pivot": 2, "depths": {"nse": 1}}}, "turn.depths.nse: there is no part 'nse'"),
        ({}, {"turn": {"pivot": 2, "depths": {}}}, "turn.depths"),
        ({"turn": {"rotate": [[0, 9]]}}, {}, "keys the dial's rotate"),
        ({}, {"bones": [*document({})["bones"], {"name": "turn", "at": [0, 0]}]}, "adds the bone 'turn'"),
    ],
)
def test_a_faulty_turn_is_refused(keys, changes, message):
    (fault,) = faults_of(rig_of, LAYERS, document(keys, **changes))
    assert message in fault


def test_propose_takes_the_layers_depths_and_keeps_the_features_with_the_face(here):
    layers = {name: cel for name, cel in doll(0.5).items() if "hand" not in name}
    api.propose(save_layers("art", layers, (160, 160), depths=True), "c.toml", turn=True).write()
    drafted = tomllib.loads(Path("c.toml").read_text())
    depths = drafted["turn"]["depths"]
    assert depths["back hair"] == 1
    assert depths["front hair"] < depths["face"] == depths["mouth"] == depths["irides-l"] == 0.94
    assert "topwear" not in depths
    areas = [(layers[name].alpha >= 128).sum() for name in depths]
    assert drafted["turn"]["pivot"] == pytest.approx(np.average(list(depths.values()), weights=areas), abs=1e-3)
    assert "turn" in drafted["clips"]["look"]["keys"]


def test_propose_refuses_to_turn_a_head_of_one_layer(here):
    art = save_layers("art", {"body": LAYERS["body"], "head": LAYERS["face"]}, (100, 100))
    (fault,) = faults_of(api.propose, art, "c.toml", turn=True)
    assert "no parts at different depths" in fault
