/* Questions about a level that move nothing: rays, the floor below, and whether a body fits. */
#include "hw_sweep.h"

#define WHOLE (1 << 28)       /* a ray's full length, as a fraction */
#define PIECE HW_PIXELS(32)   /* a long probe gathers lines this far at a time */
#define BACKS 0x100           /* with the line flags in `also`: solid lines count from behind too */

typedef struct {
    hw_fixed x, y, dx, dy;
} ray;

static void set_hit(hw_hit *hit, const hw_edge *e, hw_fixed x, hw_fixed y)
{
    hit->x = x, hit->y = y;
    hit->line = e->id, hit->flags = e->flags, hit->friction = e->friction;
}

HW_ARM static hw_fixed part_of(hw_fixed length, int32_t fraction)
{
    return (hw_fixed)(((int64_t)length * fraction + WHOLE / 2) >> 28);
}

/* How far along the ray it crosses the line, as a fraction, or -1. Says whether that is from behind. */
HW_ARM static int32_t crossing(const ray *r, const hw_edge *e, int either_side, int *behind)
{
    const int k = e->faces >> LEFT & 1 ? LEFT : RIGHT, j = e->faces >> UP & 1 ? UP : DOWN;
    const int width = LENGTH(e, k) >> HW_FRACTION, height = LENGTH(e, j) >> HW_FRACTION;
    /* Mirrored so that the line rises to the right, with its open side up and to the left. */
    const hw_fixed dx = k == LEFT ? -r->dx : r->dx, dy = j == UP ? -r->dy : r->dy;
    const hw_fixed x = e->near[k] - (k == LEFT ? -r->x : r->x), y = e->near[j] - (j == UP ? -r->y : r->y);
    int64_t speed = (int64_t)dx * height + (int64_t)dy * width;
    int64_t distance = (int64_t)x * height + (int64_t)(y + LENGTH(e, j)) * width;
    int64_t side = (int64_t)(y + LENGTH(e, j)) * dx - (int64_t)x * dy; /* of the line's lower end */
    int32_t bit, fraction = 0;

    *behind = speed < 0;
    if (speed < 0 && either_side)
        speed = -speed, distance = -distance, side = -side;
    if (speed <= 0 || distance < 0 || distance > speed || side < 0 || side > speed * PIXEL)
        return -1;
    for (bit = WHOLE; bit && distance; bit >>= 1, distance += distance)
        if (distance >= speed)
            distance -= speed, fraction |= bit;
    return fraction;
}

/* Returns 0 for no hit, 1 for a line's open side, and -1 for its back. */
static int cast(const hw_level *level, const ray *r, unsigned also, hw_hit *hit)
{
    int32_t from = 0, piece = WHOLE, best = WHOLE + 1;
    hw_fixed length = HW_MAX(HW_ABS(r->dx), HW_ABS(r->dy)), x = r->x, y = r->y;
    int result = 0, k;
    hw_sweep s;

    for (; length > PIECE; length /= 2)
        piece /= 2;
    for (k = 0; k < 4; k++)
        s.spare[k] = 1;
    while (from < WHOLE && from < best) {
        const hw_fixed to_x = r->x + part_of(r->dx, from + piece), to_y = r->y + part_of(r->dy, from + piece);
        const hw_edge *e;
        PLACE(&s, HW_MIN(x, to_x), HW_MIN(y, to_y), HW_ABS(to_x - x), HW_ABS(to_y - y));
        if (hw_gather(&s, level, NOT_SOLID & ~also) > HW_MAX_NEAR && length > PIXEL) {
            length /= 2, piece /= 2;
            continue;
        }
        EACH_EDGE(e, &s) {
            const int either_side = e->flags & HAZARD || also & BACKS;
            int behind;
            const int32_t fraction = e->stops ? crossing(r, e, either_side, &behind) : -1;
            if (fraction >= 0 && fraction < best) {
                best = fraction, result = behind ? -1 : 1;
                set_hit(hit, e, r->x + part_of(r->dx, best), r->y + part_of(r->dy, best));
            }
        }
        from += piece, x = to_x, y = to_y;
    }
    return result;
}

int hw_raycast(const hw_level *level, hw_fixed x0, hw_fixed y0, hw_fixed x1, hw_fixed y1, unsigned also,
               hw_hit *hit)
{
    ray r;
    r.x = x0, r.y = y0, r.dx = x1 - x0, r.dy = y1 - y0;
    return cast(level, &r, also & NOT_SOLID, hit) != 0;
}

int hw_floor_below(const hw_level *level, hw_fixed x, hw_fixed y, hw_fixed depth, hw_hit *hit)
{
    hw_sweep s;
    s.step = s.spare[RIGHT] = s.spare[LEFT] = s.spare[UP] = 0;
    for (; depth >= 0; y += PIECE, depth -= PIECE) {
        const hw_edge *e;
        /* Just over a pixel wide: a platform ends one pixel short of the floor that it is drawn against. */
        PLACE(&s, x - PIXEL / 2 - 1, y, PIXEL + 2, 0);
        s.spare[DOWN] = HW_MIN(depth, PIECE);
        hw_gather(&s, level, HAZARD);
        if ((e = hw_nearest(&s, DOWN, s.spare[DOWN] + 1)) != 0) {
            set_hit(hit, e, x, y + s.distance);
            return 1;
        }
    }
    return 0;
}

static int overlaps_solid(const hw_level *level, const hw_body *body)
{
    const hw_edge *e;
    hw_sweep s;
    PLACE(&s, body->x, body->y, body->width, body->height);
    s.spare[RIGHT] = s.spare[DOWN] = s.spare[LEFT] = s.spare[UP] = 0;
    if (hw_gather(&s, level, NOT_SOLID) > HW_MAX_NEAR)
        return 1;
    EACH_EDGE(e, &s)
        if (e->stops && OVERLAPS(&s, e, 0))
            return 1;
    return 0;
}

int hw_fits(const hw_level *level, const hw_body *body)
{
    const hw_grid_header *header = (const hw_grid_header *)level->grid;
    hw_hit hit;
    ray r;
    int i;

    if (overlaps_solid(level, body))
        return 0;
    /* Inside solid ground, every direction shows the back of a line. Down is the quickest to say no. */
    r.x = body->x + body->width / 2, r.y = body->y + body->height / 2;
    for (i = 0; i < 4; i++) {
        const int k = i ^ DOWN;
        r.dx = k == RIGHT ? header->last_x * PIXEL - r.x : k == LEFT ? -r.x : 0;
        r.dy = k == DOWN ? header->last_y * PIXEL - r.y : k == UP ? -r.y : 0;
        if (cast(level, &r, BACKS, &hit) >= 0)
            return 1;
    }
    return 0;
}

int hw_switch_world(hw_level *level, const void *grid, const hw_body *body)
{
    const void *current = level->grid;
    level->grid = grid;
    if (hw_fits(level, body))
        return 1;
    level->grid = current;
    return 0;
}
