/* Movement. Every change of position is a sweep along one axis that stops at the first line in the way,
 * so no combination of them can cross a line. Slopes and steps are passed by sweeping aside first.
 *
 * What runs for every body is in IWRAM. Movers that are near, ladders being climbed and the splitting of long moves
 * are handled from ROM.
 */
#include "hw_sweep.h"

#define MAX_STRIDE HW_PIXELS(16) /* a longer move is split into strides */
#define MIN_STRIDE HW_PIXELS(1)  /* among too many lines, strides are halved until they are no longer than this */
#define MAX_DEFLECTIONS 12

#define IS_WITHIN(value, limit) ((uint32_t)(value) + (limit) <= 2u * (limit)) /* from -limit to limit */
#define IS_ONE_STRIDE(dx, dy) (IS_WITHIN(dx, MAX_STRIDE) && IS_WITHIN(dy, MAX_STRIDE))

/* The flags of the lines that stop nothing, for hw_gather. */
#define PASSABLE(how) ((how) & (HW_DROP | HW_CLIMB) ? NOT_SOLID : HAZARD)

/* Note the lines from `edge` to `end` that the box touches, if they have one of `flags`: hazards or ladders. */
HW_IWRAM_THUMB HW_USED static void note_contacts(hw_sweep *sweep, const hw_edge *edge, const hw_edge *end,
                                                 unsigned flags)
{
    for (; edge != end; edge++) {
        if (!(edge->flags & flags) || !OVERLAPS(sweep, edge, 1))
            continue;
        sweep->touched |= edge->flags & HAZARD;
        if (edge->flags & HW_LINE_PAINFUL)
            sweep->damage = HW_MAX(sweep->damage, edge->friction);
        if (edge->flags & flags & HW_LINE_LADDER) {
            sweep->touched |= HW_LADDER;
            sweep->ladder = edge->id;
        }
    }
}

/* Go as far as hw_nearest found free. The box is stretched over the path, so no hazard is skipped. */
HW_INLINE void advance(hw_sweep *sweep, int dir)
{
    const hw_fixed distance = sweep->distance;

    sweep->front[dir] += distance;
    if (sweep->all_flags & HAZARD)
        note_contacts(sweep, sweep->edges, sweep->end, HAZARD);
    sweep->front[OPPOSITE(dir)] -= distance;
}

/* Move aside so as to get `rest` further in direction `dir` past the line just met. Returns whether it moved. */
HW_IWRAM_SMALL static int deflect(hw_sweep *sweep, const hw_edge *edge, int dir, hw_fixed rest)
{
    const int side = OTHER_FACE(edge, dir);
    const int on_slope = HAS_DIR(edge->faces, dir) && IS_SLOPE(edge);
    const hw_fixed overhang = GAP(sweep, edge, side) + LENGTH(edge, side);
    hw_fixed needed;
    int away = UP;

    /* Slopes of up to 45 degrees are floors and ceilings; steeper ones are walls, unless one-way. */
    if (on_slope && overhang >= 0 && LENGTH(edge, dir) >= LENGTH(edge, side) + IS_VERTICAL(dir) &&
        !(IS_VERTICAL(dir) && edge->flags & HW_LINE_ONE_WAY)) {
        away = OPPOSITE(side);
        sweep->front[dir] += rest;
        needed = -hw_reach(sweep, edge, side);
        sweep->front[dir] -= rest;
        needed = HW_MIN(needed, sweep->spare[away]);
        if (IS_VERTICAL(dir))
            sweep->touched |= DIR_BIT(side);
    } else {
        /* Anything else can only be stepped onto. */
        needed = on_slope && side == DOWN && overhang < 0 ? -overhang : -GAP(sweep, edge, DOWN);
        if (IS_VERTICAL(dir) || needed > sweep->step || needed > sweep->spare[UP])
            return 0;
    }
    hw_nearest(sweep, away, needed);
    advance(sweep, away);
    sweep->spare[away] -= sweep->distance;
    return sweep->distance > 0;
}

/* Go `rest` in direction `dir`, around what can be passed. Returns the line that stopped the box, or null. */
HW_IWRAM_SMALL HW_USED static const hw_edge *slide(hw_sweep *sweep, int dir, hw_fixed rest)
{
    for (int tries = MAX_DEFLECTIONS;; tries--) {
        hw_edge *edge = hw_nearest(sweep, dir, rest);

        advance(sweep, dir);
        if (!edge || !tries)
            return edge;
        rest -= sweep->distance;
        if (deflect(sweep, edge, dir, rest))
            continue;
        /* A ledge or a one-way ramp that could not be mounted is no obstacle. */
        if (!HAS_DIR(edge->stops, dir))
            sweep->step = 0;
        else if (dir != DOWN && edge->flags & HW_LINE_ONE_WAY)
            edge->stops = DIR_BIT(DOWN);
        else
            return edge;
    }
}

