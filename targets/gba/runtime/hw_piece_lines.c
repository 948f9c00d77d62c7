/* Gathering the lines of a level whose pieces collide. It is ARM code in IWRAM, which only hw_use_pieces refers to.
 *
 * A line is there when its owner is on and the piece on its open side, its cover, is off. So no line is left between
 * two blocks, or between a block and the ground. The index is a grid that is stored by columns, which makes the
 * entries of all the rows that a box meets one run.
 */
#include "hw_pieces.h"

#ifndef HW_ASSEMBLY

HW_INLINE void set_edge(hw_edge *edge, const hw_piece_line *line, unsigned skip)
{
    edge->near[RIGHT] = line->x0 * PIXEL;
    edge->near[DOWN] = line->y0 * PIXEL;
    edge->near[LEFT] = -line->x1 * PIXEL;
    edge->near[UP] = -line->y1 * PIXEL;
    edge->faces = line->faces;
    edge->stops = line->flags & skip ? 0 : line->stops;
    edge->flags = line->flags;
    edge->friction = line->friction;
    edge->id = line->id;
}

HW_INLINE int outcome_of(const hw_piece_entry *entry, const uint8_t *switched)
{
    const int owner = (switched[HW_GET(HW_OWNER_BYTE, entry->owner)] & HW_GET(HW_OWNER_BIT, entry->owner)) != 0;
    const int cover = (switched[HW_GET(HW_COVER_BYTE, entry->cover)] & HW_GET(HW_COVER_BIT, entry->cover)) != 0;

    return HW_GET(HW_COVER_OUTCOMES, entry->cover) >> (2 * owner + 4 * cover) & 3;
}

HW_IWRAM_SMALL int hw_gather_pieces(hw_sweep *sweep, const hw_level *level, const hw_box *box)
{
    const hw_piece_lines_header *header = (const hw_piece_lines_header *)level->piece_lines;
    const hw_piece_line *lines = (const hw_piece_line *)(header + 1);
    const hw_piece_entry *entries = (const hw_piece_entry *)header;
    const int shift = HW_GET(HW_PIECE_LAYOUT_SHIFT, header->layout);
    const int column_bytes = HW_GET(HW_PIECE_LAYOUT_COLUMN_BYTES, header->layout);

    const int x0 = HW_MAX(box->x0, 0);
    const int y0 = HW_MAX(box->y0, 0);
    const int x1 = HW_MIN(box->x1, (int)header->last_x);
    const int y1 = HW_MIN(box->y1, (int)header->last_y);
    uint32_t passed = HW_COVER_IS_ON_LEFT_SIDE; /* the flags of entries that are out of the box, or were seen before */
    int count = 0;

    if (x0 > x1 || y0 > y1)
        return 0;
    /* A line that ends where a cell begins is not listed in that cell, so look from a pixel before. */
    for (int column = HW_MAX(x0 - 1, 0) >> shift; column <= x1 >> shift; column++) {
        const uint16_t *cells = (const uint16_t *)HW_AT(header, header->cells + (uint32_t)(column * column_bytes));

        for (int next = cells[HW_MAX(y0 - 1, 0) >> shift]; next != cells[(y1 >> shift) + 1];) {
            const hw_piece_entry *entry = &entries[next++];
            const int outcome = entry->cover & passed ? NO_LINE : outcome_of(entry, level->switched);
            const int number = HW_GET(HW_OWNER_LINE, entry->owner);

            if (entry->cover & HW_COVER_IS_LAST)
                passed |= HW_COVER_IS_FROM_ABOVE;
            if (outcome == SKIP_ENTRIES)
                next += number;
            if (outcome == SKIP_ENTRIES || outcome == NO_LINE)
                continue;

            const hw_piece_line *line = &lines[number + outcome - OWNERS_LINE];
            if (line->x0 > x1 || line->y0 > y1 || line->x1 < x0 || line->y1 < y0 || ++count > HW_MAX_NEAR)
                continue;
            set_edge(sweep->end++, line, sweep->skip);
            sweep->all_flags |= line->flags;
        }
        passed = HW_COVER_IS_FROM_LEFT;
    }
    if (count > HW_MAX_NEAR)
        sweep->end = sweep->edges;
    return count;
}

#else

