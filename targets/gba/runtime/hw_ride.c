/* Movers carry, push and crush a body before it makes its own move. This runs from ROM, and only if one is near. */
#include "hw_move.h"

/* One of the 1 << shift equal parts of the movers' last step. */
typedef struct {
    int index;
    int shift;
} step_part;

/* How much of a step along one axis is made in the parts from `part` up to, and without, the one at `end`. */
static hw_fixed travel_until(hw_fixed step, const step_part *part, int end)
{
    return (step * end >> part->shift) - (step * part->index >> part->shift);
}

/* How far a mover goes in direction `dir` during a part. */
static hw_fixed mover_travel(const hw_level *level, const hw_edge *edge, int dir, const step_part *part)
{
    const hw_mover *mover = &level->movers[HW_MOVER(edge->id)];
    const hw_fixed travel = travel_until(IS_VERTICAL(dir) ? mover->dy : mover->dx, part, part->index + 1);

    return IS_NEGATED(dir) ? -travel : travel;
}

/* Put a mover back where it was before a part. Returns the directions of its step. */
static unsigned rewind_mover(const hw_level *level, hw_edge *edge, const step_part *part)
{
    const hw_mover *mover = &level->movers[HW_MOVER(edge->id)];
    unsigned headings = 0;

    if (mover->dx) {
        SHIFT_EDGE(edge, RIGHT, -travel_until(mover->dx, part, 1 << part->shift));
        headings |= mover->dx < 0 ? DIR_BIT(LEFT) : DIR_BIT(RIGHT);
    }
    if (mover->dy) {
        SHIFT_EDGE(edge, DOWN, -travel_until(mover->dy, part, 1 << part->shift));
        headings |= mover->dy < 0 ? DIR_BIT(UP) : DIR_BIT(DOWN);
    }
    return headings;
}

/* Move the movers through one part of their step in one direction, carrying and pushing the box. */
static void replay_movers(hw_sweep *sweep, const hw_level *level, const hw_body *body, unsigned how, int dir,
                          const step_part *part, hw_edge *first_mover)
{
    const int back = OPPOSITE(dir);
    const hw_fixed start = sweep->front[dir];
    hw_fixed moved = 0;
    hw_fixed forced = 0; /* by solid movers, which crush a box that cannot go so far */

    for (hw_edge *edge = first_mover; edge != sweep->end; edge++) {
        const hw_fixed travel = mover_travel(level, edge, dir, part);
        const int is_solid = !(edge->flags & NOT_SOLID);
        if (travel <= 0)
            continue;
        if (HAS_DIR(edge->stops, back) && (is_solid || dir == UP) && IN_LANE(sweep, edge, dir)) {
            const hw_fixed gap = hw_reach(sweep, edge, back);
            const hw_fixed push = gap >= 0 ? travel - gap : 0;
            moved = HW_MAX(moved, push);
            if (is_solid)
                forced = HW_MAX(forced, push);
        }
        if ((edge->id == body->floor && edge->stops) || (edge->id == body->ladder && how & HW_CLIMB))
            moved = HW_MAX(moved, travel);
        if (edge->flags & HAZARD) {
            /* It passes through the box if the box, stretched back towards it, touches it now. */
            sweep->front[back] += travel;
            hw_note_contacts(sweep, edge, edge + 1, HAZARD);
            sweep->front[back] -= travel;
        }
        SHIFT_EDGE(edge, dir, travel);
    }
    if (moved)
        hw_slide(sweep, dir, moved);
    if (sweep->front[dir] - start < forced)
        sweep->touched |= HW_CRUSHED;
}

/* The longest last step of the movers that are near the box; 0 if none of them moved. */
static hw_fixed max_mover_speed(const hw_sweep *sweep, const hw_level *level)
{
    hw_fixed max_speed = 0;

    for (int n = 0; n < sweep->movers.count; n++) {
        const hw_mover *mover = &level->movers[NEAR_MOVER(&sweep->movers, n)];
        const hw_line *line = &mover->line;
        const hw_fixed speed = HW_ABS(mover->dx) + HW_ABS(mover->dy);
        const hw_fixed margin = 2 * speed + PIXEL;
        if (mover->x + HW_MIN(line->x1, line->x2) * PIXEL - margin <= sweep->front[RIGHT] &&
            mover->y + HW_MIN(line->y1, line->y2) * PIXEL - margin <= sweep->front[DOWN] &&
            mover->x + HW_MAX(line->x1, line->x2) * PIXEL + margin >= -sweep->front[LEFT] &&
            mover->y + HW_MAX(line->y1, line->y2) * PIXEL + margin >= -sweep->front[UP])
            max_speed = HW_MAX(max_speed, speed);
    }
    return max_speed;
}

HW_ROM HW_USED void hw_ride_movers(hw_sweep *sweep, const hw_level *level, const hw_body *body, unsigned how)
{
    hw_fixed max_travel = max_mover_speed(sweep, level);
    step_part part = {0, 0};

    while (max_travel && part.index < 1 << part.shift) {
        SET_SPARE(sweep, 3 * max_travel);
        if (hw_gather(sweep, level, PASSABLE(how)) > HW_MAX_NEAR) {
            if (max_travel <= MIN_STRIDE) {
                sweep->touched |= HW_CROWDED;
                return;
            }
            max_travel = max_travel / 2 + 2; /* each axis may round up */
            part.index *= 2;
            part.shift++;
            continue;
        }
        sweep->step = 0;
        SET_SPARE(sweep, max_travel);

        /* The movers are the last edges. */
        hw_edge *edge = sweep->end;
        unsigned headings = 0;
        while (edge != sweep->edges && IS_MOVER(edge - 1))
            headings |= rewind_mover(level, --edge, &part);
        for (int dir = 0; headings >> dir; dir++)
            if (HAS_DIR(headings, dir))
                replay_movers(sweep, level, body, how, dir, &part, edge);
        part.index++;
    }
}
