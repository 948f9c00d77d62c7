"""The schema of the keys in a character file that say how its parts move. See docs/character-file.md."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from halfword.compiler.options import HexColour
from halfword.compiler.parts.schema import Count, File, Name, Number, PartsConfig, Point, Table

Length = Annotated[float, Meta(ge=0, le=4096, description="use 0 to 4,096 pixels")]
Spacing = Annotated[float, Meta(ge=1, le=4096, description="use 1 to 4,096 pixels")]
Fraction = Annotated[float, Meta(ge=0, le=1, description="use 0 to 1")]
Seconds = Annotated[float, Meta(ge=0, le=60, description="use 0 to 60 seconds")]
Period = Annotated[float, Meta(ge=0.04, le=60, description="use 0.04 to 60 seconds")]
Property = Literal["rotate", "translatex", "translatey", "scalex", "scaley"]


class RegionEntry(Table, frozen=True, rename="camel"):
    """A finer area of a mesh that one bone takes over. A circle has `cx`, `cy` and `r`, and a polygon `points`."""

    name: Name
    shape: Literal["circle", "polygon"]
    bone: Name
    spacing: Spacing
    band: Length = 0
    cx: Number | None = None
    cy: Number | None = None
    r: Spacing | None = None
    points: list[Point] = []
    ease: bool = False
    max_edge_length: Spacing | None = None  # for an automatic mesh


class OutlineEntry(Table, frozen=True):
    """How closely a mesh follows the art's outline, and how far apart its inner vertices are."""

    tolerance: Length
    margin: Annotated[float, Meta(ge=0, le=64, description="use 0, or 1 to 64 pixels")]
    spacing: Spacing
    stray: Count | None = None


class ContourEntry(OutlineEntry, frozen=True, rename="camel"):
    """A mesh that follows the art's outline."""

    max_edge: Spacing | None = None
    budget: Count | None = None
    bridges: bool = False
    regions: list[RegionEntry] = []


class FitBounds(Table, frozen=True, rename="camel"):
    """How well a mesh must cover its art."""

    min_coverage: Fraction
    max_overshoot: Length
    max_undercut: Length


class AutoTargets(Table, frozen=True, rename="camel"):
    """The bounds that an automatic mesh stays within as its vertices are removed."""

    art_fit: FitBounds
    max_boundary_deviation: Length
    min_angle: Annotated[float, Meta(ge=0, le=60, description="use 0 to 60 degrees")] = 0


class Influences(Table, frozen=True, rename="camel"):
    """How many bones may move one vertex, and the smallest weight that is kept."""

    max_influences: Annotated[
        Annotated[int, Meta(ge=1)] | Literal["all"] | None, Meta(description='use 1 or more, or "all"')
    ] = 4
    min_weight: Fraction = 0.03
    floor: Literal["drop", "continuous"] = "drop"


class AutoBudget(Table, frozen=True, rename="camel"):
    """How many vertices an automatic mesh may try to remove."""

    max_candidates: Count = 2000


class AutoEntry(Table, frozen=True, rename="camel"):
    """A fine contour mesh, less every vertex that neither its art nor its motion needs."""

    source: OutlineEntry
    source_bounds: FitBounds
    targets: AutoTargets
    motion: Length
    influences: Influences | None = None
    budget: AutoBudget = AutoBudget()
    min_art_samples: Count = 1
    protect: list[Point] = []
    regions: list[RegionEntry] = []


SegmentEntry = Annotated[
    str | tuple[Name, Point, Point], Meta(description='write "BONE" or ["BONE", [x0, y0], [x1, y1]]')
]


class RibsEntry(Table, frozen=True):
    """Rows of vertices across a mesh: one at each link of a chain, and `stations` more along the link."""

    stations: Annotated[int, Meta(ge=0, le=64, description="use 0 to 64")]