HW_ASSERT(HW_FOLLOWS(hw_level, switched, piece_lines));
HW_ASSERT(offsetof(hw_piece_lines_header, layout) == 8 && sizeof(hw_piece_lines_header) == 16);
HW_ASSERT(offsetof(hw_piece_line, faces) == 8 && sizeof(hw_piece_line) == 16 && sizeof(hw_piece_entry) == 8);
HW_ASSERT(offsetof(hw_edge, faces) == 16 && offsetof(hw_edge, flags) == 18 && sizeof(hw_edge) == 24);
HW_ASSERT(HW_OWNER_LINE == 0x3fff << 8 && HW_OWNER_BYTE == 0x3ffu << 22 && HW_COVER_BYTE == HW_OWNER_BYTE);
HW_ASSERT(HW_COVER_IS_FROM_LEFT == 1 << 8 && HW_COVER_IS_FROM_ABOVE == 1 << 9);
HW_ASSERT(HW_COVER_IS_ON_LEFT_SIDE == 1 << 10 && HW_COVER_IS_LAST == 1 << 11);
HW_ASSERT(HW_PIECE_LAYOUT_SHIFT == 0xff);

/* The C above. r7 is the bits, r8 the header and r9 the next edge. r10 and r11 are the box's corners, with x and y in
 * one word. r6 has `skip` in its lowest byte, `all_flags` in the next, and `passed` in its top three bits.
 * The stack holds the sweep, and the room that is left in it. */
