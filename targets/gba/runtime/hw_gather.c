/* Gathering the lines and movers near a box. All but the part for movers is ARM code in IWRAM,
 * since hw_move runs it every frame.
 */
#include "hw_sweep.h"

#ifndef HW_ASSEMBLY

HW_IWRAM_SMALL static void set_edge(hw_edge *edge, const hw_line *line, int id, unsigned skip)
{
    const uint32_t start = HW_WORD_AT(line->x1);
    const uint32_t end = HW_WORD_AT(line->x2);
    const uint32_t friction_and_flags = HW_WORD_AT(line->friction);
    const unsigned flags = friction_and_flags >> 8;
    const int x1 = HW_LOW(start);
    const int y1 = HW_HIGH(start);
    const int x2 = HW_LOW(end);
    const int y2 = HW_HIGH(end);
    const int dx = x2 - x1;
    const int dy = y2 - y1;
    const int is_ceiling = (flags & (HW_LINE_STOPS_UP | HW_LINE_ONE_WAY)) == HW_LINE_STOPS_UP;
    unsigned horizontal = flags & HW_LINE_STOPS_LEFT ? DIR_BIT(LEFT) : DIR_BIT(RIGHT);
    unsigned vertical = is_ceiling ? DIR_BIT(UP) : DIR_BIT(DOWN);
    unsigned end_on = 0;

    edge->near[RIGHT] = HW_MIN(x1, x2) * PIXEL;
    edge->near[DOWN] = HW_MIN(y1, y2) * PIXEL;
    edge->near[LEFT] = -HW_MAX(x1, x2) * PIXEL;
    edge->near[UP] = -HW_MAX(y1, y2) * PIXEL;
    if (dx && dy) {
        /* A slope has one open side, but old tools could set its two flags against each other. The flag
         * for the way that it mostly faces decides. */
        const int falling = (dx ^ dy) >= 0;
        if (HW_ABS(dy) > HW_ABS(dx) && !(flags & HW_LINE_ONE_WAY))
            vertical = (horizontal == DIR_BIT(LEFT)) == falling ? DIR_BIT(DOWN) : DIR_BIT(UP);
        else
            horizontal = (vertical == DIR_BIT(DOWN)) == falling ? DIR_BIT(LEFT) : DIR_BIT(RIGHT);
    } else if (dx) {
        horizontal = 0;
        end_on = DIR_BIT(LEFT) | DIR_BIT(RIGHT);
    } else if (dy) {
        vertical = 0;
        end_on = DIR_BIT(UP) | DIR_BIT(DOWN);
    }
    edge->faces = (uint8_t)(horizontal | vertical);
    /* A solid line also stops what meets it end on. That seals the one-pixel gaps in classic levels' corners. */
    edge->stops = (uint8_t)(flags & NOT_SOLID ? edge->faces : edge->faces | end_on);
    if (flags & skip || (flags & HW_LINE_ONE_WAY && !vertical))
        edge->stops = 0;
    edge->flags = (uint8_t)flags;
    edge->friction = (uint8_t)friction_and_flags;
    edge->id = id;
}

#else

HW_ASSERT(offsetof(hw_line, x1) == 0 && offsetof(hw_line, x2) == 4 && offsetof(hw_line, friction) == 8);
HW_ASSERT(offsetof(hw_edge, near) == 0 && RIGHT == 0 && DOWN == 1 && LEFT == 2 && UP == 3);

/* The C above, in half the cycles and half the bytes.
 * r12 has the flags in its top byte and the friction below them. Its lowest bit is set if the line rises. */