class MeshEntry(Table, frozen=True):
    """A part that bends. It has exactly one of `grid`, `contour` and `auto`."""

    segments: Annotated[list[SegmentEntry], Meta(min_length=1, description="list the bones or chains that move it")]
    grid: Annotated[int, Meta(ge=1, le=4096, description="use 1 to 4,096 pixels")] | None = None
    contour: ContourEntry | None = None
    auto: AutoEntry | None = None
    r: Annotated[float, Meta(gt=0, le=4096, description="use above 0, up to 4,096 pixels")] | None = None
    rule: Literal["distance", "heat"] = "distance"
    exponent: Annotated[float, Meta(gt=0, le=16, description="use above 0, up to 16")] | None = None
    influences: Influences = Influences()
    ribs: dict[str, RibsEntry] = {}  # by chain
    stray: Count = 0


class Track(Table, frozen=True):
    """A sine on a `bone`'s `prop`, or on the rotation of each link of a `chain`."""

    period: Period
    phase: Number = 0
    bone: Name | None = None
    prop: Property = "rotate"
    amp: Number | None = None
    base: Number | None = None
    chain: Name | None = None
    amps: list[Number] = []
    lag: Number = 0


class Blink(Table, frozen=True):
    """A blink that starts `t` seconds into the idle."""

    t: Seconds
    eyes: list[str] = []
    show: dict[str, str] = {}  # what each of these parts shows while the eyes are shut; "" is nothing
    squash: Fraction = 0.12
    brows: list[str] = []
    brow_drop: Number = 1.2


class Motion(Table, frozen=True):
    """The generated idle clip."""

    duration: Period
    tracks: list[Track] = []
    blink: Blink | None = None


Curve = Annotated[
    Literal["linear", "stepped", "smooth"] | tuple[Fraction, Number, Fraction, Number],
    Meta(description='use "linear", "stepped", "smooth", or Bézier handles [x1, y1, x2, y2]'),
]


