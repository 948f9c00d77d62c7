/* Gathering the lines and movers near a box. All but the part for movers is ARM code in IWRAM,
 * since hw_move runs it every frame.
 */
#include "hw_sweep.h"

#ifndef HW_ASSEMBLY

HW_INLINE void set_edge(hw_edge *edge, const hw_line *line, int id, unsigned skip)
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

/* Add an edge for each of `count` lines of a bank, at least one. */
HW_IWRAM_SMALL void hw_add_edges(hw_sweep *sweep, const hw_line *bank, const uint16_t *indices, int count)
{
    do {
        hw_edge *edge = sweep->end++;
        const int index = *indices++;

        set_edge(edge, bank + index, index, sweep->skip);
        sweep->all_flags |= edge->flags;
    } while (--count);
}

#else

HW_ASSERT(offsetof(hw_line, x1) == 0 && offsetof(hw_line, x2) == 4 && offsetof(hw_line, friction) == 8);
HW_ASSERT(offsetof(hw_edge, near) == 0 && RIGHT == 0 && DOWN == 1 && LEFT == 2 && UP == 3);
HW_ASSERT(offsetof(hw_edge, faces) == 16 && offsetof(hw_edge, stops) == 17 && offsetof(hw_edge, flags) == 18);
HW_ASSERT(offsetof(hw_edge, friction) == 19 && offsetof(hw_edge, id) == 20 && sizeof(hw_edge) == 24);
HW_ASSERT(sizeof(hw_line) == 12);
HW_ASSERT(HW_FOLLOWS(hw_sweep, skip, all_flags) && HW_FOLLOWS(hw_sweep, all_flags, end));

/* The C above, in half the cycles and half the bytes. r8 is `skip`, r9 `all_flags` and r10 the next edge.
 * r12 has the flags in its top byte and the friction below them. Its lowest bit is set if the line rises. */
