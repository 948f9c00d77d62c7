/* Movement. Every change of position is a sweep along one axis that stops at the first line in the way,
 * so no combination of them can cross a line. Slopes and steps are passed by sweeping aside first.
 */
#include "hw_sweep.h"

#define MAX_DEFLECTIONS 12

/* Note the hazards, and the ladders if asked, among these lines that the box touches. */
HW_IWRAM_SMALL static void feel(hw_sweep *s, const hw_edge *e, const hw_edge *end, unsigned kinds)
{
    for (; e != end; e++) {
        if (!(e->flags & kinds) || !OVERLAPS(s, e, 1))
            continue;
        s->touched |= e->flags & HAZARD;
        if (e->flags & HW_LINE_PAINFUL)
            s->damage = HW_MAX(s->damage, e->friction);
        if (e->flags & kinds & HW_LINE_LADDER)
            s->touched |= HW_LADDER, s->ladder = e->id;
    }
}

/* Go as far as hw_nearest found free. The box is stretched over the path, so no hazard is skipped. */
HW_INLINE void advance(hw_sweep *s, int k)
{
    s->front[k] += s->distance;
    if (s->kinds & HAZARD)
        feel(s, s->edges, s->end, HAZARD);
    s->front[k ^ 2] -= s->distance;
}

/* Move aside so as to get `rest` further in direction k past the line just met. Returns whether it moved. */
HW_IWRAM_SMALL static int deflect(hw_sweep *s, const hw_edge *e, int k, hw_fixed rest)
{
    const int j = ACROSS(e, k), on_slope = e->faces >> k & 1 && IS_SLOPE(e);
    const hw_fixed overhang = GAP(s, e, j) + LENGTH(e, j);
    hw_fixed needed;
    int away = UP;

    /* Slopes of up to 45 degrees are floors and ceilings; steeper ones are walls, unless one-way. */
    if (on_slope && overhang >= 0 && LENGTH(e, k) >= LENGTH(e, j) + (k & 1) &&
        !(k & 1 && e->flags & HW_LINE_ONE_WAY)) {
        away = j ^ 2;
        s->front[k] += rest;
        needed = -hw_reach(s, e, j);
        s->front[k] -= rest;
        needed = HW_MIN(needed, s->spare[away]);
        if (k & 1)
            s->touched |= 1u << j;
    } else {
        needed = on_slope && j == DOWN && overhang < 0 ? -overhang : -GAP(s, e, DOWN);
        if (k & 1 || needed > s->step || needed > s->spare[UP])
            return 0;
    }
    hw_nearest(s, away, needed);
    advance(s, away);
    s->spare[away] -= s->distance;
    return s->distance > 0;
}

/* Go `rest` in direction k, around what can be passed. Returns the line that stopped the box, or null. */
HW_IWRAM static const hw_edge *slide(hw_sweep *s, int k, hw_fixed rest)
{
    int tries = MAX_DEFLECTIONS;
    for (;;) {
        hw_edge *e = hw_nearest(s, k, rest);
        advance(s, k);
        if (!e || !tries--)
            return e;
        rest -= s->distance;
        if (deflect(s, e, k, rest))
            continue;
        /* A ledge or a one-way ramp that could not be mounted is no obstacle. */
        if (!(e->stops >> k & 1))
            s->step = 0;
        else if (k != DOWN && e->flags & HW_LINE_ONE_WAY)
            e->stops = 1 << DOWN;
        else
            return e;
    }
}

/* Go down to a floor that has fallen away, if it is no further than walking accounts for. */
HW_INLINE const hw_edge *follow_ground(hw_sweep *s, hw_fixed run, hw_fixed lifted, int from_slope)
{
    const hw_fixed level = s->step + lifted + 1;
    const hw_edge *e = hw_nearest(s, DOWN, level + run);
    if (!e)
        return 0;
    if (!IS_SLOPE(e) ? s->distance >= level && !from_slope
                     : LENGTH(e, DOWN) > LENGTH(e, RIGHT) && !(e->flags & HW_LINE_ONE_WAY))
        return 0;
    advance(s, DOWN);
    return e;
}

