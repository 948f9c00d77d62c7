/* The Halfword runtime reads compiled assets where they lie, in ROM.
 *
 * It is freestanding C99: no heap, no libc, no static state. Assets must be aligned to 4 bytes, and the
 * machine little-endian. The origin is top left and y points down. MIT licence.
 */
#ifndef HALFWORD_H
#define HALFWORD_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__ARM_ARCH_4T__) && defined(__GNUC__)
#define HW_GBA 1
#define HW_FAR __attribute__((long_call)) /* IWRAM is out of a branch's reach from ROM */
#else
#define HW_FAR
#endif

/* ---- Lines ---- */

enum {
    HW_LINE_STOPS_UP = 1,   /* clear: stops things moving down. Ignored on upright lines */
    HW_LINE_STOPS_LEFT = 2, /* clear: stops things moving right. Ignored on level lines */
    HW_LINE_ONE_WAY = 4,
    HW_LINE_LADDER = 8,
    HW_LINE_FATAL = 16,
    HW_LINE_PAINFUL = 32, /* `friction` is the damage */
    HW_LINE_ALPHA = 64,
    HW_LINE_BETA = 128
};

typedef struct {
    uint16_t x1, y1, x2, y2;
    uint8_t friction, flags;
    uint16_t zero;
} hw_line;

/* A line of a .lnd bank. Indices start at 1. */
static inline const hw_line *hw_bank_line(const void *bank, int index)
{
    return (const hw_line *)bank + index;
}

static inline int hw_bank_count(const void *bank)
{
    /* The file's length, divided by 12 without a call to libgcc. */
    return (int)(*(const uint16_t *)bank * 43691u >> 19) - 1;
}

/* ---- Finding lines ---- */

/* Pixels, inclusive. It may reach outside the level, and is empty if x1 < x0 or y1 < y0. */
typedef struct {
    int x0, y0, x1, y1;
} hw_box;

/* Bank indices of the lines whose bounding boxes meet the box, each once, in no set order.
 * Writes at most `max`; returns how many there are. */
HW_FAR int hw_tree_query(const void *bank, const void *tree, const hw_box *box, uint16_t *out, int max);
HW_FAR int hw_grid_query(const void *bank, const void *grid, const hw_box *box, uint16_t *out, int max);

/* ---- Moving through a level ---- */

typedef int32_t hw_fixed; /* pixels, with 8 bits of fraction. Keep positions within 2,000,000 pixels */
#define HW_FRACTION 8
#define HW_PIXELS(n) ((hw_fixed)((n) * (1 << HW_FRACTION)))

/* A line that the game moves: a lift, a door, one side of a crate. Update it before moving bodies. */
typedef struct {
    hw_fixed x, y;   /* where the line's own origin is now */
    hw_fixed dx, dy; /* how far it has just come to get there; at most 16 pixels */
    hw_line line;
} hw_mover;

typedef struct {
    const void *bank; /* .lnd */
    const void *grid; /* .grid of the current world */
    const hw_mover *movers;
    int mover_count;
} hw_level;

/* Results name a line by its bank index, by HW_MOVER(i) for level->movers[i], or by 0 for none. */
#define HW_MOVER(i) (-1 - (i))

/* What a body touched. */
enum {
    HW_WALL_RIGHT = 1,
    HW_FLOOR = 2,
    HW_WALL_LEFT = 4,
    HW_CEILING = 8,
    HW_FATAL = HW_LINE_FATAL,
    HW_PAINFUL = HW_LINE_PAINFUL,
    HW_LADDER = 64,
    HW_SLOPE = 128,    /* the floor is not level */
    HW_OUTSIDE = 256,  /* no part of the body is within the level */
    HW_CRUSHED = 512,  /* a solid mover pushed it against something */
    HW_CROWDED = 1024  /* more than HW_MAX_NEAR lines were in reach, so it was not moved */
};

#ifndef HW_MAX_NEAR
#define HW_MAX_NEAR 64 /* each takes 26 bytes of stack */
#endif

/* How a body moves. */
enum {
    HW_DROP = 1,  /* pass down through one-way platforms */
    HW_CLIMB = 2, /* on a ladder: hold on to it where it leans, and pass through one-way platforms */
    HW_FLY = 4    /* do not follow the ground or climb steps: for flying, and views from above */
};

/* Start with every field zero, then set the first seven. */
typedef struct {
    hw_fixed x, y; /* the top left corner */
    hw_fixed width, height;
    hw_fixed vx, vy; /* per call of hw_move, which zeroes one that is stopped; at most 1,024 pixels */
    hw_fixed step;   /* the highest ledge that it walks onto; 2 pixels suits traced levels; at most 32 */

    unsigned touched;        /* what the last hw_move returned */
    int floor, wall, ladder; /* the lines behind HW_FLOOR, HW_WALL_* and HW_LADDER */
    int friction;            /* of the floor: 64 is ordinary ground, 3 ice */
    int damage;              /* of the most painful line touched */
} hw_body;

/* Move the body by its velocity, sliding along what it meets. Returns what it touched. */
HW_FAR unsigned hw_move(const hw_level *level, hw_body *body, unsigned how);

/* Bring vx towards `speed` as fast as the floor's friction allows, or `air_friction` when off the floor. */
void hw_steer(hw_body *body, hw_fixed speed, int air_friction);

/* Whether the body overlaps no solid line, and is not walled in by the backs of solid lines. */
int hw_fits(const hw_level *level, const hw_body *body);

/* Make `grid` the level's current world, unless the body would not fit there. Returns whether it did. */
int hw_switch_world(hw_level *level, const void *grid, const hw_body *body);

/* ---- Looking ahead ---- */

typedef struct {
    hw_fixed x, y;
    int line;
    uint8_t flags, friction;
} hw_hit;

/* The first line that the ray from (x0, y0) to (x1, y1) meets. Solid lines count, from their open side.
 * `also` may add HW_LINE_ONE_WAY (from above), HW_LINE_FATAL and HW_LINE_PAINFUL (from either side).
 * Returns whether it met one, and if so fills `hit`. */
int hw_raycast(const hw_level *level, hw_fixed x0, hw_fixed y0, hw_fixed x1, hw_fixed y1, unsigned also,
               hw_hit *hit);

/* The first floor or one-way platform within `depth` below (x, y). Returns whether there is one. */
int hw_floor_below(const hw_level *level, hw_fixed x, hw_fixed y, hw_fixed depth, hw_hit *hit);

#ifdef __cplusplus
}
#endif

#endif