class Keyframe(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """A value at a time."""

    time: Seconds
    value: float | Point  # msgspec misreads the bounds of anything that shares a union with a tuple
    curve: Curve | None = None  # from this key to the next


Keyframes = Annotated[
    list[Annotated[Keyframe, Meta(description="write [seconds, value] or [seconds, value, curve]")]], Meta(min_length=1)
]


class BoneKeyframes(Table, frozen=True):
    """One bone's keyframes in a clip, by property."""

    rotate: Keyframes | None = None
    translate: Keyframes | None = None
    translatex: Keyframes | None = None
    translatey: Keyframes | None = None
    scale: Keyframes | None = None
    scalex: Keyframes | None = None
    scaley: Keyframes | None = None


class Beside(Table, frozen=True):
    """A position in the drawing order: `before` a part, which is just behind it, or `after` it."""

    before: Name | None = None
    after: Name | None = None


Place = Annotated[
    Literal["back", "front", "rest"] | Beside,
    Meta(description='use "back", "front", "rest", { before = "PART" } or { after = "PART" }'),
]


class RestEntry(Table, frozen=True):
    """How one bone's rest pose differs from the art."""

    rotate: Number = 0
    translate: Point = (0, 0)
    scale: Point = (1, 1)


class IkEntry(Table, frozen=True, tag="ik"):
    """A constraint that turns one bone, or a parent and its child, so that the tip reaches the bone `target`."""

    name: Name
    bones: Annotated[list[Name], Meta(min_length=1, max_length=2, description="list a bone, or a parent and its child")]
    target: Name
    bend: Literal["clockwise", "counter-clockwise"] = "counter-clockwise"
    mix: Fraction = 1
    compress: bool = False


Share = Annotated[float, Meta(ge=-16, le=16, description="use -16 to 16, where 1 is all of it")]


class TransformEntry(Table, frozen=True, tag="transform"):
    """A constraint that adds to `bones` a share of the turn, move or scale of the bone `target`."""

    name: Name
    bones: Annotated[list[Name], Meta(min_length=1, description="list the bones that follow")]
    target: Name
    rotate: Share = 0
    x: Share = 0
    y: Share = 0
    scalex: Share = 0
    scaley: Share = 0


class PhysicsEntry(Table, frozen=True, tag="physics"):
    """A damped spring on a bone. `rotate`, `x` and `y` are the shares of its turn and moves that the bone takes."""

    name: Name
    bone: Name
    rotate: Fraction = 0
    x: Fraction = 0
    y: Fraction = 0
    inertia: Fraction = 0.5
    strength: Annotated[float, Meta(ge=-1e9, le=1e9, description="use a number above 0, such as 100")] = 100
    damping: Fraction = 0.85
    mass: Annotated[float, Meta(ge=0.001, le=1000, description="use 0.001 to 1,000")] = 1
    wind: Number = 0
    gravity: Number = 0
    mix: Fraction = 1
    fps: Annotated[int, Meta(ge=15, le=240, description="use 15 to 240 steps a second")] = 60


ConstraintEntry = Annotated[
    IkEntry | TransformEntry | PhysicsEntry,
    Meta(description='write a table whose type is "ik", "transform" or "physics"'),
]


class Environment(Table, frozen=True):
    """The directions, in rig space, that each spring's `wind` and `gravity` scale."""

    wind: Point = (1, 0)
    gravity: Point = (0, 1)


class ClipEntry(Table, frozen=True):
    """A clip that is written as keyframes."""

    duration: Period | None = None  # by default, the time of its last key
    loop: bool = True
    curve: Curve = "linear"
    walks_on: list[Name] = []
    # How the game moves the figure, which its springs feel. By default it is the speed of `walks_on`.
    velocity: Annotated[list[float | Keyframe], Meta(description="write [x, y], or keys like [[0, [x, y]]]")] = []
    wind: Point | None = None  # in place of the environment's
    may_tilt: dict[str, Annotated[float, Meta(ge=0, le=180, description="use 0 to 180 degrees")]] = {}
    keys: dict[str, BoneKeyframes] = {}
    show: dict[str, list[Annotated[tuple[Seconds, str], Meta(description='write [seconds, "ALTERNATE"]')]]] = {}
    draw: dict[str, list[Annotated[tuple[Seconds, Place], Meta(description='write [seconds, "front"]')]]] = {}
    events: dict[str, Annotated[list[Seconds], Meta(min_length=1, description="list its times, like [0, 0.4]")]] = {}


class ClipFile(Table, frozen=True):
    """A file of clips that several characters share."""

    clips: dict[str, ClipEntry]
    version: Literal[1] = 1
    height: Annotated[float, Meta(ge=1, le=65536, description="use 1 to 65,536 pixels")] | None = None  # in rig space


class SocketEntry(Table, frozen=True):
    """A place on a bone. By default it is the bone's own, and points as the bone does."""

    bone: Name
    at: Point | None = None
    tip: Point | None = None


BoneEnd = Literal["origin", "tip"]
Degrees = Annotated[float, Meta(ge=-3600, le=3600, description="use a number of degrees within 3,600 of 0")]


class BonePoint(Table, frozen=True):
    """One end of a bone."""

    bone: Name
    point: BoneEnd = "origin"


Target = Annotated[str | Point | BonePoint, Meta(description='write "BONE", [x, y] or { bone, point = "tip" }')]


class Requirement(Table, frozen=True, kw_only=True, tag_field="kind"):
    """What every requirement has. It must hold throughout the clip `animation`."""

    name: Name
    animation: Name
    fps: Annotated[int, Meta(ge=1, le=240, description="use 1 to 240")] = 60


class ContactEntry(Requirement, frozen=True, tag="contact"):
    """A bone's point stays near the target."""

    bone: Name
    target: Target
    within_px: Length
    point: BoneEnd = "origin"


class AimEntry(Requirement, frozen=True, tag="aim"):
    """A bone points at the target."""

    bone: Name
    target: Target
    within_degrees: Annotated[float, Meta(ge=0, lt=180, description="use 0 or more degrees, under 180")]


class RangeEntry(Requirement, frozen=True, tag="range"):
    """A bone's turn against its parent stays within a range, counted from the rest pose."""

    bone: Name
    lo_degrees: Degrees
    hi_degrees: Degrees


class StretchEntry(Requirement, frozen=True, tag="stretch"):
    """No edge of a part's mesh grows or shrinks by more than a ratio."""

    part: Name
    within_ratio: Annotated[float, Meta(ge=1, le=1000, description="use 1 to 1,000")]


class SeamEntry(Requirement, frozen=True, tag="seam"):
    """Two parts stay together where they meet."""

    part: Name
    neighbour: Name
    within_px: Length


class FollowEntry(Requirement, frozen=True, tag="follow"):
    """A bone takes a known share of what a constraint would do to it at full strength."""

    constraint: Name
    bone: Name
    property: Literal["rotate", "translate", "translatex", "translatey", "scalex", "scaley"]
    fraction: Share
    tolerance: Annotated[float, Meta(ge=0, le=16, description="use 0 to 16, such as 0.05")]
    least_drive: Annotated[float, Meta(ge=0.001, le=4096, description="use 0.001 to 4,096, in the property's unit")]
    type: Literal["ik", "transform", "physics"] | None = None  # if two constraints have the name


RequirementEntry = Annotated[
    ContactEntry | AimEntry | RangeEntry | StretchEntry | SeamEntry | FollowEntry,
    Meta(description='write a table whose kind is "contact", "aim", "range", "stretch", "seam" or "follow"'),
]


class FoldEntry(Table, frozen=True):
    """A mesh that is meant to fold in one clip."""

    part: Name
    animation: Name
    why: Annotated[str, Meta(pattern=r"\S", description="say in words why the fold is meant")]


class TurnEntry(Table, frozen=True):
    """A head turn. A larger depth is further back, and a part at the pivot's depth stays still."""

    pivot: Number
    depths: Annotated[dict[str, Number], Meta(min_length=1, description="give a depth to each part that slides")]


class GbaSettings(Table, frozen=True):
    """How the character is compiled for the GBA."""

    height: Annotated[int, Meta(ge=4, le=256, description="use 4 to 256 pixels")] | None = None
    art_height: Annotated[int, Meta(ge=4, le=65536, description="use 4 to 65,536 pixels")] | None = None
    form: Literal["cutout", "cut-out", "baked"] | None = None
    fps: Annotated[int, Meta(ge=1, le=60, description="use 1 to 60")] = 20
    bpp: Literal[4, 8] | None = None
    compression: Literal["none", "lz77", "rle", "smallest"] = "none"
    outlines: bool | None = None  # hit shapes; by default, when baked
    outline_colour: HexColour | None = None


class Character(PartsConfig, frozen=True, kw_only=True):
    """A whole character file."""

    regions: dict[str, Name] = {}
    meshes: dict[str, MeshEntry] = {}
    rest: dict[str, RestEntry] = {}
    constraints: Annotated[list[ConstraintEntry], Meta(max_length=2000, description="list up to 2,000")] = []
    environment: Environment = Environment()
    turn: TurnEntry | None = None
    motion: Motion | None = None
    clips: dict[str, ClipEntry] = {}
    clip_files: Annotated[list[File], Meta(max_length=64, description='list up to 64, like ["walks.toml"]')] = []
    sockets: dict[str, Annotated[str | SocketEntry, Meta(description='write "BONE" or { bone, at, tip }')]] = {}
    hit_boxes: dict[str, Annotated[str | list[str], Meta(description='write "PART" or ["PART", ...]')]] = {}
    requirements: Annotated[list[RequirementEntry], Meta(max_length=256, description="list up to 256 tables")] = []
    may_fold: list[FoldEntry] = []
    gba: GbaSettings = GbaSettings()