HW_ASSEMBLY int hw_gather_pieces(HW_UNUSED hw_sweep *sweep, HW_UNUSED const hw_level *level,
                                 HW_UNUSED const hw_box *box)
{
    __asm__(
        ".syntax unified                            \n"
        "   ldr     r3, 9f                          \n"
        "   push    {r0, r3-r11, lr}                \n"
        "   ldr     r6, [r0, %[skip]]               \n"
        "   orr     r6, r6, #1 << 31                \n"
        "   add     r9, r0, %[edges]                \n"
        "   add     r1, r1, %[switched]             \n"
        "   ldmia   r1, {r7, r8}                    \n"
        "   ldmia   r2, {r0-r3}                     \n"
        "   ldmia   r8, {r4, r5, r12, lr}           \n"
        "   cmp     r2, r4                          \n"
        "   movgt   r2, r4                          \n"
        "   cmp     r3, r5                          \n"
        "   movgt   r3, r5                          \n"
        "   bics    r4, r0, r0, asr #31             \n"
        "   subne   r0, r4, #1                      \n" /* the pixel before */
        "   moveq   r0, #0                          \n"
        "   bics    r5, r1, r1, asr #31             \n"
        "   subne   r1, r5, #1                      \n"
        "   moveq   r1, #0                          \n"
        "   cmp     r2, r4                          \n"
        "   cmpge   r3, r5                          \n"
        "   blt     8f                              \n"
        "   orr     r10, r4, r5, lsl #16            \n"
        "   orr     r11, r2, r3, lsl #16            \n"

        /* r0 becomes the first cell, r1 the bytes to the next column, r2 the columns that are left, and r3 the bytes
         * to the cell after the last row. */
        "   mov     r0, r0, lsr r12                 \n"
        "   mov     r1, r1, lsr r12                 \n"
        "   rsb     r2, r0, r2, lsr r12             \n"
        "   rsb     r3, r1, r3, lsr r12             \n"
        "   add     r3, r3, #1                      \n"
        "   add     r3, r3, r3                      \n"
        "   add     lr, lr, r1, lsl #1              \n"
        "   mov     r1, r12, lsr #8                 \n"
        "   mla     lr, r1, r0, lr                  \n"
        "   add     r0, r8, lr                      \n"
        "0: ldrh    r5, [r0, r3]                    \n"
        "   ldrh    r4, [r0], r1                    \n"
        "   cmp     r4, r5                          \n"
        "   bne     2f                              \n"
        "   bic     r6, r6, #1 << 31                \n" /* after an empty column, no entry is from the left */
        "   subs    r2, r2, #1                      \n"
        "   bge     0b                              \n"

        "8: pop     {r1, r2}                        \n"
        "   ldr     r0, 9f                          \n"
        "   sub     r0, r0, r2                      \n"
        "   cmp     r2, #0                          \n"
        "   strge   r9, [r1, %[end]]                \n"
        "   mov     r6, r6, lsr #8                  \n"
        "   strb    r6, [r1, %[all_flags]]          \n"
        "   pop     {r4-r11, lr}                    \n"
        "   bx      lr                              \n"

        /* A column's entries, from r4 to r5. r3 is the outcome. */
        "2: push    {r0-r3}                         \n"
        "   add     r4, r8, r4, lsl #3              \n"
        "   add     r5, r8, r5, lsl #3              \n"
        "3: ldmia   r4!, {r0, r1}                   \n"
        "   tst     r6, r1, lsl #21                 \n" /* carry: the last of its cell */
        "   orrcs   r6, r6, #1 << 30                \n"
        "   bne     4f                              \n"
        "   ldrb    r2, [r7, r0, lsr #22]           \n"
        "   mov     r3, r1, lsr %[outcomes]         \n"
        "   tst     r2, r0                          \n"
        "   movne   r3, r3, lsr #2                  \n"
        "   ldrb    r2, [r7, r1, lsr #22]           \n"
        "   tst     r2, r1                          \n"
        "   movne   r3, r3, lsr #4                  \n"
        "   ands    r3, r3, #3                      \n"
        "   beq     4f                              \n"
        "   mov     r0, r0, lsl #10                 \n"
        "   add     r0, r3, r0, lsr #18             \n"
        "   cmp     r3, %[skip_entries]             \n"
        "   beq     5f                              \n"

        /* The line is there. It meets the box if no half of either difference is negative. */
        "   add     r0, r8, r0, lsl #4              \n"
        "   ldmia   r0, {r0, r2, r12, lr}           \n"
        "   sub     r1, r11, r0                     \n"
        "   sub     r3, r2, r10                     \n"
        "   orr     r1, r1, r3                      \n"
        "   orrs    r1, r1, r1, lsl #16             \n"
        "   bmi     4f                              \n"
        "   ldr     r1, [sp, #20]                   \n"
        "   subs    r1, r1, #1                      \n"
        "   str     r1, [sp, #20]                   \n"
        "   bmi     4f                              \n"
        "   and     r1, r12, #0xff0000              \n" /* its flags */
        "   tst     r6, r1, lsr #16                 \n"
        "   bicne   r12, r12, #0xff00               \n"
        "   orr     r6, r6, r1, lsr #8              \n"
        "   mov     r1, r0, lsr #16                 \n"
        "   mov     r3, r2, lsr #16                 \n"
        "   sub     r0, r0, r1, lsl #16             \n"
        "   rsb     r2, r2, r3, lsl #16             \n"
        "   rsb     r3, r3, #0                      \n"
        "   mov     r0, r0, lsl %[fraction]         \n"
        "   mov     r1, r1, lsl %[fraction]         \n"
        "   mov     r2, r2, lsl %[fraction]         \n"
        "   mov     r3, r3, lsl %[fraction]         \n"
        "   stmia   r9!, {r0-r3, r12, lr}           \n"
        "4: cmp     r4, r5                          \n"
        "   bne     3b                              \n"
        "   pop     {r0-r3}                         \n"
        "   bic     r6, r6, #3 << 30                \n"
        "   orr     r6, r6, #1 << 29                \n"
        "   subs    r2, r2, #1                      \n"
        "   bge     0b                              \n"
        "   b       8b                              \n"
        "5: sub     r0, r0, r3                      \n"
        "   add     r4, r4, r0, lsl #3              \n"
        "   b       3b                              \n" /* the entry that ends a cell is never skipped */
        "9: .word   %c[max_near]                    \n"
        :
        : [skip] "i"(offsetof(hw_sweep, skip)), [edges] "i"(offsetof(hw_sweep, edges)),
          [end] "i"(offsetof(hw_sweep, end)), [all_flags] "i"(offsetof(hw_sweep, all_flags)),
          [switched] "i"(offsetof(hw_level, switched)),
          [outcomes] "i"(__builtin_ctz(HW_COVER_OUTCOMES)), [skip_entries] "i"(SKIP_ENTRIES),
          [fraction] "i"(HW_FRACTION), [max_near] "i"(HW_MAX_NEAR));
}

#endif