/* Close the gap that climbing opens to a leaning ladder. */
HW_ROM static void hold_ladder(hw_sweep *s, hw_fixed climbed)
{
    int k;
    for (k = RIGHT; k <= LEFT; k += 2) {
        const hw_edge *e = hw_nearest(s, k, HW_MIN(climbed + 1, s->spare[k]));
        if (e && e->flags & HW_LINE_LADDER && IS_SLOPE(e))
            s->front[k] += s->distance, s->front[k ^ 2] -= s->distance;
    }
}

/* One move of at most MAX_STRIDE along each axis. */
HW_INLINE void stride(hw_sweep *s, const hw_level *level, hw_body *body, hw_fixed dx, hw_fixed dy, unsigned how)
{
    const unsigned before = s->touched;
    const int grounded = before & HW_FLOOR && dy >= 0 && !(how & (HW_CLIMB | HW_FLY));
    const int heading = dx < 0 ? LEFT : RIGHT;
    const hw_fixed run = HW_ABS(dx), rise = HW_ABS(dy), start = s->front[DOWN];
    const hw_edge *floor = 0, *wall;
    hw_fixed sideways, upright;

    s->step = grounded ? body->step : 0;
    sideways = rise + 1, upright = run + s->step;
    s->spare[heading] = sideways + run;
    s->spare[heading ^ 2] = sideways;
    s->spare[UP] = upright + (dy < 0 ? rise : 0);
    s->spare[DOWN] = grounded ? HW_MAX(upright + 1, rise) : run + HW_MAX(dy, 0);
    if (hw_gather(s, level, how & (HW_DROP | HW_CLIMB) ? NOT_SOLID : HAZARD) > HW_MAX_NEAR) {
        s->touched |= HW_CROWDED;
        return;
    }
    s->spare[RIGHT] = s->spare[LEFT] = sideways;
    s->spare[UP] = upright;
    s->spare[DOWN] = grounded ? 0 : run;
    s->touched &= ~(unsigned)(HW_FLOOR | HW_SLOPE | HW_LADDER);

    /* Up before across before down, so that a jump clears what it can and a fall catches what it can. */
    if (dy < 0 && slide(s, UP, rise))
        s->touched |= HW_CEILING, body->vy = 0;
    if (run && (wall = slide(s, heading, run)) != 0)
        s->touched |= 1u << heading, body->wall = wall->id, body->vx = 0;
    if (grounded)
        floor = follow_ground(s, run, start - s->front[DOWN], before & HW_SLOPE);
    if (!floor && dy > 0)
        floor = slide(s, DOWN, rise);
    if (floor) {
        s->touched |= IS_SLOPE(floor) ? HW_FLOOR | HW_SLOPE : HW_FLOOR;
        body->floor = floor->id, body->friction = floor->friction, body->vy = 0;
    }
    if (how & HW_CLIMB && s->kinds & HW_LINE_LADDER)
        hold_ladder(s, rise);
    if (s->kinds & (HAZARD | HW_LINE_LADDER))
        feel(s, s->edges, s->end, HAZARD | HW_LINE_LADDER);
}

static hw_fixed mover_speed(const hw_level *level, const hw_edge *e, int k)
{
    const hw_mover *mover = &level->movers[HW_MOVER(e->id)];
    const hw_fixed speed = k & 1 ? mover->dy : mover->dx;
    return k & 2 ? -speed : speed;
}

