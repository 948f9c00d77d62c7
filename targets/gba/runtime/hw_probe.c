/* Questions about a level that move nothing: rays, the floor below, and whether a body fits.
 * They run from ROM, and call hw_gather in IWRAM once for every 32 pixels that they look along.
 */
#include "hw_sweep.h"

#define FRACTION_BITS 28
#define WHOLE (1 << FRACTION_BITS) /* a ray's full length, as a fraction */
#define PIECE HW_PIXELS(32)        /* a long probe gathers lines this far at a time */
#define BACKS 0x100                /* with the line flags in `also`: solid lines count from behind too */

#define JOIN HW_PIXELS(2) /* lines this close are joined: classic levels have gaps at their corners */
#define MAX_CHAIN 32      /* a chain of more lines than this is taken to enclose something */

typedef struct {
    hw_fixed x, y;
    hw_fixed dx, dy;
} ray;

/* The side of a line that a ray meets. */
enum { BACK = -1, NOTHING, FRONT };

static void set_hit(hw_hit *hit, const hw_edge *edge, hw_fixed x, hw_fixed y)
{
    hit->x = x;
    hit->y = y;
    hit->line = edge->id;
    hit->flags = edge->flags;
    hit->friction = edge->friction;
}

static void set_spare(hw_sweep *sweep, hw_fixed spare)
{
    for (int dir = 0; dir < DIRECTIONS; dir++)
        sweep->spare[dir] = spare;
}

HW_ARM static hw_fixed part_of(hw_fixed length, int32_t fraction)
{
    return (hw_fixed)(((int64_t)length * fraction + WHOLE / 2) >> FRACTION_BITS);
}

/* How far along the ray it crosses the line, as a fraction, or -1. Says whether that is from behind. */
HW_ARM static int32_t crossing(const ray *path, const hw_edge *edge, int either_side, int *from_behind)
{
    const int dir_x = HAS_DIR(edge->faces, LEFT) ? LEFT : RIGHT;
    const int dir_y = HAS_DIR(edge->faces, UP) ? UP : DOWN;
    const int width = LENGTH(edge, dir_x) >> HW_FRACTION;
    const int height = LENGTH(edge, dir_y) >> HW_FRACTION;

    /* Mirrored so that the line rises to the right, with its open side up and to the left.
     * (x, y) is its lower end, from the ray's start. */
    const hw_fixed dx = dir_x == LEFT ? -path->dx : path->dx;
    const hw_fixed dy = dir_y == UP ? -path->dy : path->dy;
    const hw_fixed x = edge->near[dir_x] - (dir_x == LEFT ? -path->x : path->x);
    const hw_fixed y = edge->near[dir_y] - (dir_y == UP ? -path->y : path->y) + LENGTH(edge, dir_y);

    /* The crossing is distance / speed along the ray, and offset / speed along the line. */
    int64_t speed = (int64_t)dx * height + (int64_t)dy * width;
    int64_t distance = (int64_t)x * height + (int64_t)y * width;
    int64_t offset = (int64_t)y * dx - (int64_t)x * dy;

    *from_behind = speed < 0;
    if (speed < 0 && either_side) {
        speed = -speed;
        distance = -distance;
        offset = -offset;
    }
    if (speed <= 0 || distance < 0 || distance > speed || offset < 0 || offset > speed * PIXEL)
        return -1;

    /* Long division, a bit at a time. */
    int32_t fraction = 0;
    for (int32_t bit = WHOLE; bit && distance; bit >>= 1) {
        if (distance >= speed) {
            distance -= speed;
            fraction |= bit;
        }
        distance += distance;
    }
    return fraction;
}

/* Find the first line along a ray, and return the side that it meets. `sweep` is room to work in. */
static int cast(hw_sweep *sweep, const hw_level *level, const ray *path, unsigned also, hw_hit *hit)
{
    hw_fixed length = HW_MAX(HW_ABS(path->dx), HW_ABS(path->dy)); /* of a piece */
    int32_t piece = WHOLE;                                        /* the same, as a fraction */
    int32_t done = 0;
    int32_t best = WHOLE + 1;
    hw_fixed x = path->x;
    hw_fixed y = path->y;
    int side = NOTHING;

    while (length > PIECE) {
        length /= 2;
        piece /= 2;
    }
    set_spare(sweep, 1);
    while (done < WHOLE && done < best) {
        const hw_fixed to_x = path->x + part_of(path->dx, done + piece);
        const hw_fixed to_y = path->y + part_of(path->dy, done + piece);

        SET_BOX(sweep, HW_MIN(x, to_x), HW_MIN(y, to_y), HW_ABS(to_x - x), HW_ABS(to_y - y));
        if (hw_gather(sweep, level, NOT_SOLID & ~also) > HW_MAX_NEAR && length > PIXEL) {
            length /= 2;
            piece /= 2;
            continue;
        }
        FOR_EACH_EDGE(edge, sweep) {
            const int either_side = edge->flags & HAZARD || also & BACKS;
            int from_behind;
            const int32_t fraction = edge->stops ? crossing(path, edge, either_side, &from_behind) : -1;
            if (fraction < 0 || fraction > best)
                continue;
            /* A wall with no thickness is two lines back to back, and shows its front to both sides. */
            if (fraction < best || (also & BACKS && !from_behind)) {
                best = fraction;
                side = from_behind ? BACK : FRONT;
                set_hit(hit, edge, path->x + part_of(path->dx, best), path->y + part_of(path->dy, best));
            }
        }
        done += piece;
        x = to_x;
        y = to_y;
    }
    return side;
}