HW_ASSEMBLY static void set_edge(HW_UNUSED hw_edge *edge, HW_UNUSED const hw_line *line, HW_UNUSED int id,
                                 HW_UNUSED unsigned skip)
{
    __asm__(
        ".syntax unified                           \n"
        "   push    {r4-r7}                        \n"
        "   str     r2, [r0, %[id]]                \n"
        "   ldmia   r1, {r4, r6, r12}              \n"
        "   strb    r12, [r0, %[friction]]         \n"
        "   mov     r12, r12, lsl #16              \n"

        /* The bounding box: its corner (r4, r5), its width r1 and its height r2. */
        "   mov     r5, r4, lsr #16                \n"
        "   mov     r7, r6, lsr #16                \n"
        "   bic     r4, r4, r5, lsl #16            \n"
        "   bic     r6, r6, r7, lsl #16            \n"
        "   subs    r1, r6, r4                     \n"
        "   movlt   r4, r6                         \n"
        "   rsblt   r1, r1, #0                     \n"
        "   eorlt   r12, r12, #1                   \n"
        "   subs    r2, r7, r5                     \n"
        "   movlt   r5, r7                         \n"
        "   rsblt   r2, r2, #0                     \n"
        "   eorlt   r12, r12, #1                   \n"
        "   mov     r4, r4, lsl %[fraction]        \n"
        "   mov     r5, r5, lsl %[fraction]        \n"
        "   add     r6, r4, r1, lsl %[fraction]    \n"
        "   add     r7, r5, r2, lsl %[fraction]    \n"
        "   rsb     r6, r6, #0                     \n"
        "   rsb     r7, r7, #0                     \n"
        "   stmia   r0, {r4-r7}                    \n"

        /* r4 is `horizontal`, r5 `vertical` and r6 `end_on`. */
        "   tst     r12, %[stops_left] << 24       \n"
        "   moveq   r4, %[right]                   \n"
        "   movne   r4, %[left]                    \n"
        "   and     r5, r12, %[ceiling_flags] << 24\n"
        "   cmp     r5, %[stops_up] << 24          \n"
        "   moveq   r5, %[up]                      \n"
        "   movne   r5, %[down]                    \n"
        "   mov     r6, #0                         \n"
        "   cmp     r2, #0                         \n"
        "   bne     2f                             \n"
        "   cmp     r1, #0                         \n" /* level, or a point */
        "   movne   r4, #0                         \n"
        "   movne   r6, %[left] | %c[right]         \n"

        "1: orr     r4, r4, r5                     \n"
        "   strb    r4, [r0, %[faces]]             \n"
        "   mov     r12, r12, lsr #24              \n"
        "   strb    r12, [r0, %[flags]]            \n"
        "   tst     r12, %[not_solid]              \n"
        "   orreq   r4, r4, r6                     \n"
        "   tst     r12, r3                        \n"
        "   movne   r4, #0                         \n"
        "   strb    r4, [r0, %[stops]]             \n"
        "   pop     {r4-r7}                        \n"
        "   bx      lr                             \n"

        "2: cmp     r1, #0                         \n" /* upright, which stops nothing if it is one-way */
        "   moveq   r5, #0                         \n"
        "   moveq   r6, %[up] | %c[down]            \n"
        "   orreq   r3, r3, %[one_way]             \n"
        "   beq     1b                             \n"
        "   tst     r12, %[one_way] << 24          \n" /* a slope */
        "   bne     3f                             \n"
        "   cmp     r2, r1                         \n"
        "   ble     3f                             \n"
        "   eor     r7, r12, r4, lsr #2            \n" /* steep: does it face left, or rise, but not both? */
        "   tst     r7, #1                         \n"
        "   movne   r5, %[down]                    \n"
        "   moveq   r5, %[up]                      \n"
        "   b       1b                             \n"
        "3: eor     r7, r12, r5, lsr #1            \n" /* shallow: does it face down, or rise, but not both? */
        "   tst     r7, #1                         \n"
        "   movne   r4, %[left]                    \n"
        "   moveq   r4, %[right]                   \n"
        "   b       1b                             \n"
        :
        : [id] "i"(offsetof(hw_edge, id)), [friction] "i"(offsetof(hw_edge, friction)),
          [faces] "i"(offsetof(hw_edge, faces)), [flags] "i"(offsetof(hw_edge, flags)),
          [stops] "i"(offsetof(hw_edge, stops)), [fraction] "i"(HW_FRACTION), [stops_left] "i"(HW_LINE_STOPS_LEFT),
          [stops_up] "i"(HW_LINE_STOPS_UP), [one_way] "i"(HW_LINE_ONE_WAY), [not_solid] "i"(NOT_SOLID),
          [ceiling_flags] "i"(HW_LINE_STOPS_UP | HW_LINE_ONE_WAY), [right] "i"(DIR_BIT(RIGHT)),
          [down] "i"(DIR_BIT(DOWN)), [left] "i"(DIR_BIT(LEFT)), [up] "i"(DIR_BIT(UP)));
}

#endif

static int may_reach(const hw_mover *mover, const hw_box *area)
{
    const hw_line *line = &mover->line;
    const hw_fixed margin = MOVER_MARGIN(HW_ABS(mover->dx) + HW_ABS(mover->dy));

    return HW_MIN(line->x1, line->x2) + ((mover->x - margin) >> HW_FRACTION) <= area->x1 &&
           HW_MAX(line->x1, line->x2) + ((mover->x + margin) >> HW_FRACTION) >= area->x0 &&
           HW_MIN(line->y1, line->y2) + ((mover->y - margin) >> HW_FRACTION) <= area->y1 &&
           HW_MAX(line->y1, line->y2) + ((mover->y + margin) >> HW_FRACTION) >= area->y0;
}

