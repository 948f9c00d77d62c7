"""A plain reading of how Spine's format poses bones, with its local transform and inverse kinematics constraints."""

import cmath
import math

import numpy as np

PROPERTIES = ("translatex", "translatey", "rotate", "scalex", "scaley")


def spine_value(keys, time, setup):
    """Evaluate a Spine timeline, by sampling its Bézier finely."""
    past = [key for key in keys if key["time"] <= time]
    if not past:
        return setup
    previous = past[-1]
    if len(past) == len(keys) or previous.get("curve") == "stepped":
        return previous["value"]
    start, end = ([key["time"], key["value"]] for key in (previous, keys[len(past)]))
    handles = previous.get("curve", [*start, *end])
    a, b, c, d = np.reshape([*start, *handles, *end], (4, 2))
    s = np.linspace(0, 1, 2001)[:, None]
    curve = (1 - s) ** 3 * a + 3 * (1 - s) ** 2 * s * b + 3 * (1 - s) * s**2 * c + s**3 * d
    return np.interp(time, *curve.T)


def spine_matrix(x, y, degrees, scale_x=1, scale_y=1):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos * scale_x, -sin * scale_y, x], [sin * scale_x, cos * scale_y, y], [0, 0, 1]])


def spine_bones(document, animation, time):
    """Compute each bone's world matrix, with physics left out."""
    poses = {}
    for bone in document["bones"]:
        timelines = animation["bones"].get(bone["name"], {})
        keyed = [spine_value(timelines.get(prop, []), time, prop.startswith("scale")) for prop in PROPERTIES]
        poses[bone["name"]] = np.add(keyed, [bone.get("x", 0), bone.get("y", 0), bone.get("rotation", 0), 0, 0])
    constraints = [(table, each) for table in ("ik", "transform") for each in document.get(table, [])]
    for table, setup in sorted(constraints, key=lambda pair: pair[1]["order"]):
        (key,) = animation.get(table, {}).get(setup["name"], [{}])
        solve = _reach if table == "ik" else _follow
        solve(setup | key, poses, document)
    return _world(poses, document)


def _world(poses, document):
    world = {}
    for bone in document["bones"]:
        local = spine_matrix(*poses[bone["name"]])
        world[bone["name"]] = world.get(bone.get("parent"), np.eye(3)) @ local
        if bone.get("inherit") == "onlyTranslation":
            world[bone["name"]][:2, :2] = local[:2, :2]
    return world


def _follow(constraint, poses, _):
    assert constraint["local"]
    assert constraint["relative"]
    offsets = [constraint["x"], constraint["y"], constraint["rotation"], -1, -1]
    mixes = [constraint[f"mix{name}"] for name in ("X", "Y", "Rotate", "ScaleX", "ScaleY")]
    taken = (poses[constraint["target"]] + offsets) * mixes
    for bone in constraint["bones"]:
        poses[bone][:3] += taken[:3]
        poses[bone][3:] *= 1 + taken[3:]


def _reach(constraint, poses, document):
    """Solve two bones that are not scaled."""
    bones = {bone["name"]: bone for bone in document["bones"]}
    world = _world(poses, document)
    upper, lower = constraint["bones"]
    x, y, _ = np.linalg.solve(world[bones[upper]["parent"]], world[constraint["target"]][:, 2])
    target = complex(x, y) - complex(*poses[upper][:2])
    joint, length = complex(*poses[lower][:2]), bones[lower]["length"]
    cosine = (abs(target) ** 2 - abs(joint) ** 2 - length**2) / (2 * abs(joint) * length)
    lower_angle = cmath.phase(joint) + math.acos(np.clip(cosine, -1, 1)) * (1 if constraint["bendPositive"] else -1)
    upper_angle = cmath.phase(target / (joint + cmath.rect(length, lower_angle)))
    for bone, angle in ((upper, upper_angle), (lower, lower_angle)):
        poses[bone][2] += math.remainder(math.degrees(angle) - poses[bone][2], 360) * constraint["mix"]