/* Close the gap that climbing opens to a leaning ladder. */
HW_ROM HW_USED static void hold_ladder(hw_sweep *sweep, hw_fixed climbed)
{
    if (!(sweep->all_flags & HW_LINE_LADDER))
        return;
    for (int dir = RIGHT; dir <= LEFT; dir += LEFT - RIGHT) {
        const hw_edge *edge = hw_nearest(sweep, dir, HW_MIN(climbed + 1, sweep->spare[dir]));
        if (edge && edge->flags & HW_LINE_LADDER && IS_SLOPE(edge)) {
            sweep->front[dir] += sweep->distance;
            sweep->front[OPPOSITE(dir)] -= sweep->distance;
        }
    }
}

#ifndef HW_ASSEMBLY

/* Go down to a floor that has fallen away, if it is no further than walking accounts for. Returns it, or null. */
HW_INLINE const hw_edge *follow_ground(hw_sweep *sweep, hw_fixed run, hw_fixed lifted, int from_slope)
{
    const hw_fixed max_step_down = sweep->step + lifted + 1;
    const hw_edge *edge = hw_nearest(sweep, DOWN, max_step_down + run);

    if (!edge)
        return 0;
    if (!IS_SLOPE(edge)) {
        if (sweep->distance >= max_step_down && !from_slope)
            return 0;
    } else if (LENGTH(edge, DOWN) > LENGTH(edge, RIGHT) && !(edge->flags & HW_LINE_ONE_WAY)) {
        return 0;
    }
    advance(sweep, DOWN);
    return edge;
}

/* One move of at most MAX_STRIDE along each axis. Returns 0, and does not move, if too many lines are in reach. */
HW_IWRAM_SMALL static int stride(hw_sweep *sweep, const hw_level *level, hw_body *body, unsigned how, hw_fixed dx,
                                 hw_fixed dy)
{
    const unsigned touched_before = sweep->touched;
    const int grounded = touched_before & HW_FLOOR && dy >= 0 && !(how & (HW_CLIMB | HW_FLY));
    const int heading = dx < 0 ? LEFT : RIGHT;
    const hw_fixed run = HW_ABS(dx);
    const hw_fixed rise = HW_ABS(dy);
    const hw_fixed feet_before = sweep->front[DOWN];
    const hw_edge *floor = 0;

    /* Gather all that the move could reach, with the most that slopes and steps could deflect it. */
    sweep->step = grounded ? body->step : 0;
    const hw_fixed max_aside = rise + 1;
    const hw_fixed max_lift = run + sweep->step;
    sweep->spare[RIGHT] = max_aside + HW_MAX(dx, 0);
    sweep->spare[LEFT] = max_aside - HW_MIN(dx, 0);
    sweep->spare[UP] = max_lift + (dy < 0 ? rise : 0);
    sweep->spare[DOWN] = grounded ? HW_MAX(max_lift + 1, rise) : run + HW_MAX(dy, 0);
    const int line_count = hw_gather(sweep, level, PASSABLE(how));
    if (line_count > HW_MAX_NEAR)
        return 0;

    sweep->touched &= ~(unsigned)(HW_FLOOR | HW_SLOPE | HW_LADDER);
    if (!line_count) {
        sweep->front[RIGHT] += dx;
        sweep->front[DOWN] += dy;
        sweep->front[LEFT] -= dx;
        sweep->front[UP] -= dy;
        return 1;
    }

    sweep->spare[RIGHT] = max_aside;
    sweep->spare[LEFT] = max_aside;
    sweep->spare[UP] = max_lift;
    sweep->spare[DOWN] = grounded ? 0 : run;

    /* Up before across before down, so that a jump clears what it can and a fall catches what it can. */
    if (dy < 0 && slide(sweep, UP, rise)) {
        sweep->touched |= HW_CEILING;
        body->vy = 0;
    }
    const hw_edge *wall = run ? slide(sweep, heading, run) : 0;
    if (wall) {
        sweep->touched |= DIR_BIT(heading);
        body->wall = wall->id;
        body->vx = 0;
    }
    if (grounded)
        floor = follow_ground(sweep, run, feet_before - sweep->front[DOWN], touched_before & HW_SLOPE);
    if (!floor && dy > 0)
        floor = slide(sweep, DOWN, rise);
    if (floor) {
        sweep->touched |= IS_SLOPE(floor) ? HW_FLOOR | HW_SLOPE : HW_FLOOR;
        body->floor = floor->id;
        body->friction = floor->friction;
        body->vy = 0;
    }
    if (how & HW_CLIMB)
        hold_ladder(sweep, rise);
    if (sweep->all_flags & (HAZARD | HW_LINE_LADDER))
        note_contacts(sweep, sweep->edges, sweep->end, HAZARD | HW_LINE_LADDER);
    return 1;
}