HW_ROM int hw_list_mover(hw_near_movers *near, const hw_level *level, const hw_mover *mover)
{
    if (!may_reach(mover, &near->area))
        return 1;

    const int index = (int)(mover - level->movers);
    near->listed[near->count++] = index;
    if (near->count < MAX_LISTED_MOVERS)
        return 1;
    near->count += level->mover_count - index - 1;
    return 0;
}

/* Make sure that the listed movers are those of an area that holds the box. */
static void find_movers(hw_near_movers *near, const hw_level *level, const hw_box *box)
{
    hw_box *area = &near->area;

    if (box->x0 >= area->x0 && box->y0 >= area->y0 && box->x1 <= area->x1 && box->y1 <= area->y1)
        return;
    area->x0 = box->x0;
    area->y0 = box->y0;
    area->x1 = box->x1;
    area->y1 = box->y1;
    near->count = 0;

    const hw_fixed left = box->x0 * PIXEL - MAX_MOVER_MARGIN;
    const hw_fixed top = box->y0 * PIXEL - MAX_MOVER_MARGIN;
    const hw_fixed right = box->x1 * PIXEL + MAX_MOVER_MARGIN;
    const hw_fixed bottom = box->y1 * PIXEL + MAX_MOVER_MARGIN;
    const hw_mover *const end = level->movers + level->mover_count;
    for (const hw_mover *mover = level->movers; mover < end; mover++)
        if (!IS_MOVER_OUTSIDE(mover, left, top, right, bottom) && !hw_list_mover(near, level, mover))
            return;
}

static int is_in_reach(const hw_sweep *sweep, const hw_edge *edge, hw_fixed margin)
{
    for (int dir = 0; dir < DIRECTIONS; dir++)
        if (GAP(sweep, edge, dir) > sweep->spare[dir] + margin)
            return 0;
    return 1;
}

/* Returns how many movers were near at some time in their last step, and collects as many as fit. */
HW_ROM static int gather_movers(hw_sweep *sweep, const hw_level *level, unsigned skip, const hw_box *box)
{
    int count = 0;

    find_movers(&sweep->movers, level, box);
    for (int n = 0; n < sweep->movers.count; n++) {
        const int i = NEAR_MOVER(&sweep->movers, n);
        const hw_mover *mover = &level->movers[i];
        const int has_room = sweep->end != sweep->edges + HW_MAX_NEAR;
        hw_edge overflow;
        hw_edge *edge = has_room ? sweep->end : &overflow;

        set_edge(edge, &mover->line, HW_MOVER(i), skip);
        edge->near[RIGHT] += mover->x;
        edge->near[DOWN] += mover->y;
        edge->near[LEFT] -= mover->x;
        edge->near[UP] -= mover->y;
        if (is_in_reach(sweep, edge, PIXEL + HW_MAX(HW_ABS(mover->dx), HW_ABS(mover->dy)))) {
            sweep->all_flags |= edge->flags;
            sweep->end += has_room;
            count++;
        }
    }
    return count;
}

HW_IWRAM_SMALL int hw_gather(hw_sweep *sweep, const hw_level *level, unsigned skip)
{
    uint16_t found[HW_MAX_NEAR];
    hw_edge *edge = sweep->edges;
    unsigned all_flags = 0;
    hw_box box;

    /* Lines end on whole pixels, so rounding inwards loses none. The 1 is the margin for touching. */
    box.x0 = -((sweep->front[LEFT] + sweep->spare[LEFT] + 1) >> HW_FRACTION);
    box.y0 = -((sweep->front[UP] + sweep->spare[UP] + 1) >> HW_FRACTION);
    box.x1 = HW_MAX((sweep->front[RIGHT] + sweep->spare[RIGHT] + 1) >> HW_FRACTION, box.x0);
    box.y1 = HW_MAX((sweep->front[DOWN] + sweep->spare[DOWN] + 1) >> HW_FRACTION, box.y0);

    int count = hw_grid_query(level->bank, level->grid, &box, found, HW_MAX_NEAR);
    if (count <= HW_MAX_NEAR) {
        const hw_line *bank = (const hw_line *)level->bank;

        for (const uint16_t *index = found; index != found + count; index++) {
            set_edge(edge, bank + *index, *index, skip);
            all_flags |= edge->flags;
            edge++;
        }
    }
    sweep->end = edge;
    sweep->all_flags = all_flags;
    if (sweep->has_movers) {
        count += gather_movers(sweep, level, skip, &box);
        if (count > HW_MAX_NEAR)
            sweep->end = sweep->edges;
    }
    return count;
}
