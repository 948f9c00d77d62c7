/* A box among the lines near it, moved along one axis at a time with exact arithmetic.
 *
 * Everything is indexed by direction, with coordinates negated for left and up. One piece of code then
 * serves all four: the gap between the box and a line in direction `dir` is near[dir] - front[dir].
 */
#ifndef HW_SWEEP_H
#define HW_SWEEP_H

#include "hw_private.h"

enum { RIGHT, DOWN, LEFT, UP, DIRECTIONS };

#define OPPOSITE(dir) ((dir) ^ 2)
#define ACROSS_A(dir) ((dir) ^ 1) /* the two directions at right angles to it */
#define ACROSS_B(dir) ((dir) ^ 3)
#define IS_VERTICAL(dir) ((dir) & 1)
#define IS_NEGATED(dir) ((dir) & 2)

/* A set of directions has the same bits as HW_WALL_RIGHT, HW_FLOOR, HW_WALL_LEFT and HW_CEILING. */
#define DIR_BIT(dir) (1u << (dir))
#define HAS_DIR(set, dir) ((set) >> (dir) & 1)

#define PIXEL HW_PIXELS(1)
#define HAZARD (HW_LINE_FATAL | HW_LINE_PAINFUL)
#define NOT_SOLID (HW_LINE_ONE_WAY | HAZARD)

/* A line, prepared for sweeping. */
typedef struct {
    hw_fixed near[DIRECTIONS]; /* the side of its bounding box that is met first when moving in each direction */
    uint8_t faces;             /* the directions that meet its open side. Hazards have one too */
    uint8_t stops;             /* the directions in which it is in the way now */
    uint8_t flags;
    uint8_t friction;
    int id; /* a bank index, HW_MOVER(i), or from HW_PIECE_LINE for a piece */
} hw_edge;

#define MAX_LISTED_MOVERS 16

/* The movers that may reach into an area. A full list goes on with every mover after its last. */
typedef struct {
    hw_box area;
    int count;
    int listed[MAX_LISTED_MOVERS];
} hw_near_movers;

/* The index in level->movers of the nth of them. */
#define NEAR_MOVER(near, n) \
    ((n) < MAX_LISTED_MOVERS ? (near)->listed[n] : (near)->listed[MAX_LISTED_MOVERS - 1] + (n) + 1 - MAX_LISTED_MOVERS)

/* A mover counts from twice its speed away, and a little more for touching and for an area's rounding. */
#define MOVER_MARGIN(speed) (2 * (speed) + HW_PIXELS(3))
#define MAX_MOVER_SPEED HW_PIXELS(16 + 16) /* along both axes */
#define MAX_MOVER_MARGIN MOVER_MARGIN(MAX_MOVER_SPEED)

/* A line lies between its origin and its two ends' bits together. That rules out most movers cheaply. */
#define MOVER_EXTENT(mover) (HW_WORD_AT((mover)->line.x1) | HW_WORD_AT((mover)->line.x2))
#define IS_MOVER_OUTSIDE(mover, left, top, right, bottom)         \
    ((mover)->x > (right) || (mover)->y > (bottom) ||             \
     (mover)->x + HW_LOW(MOVER_EXTENT(mover)) * PIXEL < (left) || \
     (mover)->y + HW_HIGH(MOVER_EXTENT(mover)) * PIXEL < (top))

/* A new sweep needs this before its first hw_gather. */
#define FORGET_MOVERS(sweep, level) ((sweep)->has_movers = (level)->mover_count, (sweep)->movers.area.x0 = INT32_MAX)

typedef struct {
    hw_fixed front[DIRECTIONS]; /* the box's leading side in each direction */
    hw_fixed spare[DIRECTIONS]; /* how much further it may be deflected and stay among the gathered lines */
    hw_fixed step;              /* the ledge that it may walk onto now */
    hw_fixed distance;          /* to the line that hw_nearest found */
    unsigned touched;
    int damage;
    int ladder;
    int has_movers;     /* zero if the level has none, or all are known to be far away */
    unsigned skip;      /* what hw_gather was given */
    unsigned all_flags; /* of all the gathered lines together */
    hw_edge *end;
    hw_near_movers movers;
    hw_edge edges[HW_MAX_NEAR];
} hw_sweep;