#else

HW_ASSERT(offsetof(hw_sweep, front) == 0 && offsetof(hw_edge, near) == 0);

/* The C above, in two thirds of the bytes. r4 is the sweep, r5 the body, (r6, r7) the move, r8 `run` and r9 `rise`.
 * r11 has HW_FLOOR if the body is grounded, and then HW_SLOPE if that was on a slope. `how` is on the stack. */
HW_ASSEMBLY HW_USED static int stride(HW_UNUSED hw_sweep *sweep, HW_UNUSED const hw_level *level,
                                      HW_UNUSED hw_body *body, HW_UNUSED unsigned how, HW_UNUSED hw_fixed dx,
                                      HW_UNUSED hw_fixed dy)
{
    __asm__(
        ".syntax unified                            \n"
        "   push    {r3-r11, lr}                    \n"
        "   ldr     r6, [sp, #40]                   \n"
        "   ldr     r7, [sp, #44]                   \n"
        "   mov     r4, r0                          \n"
        "   mov     r5, r2                          \n"
        "   eor     r8, r6, r6, asr #31             \n"
        "   sub     r8, r8, r6, asr #31             \n"
        "   eor     r9, r7, r7, asr #31             \n"
        "   sub     r9, r9, r7, asr #31             \n"
        "   tst     r3, %[climb] | %c[fly]          \n"
        "   ldreq   r11, [r4, %[touched]]           \n"
        "   movne   r11, #0                         \n"
        "   bic     r11, r11, r7, asr #31           \n"
        "   ands    r10, r11, %[floor]              \n"
        "   ldrne   r10, [r5, %[body_step]]         \n"
        "   str     r10, [r4, %[step]]              \n"

        /* Gather all that the move could reach. r10 is `max_lift`. */
        "   add     r10, r10, r8                    \n"
        "   bic     r3, r7, r7, asr #31             \n"
        "   sub     lr, r9, r3                      \n"
        "   add     lr, lr, r10                     \n"
        "   addeq   r3, r3, r8                      \n"
        "   addne   r12, r10, #1                    \n"
        "   cmpne   r12, r9                         \n"
        "   movgt   r3, r12                         \n"
        "   bic     r2, r6, r6, asr #31             \n"
        "   add     r2, r2, r9                      \n"
        "   add     r2, r2, #1                      \n"
        "   sub     r12, r2, r6                     \n"
        "   add     r0, r4, %[spare]                \n"
        "   stmia   r0, {r2, r3, r12, lr}           \n"
        "   ldr     r2, [sp]                        \n"
        "   tst     r2, %[drop] | %c[climb]         \n"
        "   movne   r2, %[hazard] | %c[one_way]     \n"
        "   moveq   r2, %[hazard]                   \n"
        "   mov     r0, r4                          \n"
        "   bl      hw_gather                       \n"
        "   ldr     r1, 12f                         \n"
        "   cmp     r0, r1                          \n"
        "   movgt   r0, #0                          \n"
        "   bgt     9f                              \n"

        "   ldr     r1, [r4, %[touched]]            \n"
        "   bic     r1, r1, %[footing]              \n"
        "   str     r1, [r4, %[touched]]            \n"
        "   cmp     r0, #0                          \n"
        "   bne     1f                              \n"
        "   ldmia   r4, {r0-r3}                     \n" /* no line is near */
        "   add     r0, r0, r6                      \n"
        "   add     r1, r1, r7                      \n"
        "   sub     r2, r2, r6                      \n"
        "   sub     r3, r3, r7                      \n"
        "   stmia   r4, {r0-r3}                     \n"
        "   b       8f                              \n"

        "1: add     r0, r9, #1                      \n"
        "   mov     r2, r0                          \n"
        "   tst     r11, %[floor]                   \n"
        "   movne   r1, #0                          \n"
        "   moveq   r1, r8                          \n"
        "   add     r3, r4, %[spare]                \n"
        "   stmia   r3, {r0-r2, r10}                \n"
        "   ldr     r10, [r4, #4]                   \n" /* `feet_before` */

        "   rsbs    r2, r7, #0                      \n" /* up */
        "   ble     2f                              \n"
        "   mov     r0, r4                          \n"
        "   mov     r1, %[up]                       \n"
        "   bl      slide                           \n"
        "   cmp     r0, #0                          \n"
        "   movne   r0, #0                          \n"
        "   strne   r0, [r5, %[vy]]                 \n"
        "   movne   r0, #1 << %c[up]                \n"
        "   blne    10f                             \n"

        "2: movs    r2, r8                          \n" /* across, with r6 as `heading` */
        "   beq     3f                              \n"
        "   mov     r6, r6, asr #31                 \n"
        "   and     r6, r6, %[left]                 \n"
        "   mov     r0, r4                          \n"
        "   mov     r1, r6                          \n"
        "   bl      slide                           \n"
        "   cmp     r0, #0                          \n"
        "   beq     3f                              \n"
        "   ldr     r0, [r0, %[id]]                 \n"
        "   str     r0, [r5, %[body_wall]]          \n"
        "   mov     r0, #0                          \n"
        "   str     r0, [r5, %[vx]]                 \n"
        "   add     r0, r6, r6, lsr #1              \n" /* its DIR_BIT */
        "   add     r0, r0, #1                      \n"
        "   bl      10f                             \n"

        /* follow_ground: r10 is `max_step_down`, r6 the floor and r8 the distance to it. */
        "3: tst     r11, %[floor]                   \n"
        "   beq     5f                              \n"
        "   ldr     r0, [r4, #4]                    \n"
        "   ldr     r1, [r4, %[step]]               \n"
        "   sub     r10, r10, r0                    \n"
        "   add     r10, r10, r1                    \n"
        "   add     r10, r10, #1                    \n"
        "   mov     r0, r4                          \n"
        "   mov     r1, %[down]                     \n"
        "   add     r2, r10, r8                     \n"
        "   bl      hw_nearest                      \n"
        "   movs    r6, r0                          \n"
        "   beq     5f                              \n"
        "   ldr     r8, [r4, %[distance]]           \n"
        "   ldmia   r6, {r0-r3}                     \n"
        "   adds    r0, r0, r2                      \n"
        "   addsne  r1, r1, r3                      \n"
        "   andeq   r2, r11, %[slope]               \n" /* if r2 is set, or r0 is below r1, go down to it */
        "   moveq   r0, r8                          \n"
        "   moveq   r1, r10                         \n"
        "   ldrbne  r2, [r6, %[flags]]              \n"
        "   andne   r2, r2, %[one_way]              \n"
        "   addne   r1, r1, #1                      \n"
        "   cmp     r2, #0                          \n"
        "   bne     4f                              \n"
        "   cmp     r0, r1                          \n"
        "   bge     5f                              \n"
        "4: ldr     r0, [r4, #4]                    \n"
        "   add     r0, r0, r8                      \n"
        "   str     r0, [r4, #4]                    \n"
        "   mov     r3, %[hazard]                   \n"
        "   bl      11f                             \n"
        "   ldr     r0, [r4, #12]                   \n"
        "   sub     r0, r0, r8                      \n"
        "   str     r0, [r4, #12]                   \n"
        "   b       6f                              \n"

        "5: subs    r2, r7, #0                      \n" /* down */
        "   ble     7f                              \n"
        "   mov     r0, r4                          \n"
        "   mov     r1, %[down]                     \n"
        "   bl      slide                           \n"
        "   movs    r6, r0                          \n"
        "   beq     7f                              \n"
        "6: ldr     r0, [r6, %[id]]                 \n" /* r6 is the floor */
        "   str     r0, [r5, %[body_floor]]         \n"
        "   ldrb    r0, [r6, %[friction]]           \n"
        "   str     r0, [r5, %[body_friction]]      \n"
        "   mov     r0, #0                          \n"
        "   str     r0, [r5, %[vy]]                 \n"
        "   ldmia   r6, {r0-r3}                     \n"
        "   cmn     r0, r2                          \n"
        "   cmnne   r1, r3                          \n"
        "   moveq   r0, %[floor]                    \n"
        "   movne   r0, %[floor] | %c[slope]        \n"
        "   bl      10f                             \n"

        "7: ldr     r0, [sp]                        \n"
        "   tst     r0, %[climb]                    \n"
        "   movne   r0, r4                          \n"
        "   movne   r1, r9                          \n"
        "   blne    hold_ladder                     \n"
        "   mov     r3, %[hazard] | %c[ladder]      \n"
        "   bl      11f                             \n"
        "8: mov     r0, #1                          \n"
        "9: pop     {r3-r11, lr}                    \n"
        "   bx      lr                              \n"

        "10:ldr     r1, [r4, %[touched]]            \n" /* the body has touched r0 */
        "   orr     r1, r1, r0                      \n"
        "   str     r1, [r4, %[touched]]            \n"
        "   bx      lr                              \n"
        "11:ldr     r0, [r4, %[all_flags]]          \n" /* note_contacts, if a line has one of flags r3 */
        "   tst     r0, r3                          \n"
        "   bxeq    lr                              \n"
        "   mov     r0, r4                          \n"
        "   add     r1, r4, %[edges]                \n"
        "   ldr     r2, [r4, %[end]]                \n"
        "   b       note_contacts                   \n"
        "12:.word   %c[max_near]                    \n"
        :
        : [touched] "i"(offsetof(hw_sweep, touched)), [step] "i"(offsetof(hw_sweep, step)),
          [spare] "i"(offsetof(hw_sweep, spare)), [distance] "i"(offsetof(hw_sweep, distance)),
          [all_flags] "i"(offsetof(hw_sweep, all_flags)), [end] "i"(offsetof(hw_sweep, end)),
          [edges] "i"(offsetof(hw_sweep, edges)), [id] "i"(offsetof(hw_edge, id)),
          [flags] "i"(offsetof(hw_edge, flags)), [friction] "i"(offsetof(hw_edge, friction)),
          [vx] "i"(offsetof(hw_body, vx)), [vy] "i"(offsetof(hw_body, vy)), [body_step] "i"(offsetof(hw_body, step)),
          [body_floor] "i"(offsetof(hw_body, floor)), [body_wall] "i"(offsetof(hw_body, wall)),
          [body_friction] "i"(offsetof(hw_body, friction)), [drop] "i"(HW_DROP), [climb] "i"(HW_CLIMB),
          [fly] "i"(HW_FLY), [floor] "i"(HW_FLOOR), [slope] "i"(HW_SLOPE),
          [footing] "i"(HW_FLOOR | HW_SLOPE | HW_LADDER), [hazard] "i"(HAZARD), [one_way] "i"(HW_LINE_ONE_WAY),
          [ladder] "i"(HW_LINE_LADDER), [down] "i"(DOWN), [left] "i"(LEFT), [up] "i"(UP), [max_near] "i"(HW_MAX_NEAR));
}