HW_ASSEMBLY HW_USED void hw_add_edges(HW_UNUSED hw_sweep *sweep, HW_UNUSED const hw_line *bank,
                                      HW_UNUSED const uint16_t *indices, HW_UNUSED int count)
{
    __asm__(
        ".syntax unified                            \n"
        "   add     r0, r0, %[skip]                 \n"
        "   push    {r0, r4-r10, lr}                \n"
        "   ldmia   r0, {r8-r10}                    \n"
        "0: ldrh    lr, [r2], #2                    \n"
        "   add     r4, lr, lr, lsl #1              \n"
        "   add     r4, r1, r4, lsl #2              \n"
        "   ldmia   r4, {r4, r6, r12}               \n"
        "   mov     r12, r12, lsl #16               \n"

        /* The bounding box: its corner (r4, r5), its width r0 and its height r7. */
        "   mov     r5, r4, lsr #16                 \n"
        "   mov     r7, r6, lsr #16                 \n"
        "   bic     r4, r4, r5, lsl #16             \n"
        "   bic     r6, r6, r7, lsl #16             \n"
        "   subs    r0, r6, r4                      \n"
        "   movlt   r4, r6                          \n"
        "   rsblt   r0, r0, #0                      \n"
        "   eorlt   r12, r12, #1                    \n"
        "   subs    r7, r7, r5                      \n"
        "   addlt   r5, r5, r7                      \n"
        "   rsblt   r7, r7, #0                      \n"
        "   eorlt   r12, r12, #1                    \n"
        "   mov     r4, r4, lsl %[fraction]         \n"
        "   mov     r5, r5, lsl %[fraction]         \n"
        "   add     r6, r4, r0, lsl %[fraction]     \n"
        "   rsb     r6, r6, #0                      \n"
        "   stmia   r10!, {r4-r6}                   \n"
        "   add     r6, r5, r7, lsl %[fraction]     \n"
        "   rsb     r6, r6, #0                      \n"

        /* r4 is `horizontal` and r5 `vertical`. r7 becomes `end_on`, and then `stops`. */
        "   tst     r12, %[stops_left] << 24        \n"
        "   moveq   r4, %[right]                    \n"
        "   movne   r4, %[left]                     \n"
        "   and     r5, r12, %[ceiling_flags] << 24 \n"
        "   cmp     r5, %[stops_up] << 24           \n"
        "   moveq   r5, %[up]                       \n"
        "   movne   r5, %[down]                     \n"
        "   cmp     r7, #0                          \n"
        "   bne     3f                              \n"
        "   cmp     r0, #0                          \n" /* level, or a point */
        "   movne   r4, #0                          \n"
        "   movne   r7, %[left] | %c[right]         \n"

        "1: orr     r4, r4, r5                      \n"
        "   orr     r7, r7, r4                      \n"
        "   tst     r12, %[not_solid] << 24         \n"
        "   movne   r7, r4                          \n"
        "2: mov     r5, r12, lsr #24                \n" /* the edge's four bytes make one word */
        "   tst     r5, r8                          \n"
        "   orreq   r4, r4, r7, lsl #8              \n"
        "   orr     r9, r9, r5                      \n"
        "   orr     r4, r4, r5, lsl #16             \n"
        "   mov     r12, r12, lsr #16               \n"
        "   orr     r12, r4, r12, lsl #24           \n"
        "   stmia   r10!, {r6, r12, lr}             \n"
        "   subs    r3, r3, #1                      \n"
        "   bne     0b                              \n"
        "   pop     {r0}                            \n"
        "   stmib   r0, {r9, r10}                   \n"
        "   pop     {r4-r10, lr}                    \n"
        "   bx      lr                              \n"

        "3: cmp     r0, #0                          \n"
        "   bne     4f                              \n"
        "   tst     r12, %[one_way] << 24           \n" /* upright, which stops nothing if one-way */
        "   movne   r7, #0                          \n"
        "   bne     2b                              \n"
        "   mov     r5, #0                          \n"
        "   mov     r7, %[up] | %c[down]            \n"
        "   b       1b                              \n"
        "4: tst     r12, %[one_way] << 24           \n" /* a slope, which counts as shallow if one-way */
        "   movne   r7, #0                          \n"
        "   cmp     r7, r0                          \n"
        "   eorgt   r7, r12, r4, lsr #2             \n" /* steep: does it face left, or rise, but not both? */
        "   eorle   r7, r12, r5, lsr #1             \n" /* shallow: does it face down, or rise, but not both? */
        "   and     r7, r7, #1                      \n"
        "   add     r7, r7, r7                      \n" /* if so, shift to the opposite direction */
        "   movgt   r5, %[up]                       \n"
        "   movgt   r5, r5, lsr r7                  \n"
        "   movle   r4, %[right]                    \n"
        "   movle   r4, r4, lsl r7                  \n"
        "   mov     r7, #0                          \n"
        "   b       1b                              \n"
        :
        : [skip] "i"(offsetof(hw_sweep, skip)), [fraction] "i"(HW_FRACTION), [stops_left] "i"(HW_LINE_STOPS_LEFT),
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

HW_ROM void hw_list_mover(hw_near_movers *near, const hw_level *level, const hw_mover *mover)
{
    if (near->count >= MAX_LISTED_MOVERS || !may_reach(mover, &near->area))
        return;

    const int index = (int)(mover - level->movers);
    near->listed[near->count++] = index;
    if (near->count == MAX_LISTED_MOVERS)
        near->count += level->mover_count - index - 1;
}

void hw_find_movers(hw_near_movers *near, const hw_level *level, const hw_box *box)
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
        if (!IS_MOVER_OUTSIDE(mover, left, top, right, bottom))
            hw_list_mover(near, level, mover);
}

/* Whether the mover was within sweep->spare of the box at some time in its last step. */
static int is_in_reach(const hw_sweep *sweep, const hw_mover *mover)
{
    const hw_line *line = &mover->line;
    const hw_fixed margin = PIXEL + HW_MAX(HW_ABS(mover->dx), HW_ABS(mover->dy));
    const hw_fixed *front = sweep->front;
    const hw_fixed *spare = sweep->spare;

    return mover->x + HW_MIN(line->x1, line->x2) * PIXEL - margin <= front[RIGHT] + spare[RIGHT] &&
           mover->y + HW_MIN(line->y1, line->y2) * PIXEL - margin <= front[DOWN] + spare[DOWN] &&
           mover->x + HW_MAX(line->x1, line->x2) * PIXEL + margin >= -(front[LEFT] + spare[LEFT]) &&
           mover->y + HW_MAX(line->y1, line->y2) * PIXEL + margin >= -(front[UP] + spare[UP]);
}

/* Add the movers that are in reach to `count` gathered lines, and return as hw_gather does. */
HW_ROM HW_USED int hw_gather_movers(hw_sweep *sweep, const hw_level *level, const hw_box *box, int count)
{
    const uint16_t only_line = 0;

    hw_find_movers(&sweep->movers, level, box);
    for (int n = 0; n < sweep->movers.count; n++) {
        const int i = NEAR_MOVER(&sweep->movers, n);
        const hw_mover *mover = &level->movers[i];
        hw_edge *edge = sweep->end;

        if (!is_in_reach(sweep, mover))
            continue;
        if (++count > HW_MAX_NEAR) {
            sweep->end = sweep->edges;
            break;
        }
        hw_add_edges(sweep, &mover->line, &only_line, 1);
        SHIFT_EDGE(edge, RIGHT, mover->x);
        SHIFT_EDGE(edge, DOWN, mover->y);
        edge->id = HW_MOVER(i);
    }
    return count;
}

#ifndef HW_ASSEMBLY

HW_IWRAM_SMALL int hw_gather(hw_sweep *sweep, const hw_level *level, unsigned skip)
{
    uint16_t found[HW_MAX_NEAR];
    hw_box box;

    sweep->skip = skip;
    sweep->all_flags = 0;
    sweep->end = sweep->edges;

    /* Lines end on whole pixels, so rounding inwards loses none. The 1 is the margin for touching. */
    box.x0 = -((sweep->front[LEFT] + sweep->spare[LEFT] + 1) >> HW_FRACTION);
    box.y0 = -((sweep->front[UP] + sweep->spare[UP] + 1) >> HW_FRACTION);
    box.x1 = HW_MAX((sweep->front[RIGHT] + sweep->spare[RIGHT] + 1) >> HW_FRACTION, box.x0);
    box.y1 = HW_MAX((sweep->front[DOWN] + sweep->spare[DOWN] + 1) >> HW_FRACTION, box.y0);

    int count;
    if (level->gather_pieces) {
        count = ((hw_piece_gatherer *)level->gather_pieces)(sweep, level, &box);
    } else {
        count = FIND_LINES(level, &box, found);
        if (count > 0 && count <= HW_MAX_NEAR)
            hw_add_edges(sweep, (const hw_line *)level->bank, found, count);
    }
    return sweep->has_movers ? hw_gather_movers(sweep, level, &box, count) : count;
}

#else

HW_ASSERT(offsetof(hw_sweep, front) == 0 && HW_FOLLOWS(hw_sweep, front, spare));
HW_ASSERT(offsetof(hw_level, bank) == 0 && HW_FOLLOWS(hw_level, bank, grid));

/* The C above. r4 is the sweep, r5 the level and r6 the count. The stack holds the box, after hw_grid_query's last
 * argument and a word that aligns it, and then `found`. */
HW_ASSEMBLY HW_USED int hw_gather(HW_UNUSED hw_sweep *sweep, HW_UNUSED const hw_level *level, HW_UNUSED unsigned skip)
{
    __asm__(
        ".syntax unified                            \n"
        "   push    {r4-r6, lr}                     \n"
        "   sub     sp, sp, %[size] & ~0x3fc        \n"
        "   sub     sp, sp, %[size] & 0x3fc         \n"
        "   mov     r4, r0                          \n"
        "   mov     r5, r1                          \n"
        "   subs    r6, r6, r6                      \n" /* which also sets the carry, for each 1 below */
        "   add     r0, r4, %[skip]                 \n"
        "   add     lr, r4, %[edges]                \n"
        "   stmia   r0, {r2, r6, lr}                \n"
        "   ldmia   r4, {r0-r3, r12, lr}            \n"
        "   adc     r12, r0, r12                    \n"
        "   adc     lr, r1, lr                      \n"
        "   ldr     r0, [r4, %[spare_left]]         \n"
        "   ldr     r1, [r4, %[spare_up]]           \n"
        "   adc     r2, r2, r0                      \n"
        "   adc     r3, r3, r1                      \n"
        "   sub     r2, r6, r2, asr %[fraction]     \n"
        "   sub     r3, r6, r3, asr %[fraction]     \n"
        "   mov     r12, r12, asr %[fraction]       \n"
        "   mov     lr, lr, asr %[fraction]         \n"
        "   cmp     r12, r2                         \n"
        "   movlt   r12, r2                         \n"
        "   cmp     lr, r3                          \n"
        "   movlt   lr, r3                          \n"
        "   ldr     r0, 9f                          \n"
        "   push    {r0-r3, r12, lr}                \n"
        "   add     r2, sp, #8                      \n"
        "   ldr     r3, [r5, %[gather_pieces]]      \n"
        "   cmp     r3, #0                          \n"
        "   bne     2f                              \n"

        "   ldmia   r5, {r0, r1}                    \n"
        "   add     r3, sp, #24                     \n"
        "   bl      hw_grid_query                   \n"
        "   movs    r6, r0                          \n"
        "   beq     1f                              \n"
        "   ldr     r0, 9f                          \n"
        "   cmp     r6, r0                          \n"
        "   mov     r0, r4                          \n"
        "   ldr     r1, [r5]                        \n"
        "   add     r2, sp, #24                     \n"
        "   mov     r3, r6                          \n"
        "   blle    hw_add_edges                    \n"
        "   mov     r0, r6                          \n"

        "1: ldr     r1, [r4, %[has_movers]]         \n"
        "   cmp     r1, #0                          \n"
        "   bne     3f                              \n"
        "4: add     sp, sp, #(%c[size] + 24) & ~0x3fc\n"
        "   add     sp, sp, #(%c[size] + 24) & 0x3fc\n"
        "   pop     {r4-r6, lr}                     \n"
        "   bx      lr                              \n"

        "2: mov     r0, r4                          \n"
        "   mov     r1, r5                          \n"
        "   adr     lr, 1b                          \n"
        "   bx      r3                              \n"
        "3: mov     r3, r0                          \n"
        "   mov     r0, r4                          \n"
        "   mov     r1, r5                          \n"
        "   add     r2, sp, #8                      \n"
        "   bl      hw_gather_movers                \n"
        "   b       4b                              \n"
        "9: .word   %c[max_near]                    \n"
        :
        : [size] "i"((HW_MAX_NEAR * sizeof(uint16_t) + 7) & ~7u), [skip] "i"(offsetof(hw_sweep, skip)),
          [edges] "i"(offsetof(hw_sweep, edges)), [spare_left] "i"(offsetof(hw_sweep, spare[LEFT])),
          [spare_up] "i"(offsetof(hw_sweep, spare[UP])), [has_movers] "i"(offsetof(hw_sweep, has_movers)),
          [gather_pieces] "i"(offsetof(hw_level, gather_pieces)), [fraction] "i"(HW_FRACTION),
          [max_near] "i"(HW_MAX_NEAR));
}

#endif