#define FOR_EACH_EDGE(edge, sweep) for (hw_edge *edge = (sweep)->edges; edge != (sweep)->end; edge++)
#define GAP(sweep, edge, dir) ((edge)->near[dir] - (sweep)->front[dir])
#define LENGTH(edge, dir) (-((edge)->near[dir] + (edge)->near[OPPOSITE(dir)]))
#define IS_SLOPE(edge) (LENGTH(edge, RIGHT) && LENGTH(edge, DOWN))
#define IS_MOVER(edge) ((edge)->id < 0)

/* The other direction that meets a slope's open side, when `dir` is one. */
#define OTHER_FACE(edge, dir) (HAS_DIR((edge)->faces, ACROSS_A(dir)) ? ACROSS_A(dir) : ACROSS_B(dir))

/* Whether the line lies in the lane that the box sweeps in direction `dir`. Grazing does not count. */
#define IN_LANE(sweep, edge, dir) (GAP(sweep, edge, ACROSS_A(dir)) < 0 && GAP(sweep, edge, ACROSS_B(dir)) < 0)

/* Whether the line meets the box grown by `margin`, which must be small. With 0, grazing does not count. */
#define OVERLAPS(sweep, edge, margin)                                           \
    (GAP(sweep, edge, RIGHT) < (margin) && GAP(sweep, edge, DOWN) < (margin) && \
     GAP(sweep, edge, LEFT) < (margin) && GAP(sweep, edge, UP) < (margin) &&    \
     (!IS_SLOPE(edge) || hw_between_corners(sweep, edge, margin)))

/* A macro, because both ARM and Thumb code use it, and GCC will not inline one into the other. */
#define SET_BOX(sweep, x, y, width, height)     \
    do {                                        \
        (sweep)->front[RIGHT] = (x) + (width);  \
        (sweep)->front[DOWN] = (y) + (height);  \
        (sweep)->front[LEFT] = -(x);            \
        (sweep)->front[UP] = -(y);              \
    } while (0)

#define SET_SPARE(sweep, distance) \
    ((sweep)->spare[RIGHT] = (sweep)->spare[DOWN] = (sweep)->spare[LEFT] = (sweep)->spare[UP] = (distance))

#define SHIFT_EDGE(edge, dir, distance)           \
    do {                                          \
        const hw_fixed shift_by = (distance);     \
        (edge)->near[dir] += shift_by;            \
        (edge)->near[OPPOSITE(dir)] -= shift_by;  \
    } while (0)

/* Every search of the bank for the lines in a box goes through this. `found` has room for HW_MAX_NEAR. */
#define FIND_LINES(level, box, found) hw_grid_query((level)->bank, (level)->grid, box, found, HW_MAX_NEAR)

/* What level->gather_pieces really is. It takes the place of the bank, since a piece may hide a part of a fixed line.
 * It adds the edges in a box to an empty sweep, and returns as hw_gather does. */
typedef int hw_piece_gatherer(hw_sweep *sweep, const hw_level *level, const hw_box *box);

/* Add a mover to those of near->area, if it may reach into that. */
HW_ROM void hw_list_mover(hw_near_movers *near, const hw_level *level, const hw_mover *mover);

/* Make sure that the listed movers are those of an area that holds the box. */
void hw_find_movers(hw_near_movers *near, const hw_level *level, const hw_box *box);

/* Collect the lines within sweep->spare of the box. Those with a NOT_SOLID flag in `skip` stop nothing.
 * Returns how many are there, or some number over HW_MAX_NEAR, in which case it collects none. */
HW_IWRAM_SMALL int hw_gather(hw_sweep *sweep, const hw_level *level, unsigned skip);

/* How far the box can go in direction `dir` before it passes the line, which faces that way and is in its lane.
 * Rounded down, so the box stays on the open side. Negative if it is already past. */
HW_IWRAM hw_fixed hw_reach(const hw_sweep *sweep, const hw_edge *edge, int dir);

/* The first line in the way within `limit`, or null. Sets sweep->distance to how far the box is free. */
HW_IWRAM hw_edge *hw_nearest(hw_sweep *sweep, int dir, hw_fixed limit);

/* Whether a slope passes between the two corners of the box that point at it. */
HW_ARM int hw_between_corners(const hw_sweep *sweep, const hw_edge *edge, hw_fixed margin);

#endif