#endif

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
            note_contacts(sweep, edge, edge + 1, HAZARD);
            sweep->front[back] -= travel;
        }
        SHIFT_EDGE(edge, dir, travel);
    }
    if (moved)
        slide(sweep, dir, moved);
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

/* Put the movers back where they were, and replay their last step: whole, or in parts among too many lines. */
HW_ROM HW_USED static void ride_movers(hw_sweep *sweep, const hw_level *level, const hw_body *body, unsigned how)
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

/* How far from the body a usual move can reach. */
#define REACH(body) (HW_ABS((body)->vx) + HW_ABS((body)->vy) + (body)->step + PIXEL)

/* Start to list the movers of an area that holds all that a usual move can reach, so that one look at them serves. */
static void start_mover_list(hw_sweep *sweep, const hw_body *body)
{
    const hw_fixed reach = REACH(body);

    sweep->has_movers = 1;
    sweep->movers.count = 0;
    sweep->movers.area.x0 = (body->x - reach) >> HW_FRACTION;
    sweep->movers.area.y0 = (body->y - reach) >> HW_FRACTION;
    sweep->movers.area.x1 = (sweep->front[RIGHT] + reach) >> HW_FRACTION;
    sweep->movers.area.y1 = (sweep->front[DOWN] + reach) >> HW_FRACTION;
}