/* Replay the movers' last move, one direction at a time, carrying and pushing the box. */
HW_ROM static void ride_movers(hw_sweep *s, const hw_level *level, const hw_body *body, unsigned how)
{
    hw_fixed most = 0;
    hw_edge *e;
    int i, k;

    for (i = 0; i < level->mover_count; i++) {
        const hw_mover *mover = &level->movers[i];
        const hw_line *line = &mover->line;
        const hw_fixed speed = HW_ABS(mover->dx) + HW_ABS(mover->dy), margin = 2 * speed + PIXEL;
        if (mover->x + HW_MIN(line->x1, line->x2) * PIXEL - margin <= s->front[RIGHT] &&
            mover->y + HW_MIN(line->y1, line->y2) * PIXEL - margin <= s->front[DOWN] &&
            mover->x + HW_MAX(line->x1, line->x2) * PIXEL + margin >= -s->front[LEFT] &&
            mover->y + HW_MAX(line->y1, line->y2) * PIXEL + margin >= -s->front[UP])
            most = HW_MAX(most, speed);
    }
    if (!most)
        return;
    for (k = 0; k < 4; k++)
        s->spare[k] = 3 * most;
    if (hw_gather(s, level, how & (HW_DROP | HW_CLIMB) ? NOT_SOLID : HAZARD) > HW_MAX_NEAR) {
        s->touched |= HW_CROWDED;
        return;
    }
    s->step = 0;
    for (k = 0; k < 4; k++) {
        s->spare[k] = most;
        EACH_EDGE(e, s)
            if (e->id < 0)
                e->near[k] -= mover_speed(level, e, k);
    }
    for (k = 0; k < 4; k++) {
        const hw_fixed start = s->front[k];
        hw_fixed moved = 0, forced = 0;
        EACH_EDGE(e, s) {
            const hw_fixed speed = e->id < 0 ? mover_speed(level, e, k) : 0;
            const int solid = !(e->flags & NOT_SOLID);
            hw_fixed gap;
            if (speed <= 0)
                continue;
            if (e->stops >> (k ^ 2) & 1 && (solid || k == UP) && IN_LANE(s, e, k) &&
                (gap = hw_reach(s, e, k ^ 2)) >= 0) {
                moved = HW_MAX(moved, speed - gap);
                forced = solid ? HW_MAX(forced, speed - gap) : forced;
            }
            if ((e->id == body->floor && e->stops) || (e->id == body->ladder && how & HW_CLIMB))
                moved = HW_MAX(moved, speed);
            if (e->flags & HAZARD) {
                /* It passes through the box if the box, stretched back towards it, touches it now. */
                s->front[k ^ 2] += speed;
                feel(s, e, e + 1, HAZARD);
                s->front[k ^ 2] -= speed;
            }
            e->near[k] += speed, e->near[k ^ 2] -= speed;
        }
        if (moved)
            slide(s, k, moved);
        if (s->front[k] - start < forced)
            s->touched |= HW_CRUSHED;
    }
}

HW_IWRAM_SMALL unsigned hw_move(const hw_level *level, hw_body *body, unsigned how)
{
    const hw_grid_header *header = (const hw_grid_header *)level->grid;
    hw_fixed rest_x = body->vx, rest_y = body->vy, dx = rest_x, dy = rest_y;
    int strides = 1;
    hw_sweep s;

    PLACE(&s, body->x, body->y, body->width, body->height);
    s.touched = body->touched & (HW_FLOOR | HW_SLOPE);
    s.damage = s.ladder = 0;
    if (level->mover_count)
        ride_movers(&s, level, body, how);

    body->wall = 0;
    /* Halving drops fractions, and the last stride makes them up. */
    while (HW_MAX(HW_ABS(dx), HW_ABS(dy)) > MAX_STRIDE)
        dx /= 2, dy /= 2, strides *= 2;
    while (strides--) {
        stride(&s, level, body, strides ? dx : rest_x, strides ? dy : rest_y, how);
        rest_x -= dx, rest_y -= dy;
    }

    if (s.front[RIGHT] < 0 || s.front[DOWN] < 0 || -s.front[LEFT] > header->last_x * PIXEL ||
        -s.front[UP] > header->last_y * PIXEL)
        s.touched |= HW_OUTSIDE;
    if (!(s.touched & HW_FLOOR))
        body->floor = 0;
    body->x = -s.front[LEFT], body->y = -s.front[UP];
    body->damage = s.damage, body->ladder = s.touched & HW_LADDER ? s.ladder : 0;
    return body->touched = s.touched;
}

void hw_steer(hw_body *body, hw_fixed speed, int air_friction)
{
    const int friction = body->touched & HW_FLOOR ? body->friction : air_friction;
    const hw_fixed change = speed - body->vx;
    /* Rounded away from zero, so that any friction at all reaches the speed in the end. */
    const hw_fixed gain = (HW_ABS(change) * friction + 255) >> 8;
    body->vx += change < 0 ? -gain : gain;
}