int hw_raycast(const hw_level *level, hw_fixed x0, hw_fixed y0, hw_fixed x1, hw_fixed y1, unsigned also,
               hw_hit *hit)
{
    const ray path = {x0, y0, x1 - x0, y1 - y0};
    hw_sweep sweep;

    FORGET_MOVERS(&sweep, level);
    return cast(&sweep, level, &path, also & NOT_SOLID, hit) != NOTHING;
}

int hw_floor_below(const hw_level *level, hw_fixed x, hw_fixed y, hw_fixed depth, hw_hit *hit)
{
    hw_sweep sweep;

    FORGET_MOVERS(&sweep, level);
    sweep.step = 0;
    set_spare(&sweep, 0);
    for (; depth >= 0; depth -= PIECE) {
        /* Just over a pixel wide: a platform ends one pixel short of the floor that it is drawn against. */
        SET_BOX(&sweep, x - PIXEL / 2 - 1, y, PIXEL + 2, 0);
        sweep.spare[DOWN] = HW_MIN(depth, PIECE);
        hw_gather(&sweep, level, HAZARD);

        const hw_edge *floor = hw_nearest(&sweep, DOWN, sweep.spare[DOWN] + 1);
        if (floor) {
            set_hit(hit, floor, x, y + sweep.distance);
            return 1;
        }
        y += PIECE;
    }
    return 0;
}

/* ---- Whether a body fits ----
 *
 * A level has lines, not areas. From inside rock, though, a ray meets the back of a line, and from the open
 * it meets a front. That settles it where lines form closed shapes. Drawn lines need not, so a back counts
 * only if its chain of lines has no loose end to walk round, and rays in four directions vote.
 */

typedef struct {
    hw_fixed x, y;
} point;

/* One end of a line that an hw_hit or an hw_edge names. */
static point line_end(const hw_level *level, int id, int second)
{
    const hw_mover *mover = id < 0 ? &level->movers[HW_MOVER(id)] : 0;
    const hw_line *line = mover ? &mover->line : hw_bank_line(level->bank, id);
    point end;

    end.x = HW_PIXELS(second ? line->x2 : line->x1) + (mover ? mover->x : 0);
    end.y = HW_PIXELS(second ? line->y2 : line->y1) + (mover ? mover->y : 0);
    return end;
}

static hw_fixed distance_between(point a, point b)
{
    return HW_ABS(a.x - b.x) + HW_ABS(a.y - b.y);
}

static int is_at_level_edge(const hw_level *level, point at)
{
    const hw_grid_header *grid = (const hw_grid_header *)level->grid;

    return at.x <= JOIN || at.y <= JOIN || at.x >= HW_PIXELS(grid->last_x) - JOIN ||
           at.y >= HW_PIXELS(grid->last_y) - JOIN;
}

/* Follow the solid lines from one end of line `first`. Returns whether they stop in the open. */
static int leads_to_loose_end(hw_sweep *sweep, const hw_level *level, int first, int second)
{
    int id = first;
    int previous = 0;

    set_spare(sweep, JOIN);
    for (int count = 0; count < MAX_CHAIN; count++) {
        const point at = line_end(level, id, second);
        hw_fixed nearest = 2 * JOIN + 1;
        int next = 0;
        int touches = 0;

        SET_BOX(sweep, at.x, at.y, 0, 0);
        if (is_at_level_edge(level, at) || hw_gather(sweep, level, NOT_SOLID) > HW_MAX_NEAR)
            return 0;
        FOR_EACH_EDGE(edge, sweep) {
            if (edge->id == id || edge->id == previous || !edge->stops || !OVERLAPS(sweep, edge, JOIN + 1))
                continue;
            touches = 1;
            for (int end = 0; end < 2; end++) {
                const hw_fixed distance = distance_between(at, line_end(level, edge->id, end));
                if (distance < nearest) {
                    nearest = distance;
                    next = edge->id;
                    second = !end;
                }
            }
        }
        if (!touches)
            return 1;
        /* It has run into the side of another line, or has come full circle. */
        if (!next || next == first)
            return 0;
        previous = id;
        id = next;
    }
    return 0;
}