HW_ROM HW_USED static void list_mover(hw_sweep *sweep, const hw_level *level, const hw_body *body,
                                      const hw_mover *mover)
{
    if (!sweep->has_movers)
        start_mover_list(sweep, body);
    hw_list_mover(&sweep->movers, level, mover);
}

/* Split a move that is too long for one stride, or has too many lines in reach. */
HW_ROM HW_USED static void move_in_strides(hw_sweep *sweep, const hw_level *level, hw_body *body, unsigned how)
{
    hw_fixed rest_x = body->vx;
    hw_fixed rest_y = body->vy;
    hw_fixed dx = rest_x;
    hw_fixed dy = rest_y;
    int strides = 1;

    if (level->mover_count && !sweep->has_movers)
        start_mover_list(sweep, body);
    while (!IS_WITHIN(dx, MIN_STRIDE) || !IS_WITHIN(dy, MIN_STRIDE)) {
        dx /= 2;
        dy /= 2;
        strides *= 2;
        /* Halving drops fractions, and the last stride makes them up. */
        while (IS_ONE_STRIDE(dx, dy) &&
               stride(sweep, level, body, how, strides > 1 ? dx : rest_x, strides > 1 ? dy : rest_y)) {
            if (!--strides)
                return;
            rest_x -= dx;
            rest_y -= dy;
        }
    }
    sweep->touched |= HW_CROWDED;
}

