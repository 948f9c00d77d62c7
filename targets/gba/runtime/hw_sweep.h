/* A box among the lines near it, moved along one axis at a time with exact arithmetic.
 *
 * Everything is indexed by direction, with coordinates negated for left and up. One piece of code then
 * serves all four: the gap between the box and a line in direction k is near[k] - front[k].
 */
#ifndef HW_SWEEP_H
#define HW_SWEEP_H

#include "hw_private.h"

/* k ^ 2 is the opposite of k, and k ^ 1 and k ^ 3 are across it. 1 << k is its bit in `touched`. */
enum { RIGHT, DOWN, LEFT, UP };

#define PIXEL HW_PIXELS(1)
#define MAX_STRIDE HW_PIXELS(16) /* longer moves are split */
#define FAR_AWAY HW_PIXELS(127)  /* distances to slopes are clamped to this */
#define HAZARD (HW_LINE_FATAL | HW_LINE_PAINFUL)
#define NOT_SOLID (HW_LINE_ONE_WAY | HAZARD)

typedef struct {
    hw_fixed near[4]; /* the side of its bounding box that is met first when moving in each direction */
    uint8_t faces;    /* 1 << k if moving in direction k meets its open side. Hazards have one too */
    uint8_t stops;    /* the same, for the directions in which it is in the way now */
    uint8_t flags, friction;
    int id;
} hw_edge;

typedef struct {
    hw_fixed front[4];  /* the box's leading side in each direction */
    hw_fixed spare[4];  /* how much further it may be deflected and stay among the gathered lines */
    hw_fixed step;      /* the ledge that it may walk onto now */
    hw_fixed distance;  /* to the line that hw_nearest found */
    unsigned kinds;     /* the flags of all the lines together */
    unsigned touched;
    int damage, ladder;
    hw_edge *end;
    hw_edge edges[HW_MAX_NEAR];
} hw_sweep;

#define EACH_EDGE(e, s) for ((e) = (s)->edges; (e) != (s)->end; (e)++)
#define GAP(s, e, k) ((e)->near[k] - (s)->front[k])
#define LENGTH(e, k) (-((e)->near[k] + (e)->near[(k) ^ 2]))
#define IS_SLOPE(e) (LENGTH(e, RIGHT) && LENGTH(e, DOWN))
/* The other direction that meets a slope's open side, when k is one. */
#define ACROSS(e, k) ((e)->faces >> ((k) ^ 1) & 1 ? (k) ^ 1 : (k) ^ 3)
/* Whether the line lies in the lane that the box sweeps in direction k. Grazing does not count. */
#define IN_LANE(s, e, k) (GAP(s, e, (k) ^ 1) < 0 && GAP(s, e, (k) ^ 3) < 0)

#define PLACE(s, x, y, width, height)                                                                  \
    ((s)->front[RIGHT] = (x) + (width), (s)->front[DOWN] = (y) + (height), (s)->front[LEFT] = -(x),    \
     (s)->front[UP] = -(y))

/* Collect the lines within s->spare of the box. Those with a NOT_SOLID flag in `skip` stop nothing.
 * Returns how many are there; if that is more than HW_MAX_NEAR, it collects none. */
HW_IWRAM int hw_gather(hw_sweep *s, const hw_level *level, unsigned skip);

/* How far the box can go in direction k before it passes the line, which faces k and is in its lane.
 * Rounded down, so the box stays on the open side. Negative if it is already past. */
HW_IWRAM hw_fixed hw_reach(const hw_sweep *s, const hw_edge *e, int k);

/* The first line in the way within `limit`, or null. Sets s->distance to how far the box is free. */
HW_IWRAM hw_edge *hw_nearest(hw_sweep *s, int k, hw_fixed limit);

/* Whether a slope passes between the two corners of the box that point at it. */
HW_ARM int hw_between_corners(const hw_sweep *s, const hw_edge *e, hw_fixed margin);

/* Whether the line meets the box grown by `margin`, which must be small. With 0, grazing does not count. */
#define OVERLAPS(s, e, margin)                                                                           \
    (GAP(s, e, RIGHT) < (margin) && GAP(s, e, DOWN) < (margin) && GAP(s, e, LEFT) < (margin) &&          \
     GAP(s, e, UP) < (margin) && (!IS_SLOPE(e) || hw_between_corners(s, e, margin)))

#endif