/* Just past the last line in direction RIGHT or DOWN. Lines may lie outside the level, but not its grid's cells. */
static hw_fixed beyond_lines(const hw_level *level, int dir)
{
    const hw_grid_header *grid = (const hw_grid_header *)level->grid;
    const int shift_x = HW_GET(HW_GRID_SHIFTS_X, grid->shifts);
    const int units = dir == RIGHT ? grid->columns << shift_x : grid->rows << grid->shift_y;
    const int last = dir == RIGHT ? grid->last_x : grid->last_y;

    return HW_PIXELS(HW_MAX(units << HW_GET(HW_GRID_SHIFTS_UNIT, grid->shifts), last + 1) + 1);
}

/* The side of the first solid line from a point in one direction, however far away. */
static int look(hw_sweep *sweep, const hw_level *level, point from, int dir, hw_hit *hit)
{
    const hw_fixed limit = IS_NEGATED(dir) ? -PIXEL : beyond_lines(level, dir);
    ray path;

    path.x = from.x;
    path.y = from.y;
    path.dx = IS_VERTICAL(dir) ? 0 : limit - from.x;
    path.dy = IS_VERTICAL(dir) ? limit - from.y : 0;
    return cast(sweep, level, &path, BACKS, hit);
}

/* Whether a line is part of something that has an inside. */
static int encloses(hw_sweep *sweep, const hw_level *level, int id)
{
    return !leads_to_loose_end(sweep, level, id, 0) && !leads_to_loose_end(sweep, level, id, 1);
}

/* For a point with no line in its row or column, such as a corner of a terrain's sea. Its whole row is then
 * alike, so go along that to the column of some line, and look from there. */
static int is_row_in_rock(hw_sweep *sweep, const hw_level *level, point from)
{
    unsigned worlds = HW_LINE_ALPHA | HW_LINE_BETA; /* which the grid may be of; it does not say */
    hw_hit hit;

    for (int id = hw_bank_count(level->bank); id > 0; id--) {
        const hw_line *line = hw_bank_line(level->bank, id);
        if (line->flags & NOT_SOLID || !(line->flags & worlds) || line->x1 == line->x2)
            continue;
        from.x = HW_PIXELS(HW_MIN(line->x1, line->x2)) + PIXEL / 2;
        const int side = look(sweep, level, from, HW_PIXELS(line->y1) < from.y ? UP : DOWN, &hit);
        if (side != NOTHING)
            return side == BACK && encloses(sweep, level, hit.line);
        worlds &= ~(unsigned)line->flags;
    }
    return 0;
}

static int is_in_rock(hw_sweep *sweep, const hw_level *level, point from)
{
    int sides[DIRECTIONS];
    int lines[DIRECTIONS];
    int fronts = 0;
    int backs = 0;

    /* Down first, where a floor is seldom far. Two fronts cannot be outvoted. */
    for (int i = 0; i < DIRECTIONS; i++) {
        hw_hit hit;
        hit.line = 0;
        sides[i] = look(sweep, level, from, i ^ DOWN, &hit);
        lines[i] = hit.line;
        fronts += sides[i] == FRONT;
        backs += sides[i] == BACK;
        if (fronts == 2)
            return 0;
    }
    if (backs == DIRECTIONS)
        return 1;
    if (!fronts && !backs)
        return is_row_in_rock(sweep, level, from);
    if (backs <= fronts)
        return 0;

    /* Following chains is slow, so stop as soon as the fronts are outvoted. */
    int enclosing = 0;
    for (int i = 0; i < DIRECTIONS && enclosing <= fronts; i++)
        enclosing += sides[i] == BACK && encloses(sweep, level, lines[i]);
    return enclosing > fronts;
}

/* Where to look from, along one axis. Halfway across a pixel, a ray cannot graze the end of a line. */
static hw_fixed viewpoint(hw_fixed start, hw_fixed size, hw_fixed limit)
{
    const hw_fixed middle = start + size / 2;
    const hw_fixed halfway = size > PIXEL ? (middle & -PIXEL) + PIXEL / 2 : middle;

    return HW_MAX(-PIXEL / 2, HW_MIN(halfway, limit - PIXEL / 2));
}

int hw_fits(const hw_level *level, const hw_body *body)
{
    hw_sweep sweep;
    point centre;

    FORGET_MOVERS(&sweep, level);
    SET_BOX(&sweep, body->x, body->y, body->width, body->height);
    set_spare(&sweep, 0);
    if (hw_gather(&sweep, level, NOT_SOLID) > HW_MAX_NEAR)
        return 0;
    FOR_EACH_EDGE(edge, &sweep)
        if (edge->stops && OVERLAPS(&sweep, edge, 0))
            return 0;

    centre.x = viewpoint(body->x, body->width, beyond_lines(level, RIGHT));
    centre.y = viewpoint(body->y, body->height, beyond_lines(level, DOWN));
    return !is_in_rock(&sweep, level, centre);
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