#ifndef HW_ASSEMBLY

/* If all the movers are far away, this is all that they cost. */
HW_INLINE void list_movers(hw_sweep *sweep, const hw_level *level, const hw_body *body)
{
    const hw_fixed margin = REACH(body) + PIXEL + MAX_MOVER_MARGIN;
    const hw_fixed left = body->x - margin;
    const hw_fixed top = body->y - margin;
    const hw_fixed right = body->x + body->width + margin;
    const hw_fixed bottom = body->y + body->height + margin;

    for (int i = 0; i < level->mover_count; i++)
        if (!IS_MOVER_OUTSIDE(&level->movers[i], left, top, right, bottom))
            list_mover(sweep, level, body, &level->movers[i]);
}

HW_IWRAM_SMALL unsigned hw_move(const hw_level *level, hw_body *body, unsigned how)
{
    hw_sweep sweep;

    SET_BOX(&sweep, body->x, body->y, body->width, body->height);
    sweep.touched = body->touched & (HW_FLOOR | HW_SLOPE);
    sweep.damage = 0;
    sweep.ladder = 0;
    sweep.has_movers = 0;
    list_movers(&sweep, level, body);
    if (sweep.has_movers)
        ride_movers(&sweep, level, body, how);

    body->wall = 0;
    if (!IS_ONE_STRIDE(body->vx, body->vy) || !stride(&sweep, level, body, how, body->vx, body->vy))
        move_in_strides(&sweep, level, body, how);

    const hw_grid_header *grid = (const hw_grid_header *)level->grid;
    body->x = -sweep.front[LEFT];
    body->y = -sweep.front[UP];
    if (sweep.front[RIGHT] < 0 || sweep.front[DOWN] < 0 || body->x > grid->last_x * PIXEL ||
        body->y > grid->last_y * PIXEL)
        sweep.touched |= HW_OUTSIDE;
    if (!(sweep.touched & HW_FLOOR))
        body->floor = 0;
    body->damage = sweep.damage;
    body->ladder = sweep.touched & HW_LADDER ? sweep.ladder : 0;
    body->touched = sweep.touched;
    return sweep.touched;
}

#else

HW_ASSERT(offsetof(hw_level, movers) == 8 && HW_FOLLOWS(hw_level, movers, mover_count));
HW_ASSERT(offsetof(hw_body, width) == 8 && offsetof(hw_body, vx) == 16 && offsetof(hw_body, touched) == 28);
HW_ASSERT(offsetof(hw_mover, x) == 0 && offsetof(hw_mover, dx) == 8 && offsetof(hw_mover, line) == 16);
HW_ASSERT(offsetof(hw_sweep, front) == 0 && offsetof(hw_sweep, has_movers) == offsetof(hw_sweep, touched) + 12);
HW_ASSERT(HW_FOLLOWS(hw_sweep, touched, damage) && HW_FOLLOWS(hw_sweep, damage, ladder));
HW_ASSERT_WORD(hw_grid_header, last_x, last_y);
HW_ASSERT(MOVER_MARGIN(1) - MOVER_MARGIN(0) == 2);

/* Go to label 2 if both ends of mover r8's line lie to one side of the area, along one axis. */
#define SKIP_IF_OUTSIDE(first, second, origin, low, high)   \
    "   ldrh    r2, [r8, %[" first "]]                  \n" \
    "   ldrh    r12, [r8, %[" second "]]                \n" \
    "   add     r2, " origin ", r2, lsl %[fraction]     \n" \
    "   add     r12, " origin ", r12, lsl %[fraction]   \n" \
    "   sub     " origin ", " high ", lr                \n" \
    "   cmp     r2, " origin "                          \n" \
    "   cmpgt   r12, " origin "                         \n" \
    "   bgt     2b                                      \n" \
    "   add     " origin ", " low ", lr                 \n" \
    "   cmp     r2, " origin "                          \n" \
    "   cmplt   r12, " origin "                         \n" \
    "   blt     2b                                      \n"

/* The C above. The stack holds stride's last two arguments and the sweep. r10 is the level and r11 the body. */
HW_ASSEMBLY unsigned hw_move(HW_UNUSED const hw_level *level, HW_UNUSED hw_body *body, HW_UNUSED unsigned how)
{
    __asm__(
        ".syntax unified                            \n"
        "   push    {r3-r11, lr}                    \n"
        "   sub     sp, sp, %[size] & ~0x3fc        \n"
        "   sub     sp, sp, %[size] & 0x3fc         \n"
        "   mov     r10, r0                         \n"
        "   mov     r11, r1                         \n"
        "   mov     r3, r2                          \n"
        "   ldmia   r11, {r4-r9, r12, lr}           \n"
        "   add     r6, r4, r6                      \n"
        "   add     r7, r5, r7                      \n"
        "   rsb     r0, r4, #0                      \n"
        "   rsb     r1, r5, #0                      \n"
        "   stmia   sp, {r6, r7}                    \n"
        "   str     r0, [sp, %[left]]               \n"
        "   str     r1, [sp, %[up]]                 \n"
        "   and     r0, lr, %[floor] | %c[slope]    \n"
        "   str     r0, [sp, %[touched]]            \n"
        "   mov     r0, #0                          \n"
        "   str     r0, [sp, %[damage]]             \n"
        "   str     r0, [sp, %[ladder]]             \n"
        "   str     r0, [sp, %[has_movers]]         \n"
        "   push    {r8, r9}                        \n"
        "   cmp     r8, #0                          \n"
        "   rsblt   r8, r8, #0                      \n"
        "   cmp     r9, #0                          \n"
        "   rsblt   r9, r9, #0                      \n"
        "   add     r12, r12, r8                    \n"
        "   add     r12, r12, r9                    \n"
        "   ldr     r9, [r10, #12]                  \n"
        "   cmp     r9, #0                          \n"
        "   ble     3f                              \n"

        /* list_movers: r8 is the mover and r9 how many are left. The area is from (r4, r5) to (r6, r7). */
        "   ldr     r8, [r10, #8]                   \n"
        "   add     r12, r12, %[margin]             \n"
        "   sub     r4, r4, r12                     \n"
        "   sub     r5, r5, r12                     \n"
        "   add     r6, r6, r12                     \n"
        "   add     r7, r7, r12                     \n"
        "1: ldmia   r8, {r0, r1}                    \n"
        "   cmp     r0, r6                          \n"
        "   cmple   r1, r7                          \n"
        "   bgt     2f                              \n"
        "   ldr     r2, [r8, %[x1]]                 \n"
        "   ldr     r12, [r8, %[x2]]                \n"
        "   orr     r2, r2, r12                     \n"
        "   mov     r12, r2, lsl #16                \n"
        "   add     r12, r0, r12, lsr #16 - %c[fraction]\n"
        "   cmp     r12, r4                         \n"
        "   addge   r12, r1, r2, lsr #16 - %c[fraction]\n"
        "   cmpge   r12, r5                         \n"
        "   bge     5f                              \n"
        "2: add     r8, r8, %[mover_size]           \n"
        "   subs    r9, r9, #1                      \n"
        "   bgt     1b                              \n"

        "3: add     r4, sp, #8                      \n" /* from here on, r4 is the sweep and r7 `how` */
        "   ldr     r0, [r4, %[has_movers]]         \n"
        "   mov     r7, r3                          \n"
        "   cmp     r0, #0                          \n"
        "   bne     6f                              \n"
        "4: mov     r0, #0                          \n"
        "   str     r0, [r11, %[body_wall]]         \n"
        "   ldmia   sp, {r0, r1}                    \n"
        "   add     r0, r0, %[max_stride]           \n"
        "   add     r1, r1, %[max_stride]           \n"
        "   cmp     r0, %[max_stride] * 2           \n"
        "   cmpls   r1, %[max_stride] * 2           \n"
        "   bhi     7f                              \n"
        "   mov     r0, r4                          \n"
        "   mov     r1, r10                         \n"
        "   mov     r2, r11                         \n"
        "   mov     r3, r7                          \n"
        "   bl      stride                          \n"
        "   cmp     r0, #0                          \n"
        "   beq     7f                              \n"

        /* The front is r0 to r3, the body's place (r2, r3). */
        "8: ldmia   r4, {r0-r3}                     \n"
        "   rsb     r2, r2, #0                      \n"
        "   rsb     r3, r3, #0                      \n"
        "   stmia   r11, {r2, r3}                   \n"
        "   ldr     r12, [r10, %[grid]]             \n"
        "   ldr     r12, [r12, %[last_x]]           \n"
        "   mov     lr, r12, lsr #16                \n"
        "   bic     r12, r12, lr, lsl #16           \n"
        "   rsb     r2, r2, r12, lsl %[fraction]    \n"
        "   rsb     r3, r3, lr, lsl %[fraction]     \n"
        "   orr     r0, r0, r1                      \n"
        "   orr     r0, r0, r2                      \n"
        "   orrs    r0, r0, r3                      \n"
        "   add     r4, r4, %[touched]              \n"
        "   ldmia   r4, {r0-r2}                     \n" /* touched, damage and ladder */
        "   orrmi   r0, r0, %[outside]              \n"
        "   ands    r3, r0, %[floor]                \n"
        "   streq   r3, [r11, %[body_floor]]        \n"
        "   tst     r0, %[on_ladder]                \n"
        "   moveq   r2, #0                          \n"
        "   str     r0, [r11, %[body_touched]]      \n"
        "   str     r1, [r11, %[body_damage]]       \n"
        "   str     r2, [r11, %[body_ladder]]       \n"
        "   add     sp, sp, #(%c[size] + 8) & ~0x3fc    \n"
        "   add     sp, sp, #(%c[size] + 8) & 0x3fc     \n"
        "   pop     {r3-r11, lr}                    \n"
        "   bx      lr                              \n"

        /* A closer look, which spares most calls to ROM. lr is how much of the margin this mover's speed leaves over. */
        "5: ldr     r2, [r8, #8]                    \n"
        "   ldr     r12, [r8, #12]                  \n"
        "   cmp     r2, #0                          \n"
        "   rsblt   r2, r2, #0                      \n"
        "   cmp     r12, #0                         \n"
        "   addge   r2, r2, r12                     \n"
        "   sublt   r2, r2, r12                     \n"
        "   mov     lr, %[max_speed] * 2            \n"
        "   sub     lr, lr, r2, lsl #1              \n"
        SKIP_IF_OUTSIDE("x1", "x2", "r0", "r4", "r6")
        SKIP_IF_OUTSIDE("y1", "y2", "r1", "r5", "r7")
        "   push    {r3, r12}                       \n"
        "   add     r0, sp, #16                     \n"
        "   mov     r1, r10                         \n"
        "   mov     r2, r11                         \n"
        "   mov     r3, r8                          \n"
        "   bl      list_mover                      \n"
        "   pop     {r3, r12}                       \n"
        "   b       2b                              \n"

        "6: mov     r0, r4                          \n"
        "   mov     r1, r10                         \n"
        "   mov     r2, r11                         \n"
        "   mov     r3, r7                          \n"
        "   bl      ride_movers                     \n"
        "   b       4b                              \n"
        "7: mov     r0, r4                          \n"
        "   mov     r1, r10                         \n"
        "   mov     r2, r11                         \n"
        "   mov     r3, r7                          \n"
        "   bl      move_in_strides                 \n"
        "   b       8b                              \n"
        :
        : [size] "i"((sizeof(hw_sweep) + 7) & ~7u), [left] "i"(LEFT * sizeof(hw_fixed)), [up] "i"(UP * sizeof(hw_fixed)),
          [touched] "i"(offsetof(hw_sweep, touched)), [damage] "i"(offsetof(hw_sweep, damage)),
          [ladder] "i"(offsetof(hw_sweep, ladder)), [has_movers] "i"(offsetof(hw_sweep, has_movers)),
          [body_touched] "i"(offsetof(hw_body, touched)), [body_floor] "i"(offsetof(hw_body, floor)),
          [body_wall] "i"(offsetof(hw_body, wall)), [body_ladder] "i"(offsetof(hw_body, ladder)),
          [body_damage] "i"(offsetof(hw_body, damage)), [grid] "i"(offsetof(hw_level, grid)),
          [last_x] "i"(offsetof(hw_grid_header, last_x)), [x1] "i"(offsetof(hw_mover, line.x1)),
          [y1] "i"(offsetof(hw_mover, line.y1)), [x2] "i"(offsetof(hw_mover, line.x2)),
          [y2] "i"(offsetof(hw_mover, line.y2)), [mover_size] "i"(sizeof(hw_mover)), [fraction] "i"(HW_FRACTION),
          [margin] "i"(2 * PIXEL + MAX_MOVER_MARGIN), [max_speed] "i"(MAX_MOVER_SPEED), [max_stride] "i"(MAX_STRIDE),
          [floor] "i"(HW_FLOOR), [slope] "i"(HW_SLOPE), [on_ladder] "i"(HW_LADDER), [outside] "i"(HW_OUTSIDE));
}

#endif

void hw_steer(hw_body *body, hw_fixed speed, int air_friction)
{
    const int friction = body->touched & HW_FLOOR ? body->friction : air_friction; /* in 256ths */
    const hw_fixed change = speed - body->vx;
    /* Rounded away from zero, so that any friction at all reaches the speed in the end. */
    const hw_fixed gain = (HW_ABS(change) * friction + 255) >> 8;

    body->vx += change < 0 ? -gain : gain;
}
