/* Queries on a .grid. They are ARM code in IWRAM. A box within one window takes 82 cycles, and 25 for each pair
 * of lines in that cell; any other takes 200, and 44 for each cell and 37 for each pair.
 *
 * A line's box within a window is four bytes: x0, y0, 127 - x1, 127 - y1. The query is x1, y1, 127 - x0,
 * 127 - y0 with the top bit of each byte set. The two meet when a subtraction leaves all four top bits.
 */
#include "hw_private.h"

#define GUARDS 0x80808080u
#define MAX_UNIT 127 /* of a window */

HW_ROM HW_USED int hw_line_meets(const void *bank, const hw_box *box, uint16_t index)
{
    const hw_line *line = hw_bank_line(bank, index);

    return HW_MIN(line->x1, line->x2) <= box->x1 && HW_MAX(line->x1, line->x2) >= box->x0 &&
           HW_MIN(line->y1, line->y2) <= box->y1 && HW_MAX(line->y1, line->y2) >= box->y0;
}

#ifndef HW_ASSEMBLY

/* Windows overlap, so after the first in a row or column a line counts only if it starts beyond the window before. */
HW_IWRAM int hw_grid_query(const void *bank, const void *grid, const hw_box *box, uint16_t *out, int max)
{
    const hw_grid_header *header = (const hw_grid_header *)grid;
    const int unit_shift = HW_GET(HW_GRID_SHIFTS_UNIT, header->shifts);
    const int shift_x = HW_GET(HW_GRID_SHIFTS_X, header->shifts);
    const int shift_y = header->shift_y;
    const int width = header->window_width;
    const int height = header->window_height;
    const int columns = header->columns;

    /* The box in units, clipped to the cells. */
    const int left = HW_MAX(box->x0, 0);
    const int top = HW_MAX(box->y0, 0);
    const int x0 = left >> unit_shift;
    const int x1 = HW_MIN(box->x1 >> unit_shift, (columns << shift_x) - 1);
    const int y0 = top >> unit_shift;
    const int y1 = HW_MIN(box->y1 >> unit_shift, (header->rows << shift_y) - 1);

    /* `from` and `to` are the box's sides from a cell's corner. A line counts if it starts at `start` or later. */
    int count = 0;
    int row = y0 >> shift_y;
    uint32_t row_start = 0;
    uint32_t from_y = (uint32_t)(y0 - (row << shift_y));

    if (left > box->x1 || top > box->y1 || x0 > x1 || y0 > y1)
        return 0;
    for (;; row++) {
        const int to_y = y1 - (row << shift_y);
        const uint16_t *cell = (const uint16_t *)(header + 1) + row * columns + (x0 >> shift_x);
        const int corner_x = x0 >> shift_x << shift_x;
        uint32_t start = row_start;
        uint32_t from_x = (uint32_t)(x0 - corner_x);

        for (int to_x = x1 - corner_x;; to_x -= 1 << shift_x) {
            const unsigned list_offset = *cell++;
            if (list_offset) {
                const hw_grid_pair *pair = (const void *)((const hw_word *)grid + list_offset);
                /* Inverting a byte below 128 gives 127 minus it, with its guard set. */
                const uint32_t inverse_from = ~(HW_PUT(HW_GRID_BOX_X0, from_x) | HW_PUT(HW_GRID_BOX_Y0, from_y));
                const uint32_t query = GUARDS | HW_PUT(HW_GRID_BOX_X0, HW_MIN(to_x, MAX_UNIT)) |
                                       HW_PUT(HW_GRID_BOX_Y0, HW_MIN(to_y, MAX_UNIT)) |
                                       HW_PUT(HW_GRID_BOX_INVERSE_X1, inverse_from);
                uint32_t indices;
                do {
                    indices = pair->indices;
                    for (int second = 0; second < 2; second++) {
                        const uint32_t line = pair->boxes[second];
                        if (GUARDS & ~((query - line) & ((line | GUARDS) - start)))
                            continue;
                        const int index =
                            second ? HW_GET(HW_GRID_INDICES_SECOND, indices) : HW_GET(HW_GRID_INDICES_FIRST, indices);
                        if (unit_shift && !hw_line_meets(bank, box, (uint16_t)index))
                            continue;
                        if (count < max)
                            out[count] = (uint16_t)index;
                        count++;
                    }
                    pair++;
                } while (!(indices & HW_GRID_INDICES_IS_LAST));
            }
            if (to_x < width)
                break;
            from_x = (uint32_t)(width - (1 << shift_x));
            start = row_start | HW_PUT(HW_GRID_BOX_X0, from_x);
        }
        if (to_y < height)
            return count;
        from_y = (uint32_t)(height - (1 << shift_y));
        row_start = HW_PUT(HW_GRID_BOX_Y0, from_y);
    }
}

#else

/* The assembly loads these fields together, and takes them apart by shifting. */
HW_ASSERT_WORD(hw_grid_header, shifts, window_height);
HW_ASSERT(HW_FOLLOWS(hw_grid_header, window_height, shift_y) && HW_FOLLOWS(hw_grid_header, shift_y, window_width));
HW_ASSERT(HW_FOLLOWS(hw_grid_header, window_width, columns) && HW_FOLLOWS(hw_grid_header, columns, rows));
HW_ASSERT(HW_GRID_SHIFTS_X == 0x0f && HW_GRID_BOX_X0 == 0xff && HW_GRID_INDICES_FIRST == 0xffff);
HW_ASSERT(HW_GRID_INDICES_IS_LAST == HW_LOWEST_BIT(HW_GRID_INDICES_SECOND) >> 1);
HW_ASSERT(offsetof(hw_grid_pair, indices) == 8 && sizeof(hw_grid_pair) == 12);

/* The C above, for any box. r0 counts, r1 is the grid and r3 the next place in `out`. */
HW_ASSEMBLY HW_USED int hw_grid_query_any(HW_UNUSED const void *bank, HW_UNUSED const void *grid,
                                          HW_UNUSED const hw_box *box, HW_UNUSED uint16_t *out, HW_UNUSED int max)
{
    __asm__(
        ".syntax unified                            \n"
        "   push    {r0, r2, r4-r11, lr}            \n"
        "   mov     r0, #0                          \n"
        "   ldmia   r2, {r4-r7}                     \n" /* the box */
        "   bic     r4, r4, r4, asr #31             \n"
        "   bic     r5, r5, r5, asr #31             \n"
        "   cmp     r6, r4                          \n"
        "   cmpge   r7, r5                          \n"
        "   blt     9f                              \n"

        /* In units, clipped to the cells. r8 and r9 are the cells' shifts, and r11 the columns. */
        "   ldrb    r8, [r1, %[shifts]]             \n"
        "   mov     lr, r8, lsr %[unit_shift]       \n"
        "   mov     r4, r4, lsr lr                  \n"
        "   mov     r5, r5, lsr lr                  \n"
        "   mov     r6, r6, lsr lr                  \n"
        "   mov     r7, r7, lsr lr                  \n"
        "   and     r8, r8, %[shift_x]              \n"
        "   ldrb    r9, [r1, %[shift_y]]            \n"
        "   ldrh    r11, [r1, %[columns]]           \n"
        "   ldrh    r12, [r1, %[rows]]              \n"
        "   mov     lr, r11, lsl r8                 \n"
        "   cmp     r6, lr                          \n"
        "   subge   r6, lr, #1                      \n"
        "   mov     lr, r12, lsl r9                 \n"
        "   cmp     r7, lr                          \n"
        "   subge   r7, lr, #1                      \n"
        "   cmp     r6, r4                          \n"
        "   cmpge   r7, r5                          \n"
        "   blt     9f                              \n"

        /* The first cell r10, and the box from its corner (r4, r5) to (r6, r7). r2 is `start`, and r8 the guards. */
        "   mov     r10, r4, lsr r8                 \n"
        "   sub     r4, r4, r10, lsl r8             \n"
        "   sub     r6, r6, r10, lsl r8             \n"
        "   mov     r12, r5, lsr r9                 \n"
        "   sub     r5, r5, r12, lsl r9             \n"
        "   sub     r7, r7, r12, lsl r9             \n"
        "   mla     r10, r11, r12, r10              \n"
        "   add     r10, r1, r10, lsl #1            \n"
        "   mov     r2, #0                          \n"
        "   ldr     r8, 10f                         \n"

        /* A row, whose first cell waits on the stack. r11 is `to_x`, and r12 both sides `from`. */
        "1: push    {r4, r6, r7, r10}               \n"
        "   mov     r11, r6                         \n"
        "   orr     r12, r4, r5, lsl %[y]           \n"
        "2: ldrh    r9, [r10, %[cells]]             \n" /* a cell: r9 is its list and r4 the query */
        "   movs    r9, r9, lsl #2                  \n"
        "   beq     4f                              \n"
        "   add     r9, r1, r9                      \n"
        "   mvn     r4, r12                         \n"
        "   orr     r4, r8, r4, lsl %[inverse]      \n"
        "   cmp     r11, %[max_unit]                \n"
        "   orrle   r4, r4, r11                     \n"
        "   orrgt   r4, r4, %[max_unit]             \n"
        "   ldr     r7, [sp, #8]                    \n"
        "   cmp     r7, %[max_unit]                 \n"
        "   movgt   r7, %[max_unit]                 \n"
        "   orr     r4, r4, r7, lsl %[y]            \n"
        "3: ldmia   r9!, {r5-r7}                    \n"
        "   sub     lr, r4, r5                      \n"
        "   bics    lr, r8, lr                      \n"
        "   bleq    6f                              \n"
        "   movs    r7, r7, lsr %[second]           \n"
        "   orrcs   r7, r7, #1 << 31                \n" /* the last pair */
        "   mov     r5, r6                          \n"
        "   sub     lr, r4, r5                      \n"
        "   bics    lr, r8, lr                      \n"
        "   bleq    6f                              \n"
        "   cmp     r7, #0                          \n"
        "   bge     3b                              \n"

        "4: ldrb    r5, [r1, %[width]]              \n" /* the next cell */
        "   cmp     r11, r5                         \n"
        "   blt     5f                              \n"
        "   ldrb    r6, [r1, %[shifts]]             \n"
        "   and     r6, r6, %[shift_x]              \n"
        "   mov     r7, #1                          \n"
        "   sub     r11, r11, r7, lsl r6            \n"
        "   sub     r5, r5, r7, lsl r6              \n"
        "   bic     r12, r12, %[x]                  \n"
        "   orr     r12, r12, r5                    \n"
        "   orr     r2, r2, r5                      \n"
        "   add     r10, r10, #2                    \n"
        "   b       2b                              \n"

        "5: pop     {r4, r6, r7, r10}               \n" /* the next row */
        "   ldrb    r5, [r1, %[height]]             \n"
        "   ldrb    r2, [r1, %[shift_y]]            \n"
        "   cmp     r7, r5                          \n"
        "   mov     r9, #1                          \n"
        "   sub     r7, r7, r9, lsl r2              \n"
        "   sub     r5, r5, r9, lsl r2              \n"
        "   mov     r2, r5, lsl %[y]                \n"
        "   ldrhge  r9, [r1, %[columns]]            \n"
        "   addge   r10, r10, r9, lsl #1            \n"
        "   bge     1b                              \n"
        "9: pop     {r1, r2, r4-r11, lr}            \n"
        "   bx      lr                              \n"

        /* Count line r7, whose box r5 meets the query, unless an earlier window had it. */
        "6: orr     r5, r5, r8                      \n"
        "   sub     r5, r5, r2                      \n"
        "   bics    r5, r8, r5                      \n"
        "   bxne    lr                              \n"
        "   ldrb    r5, [r1, %[shifts]]             \n"
        "   tst     r5, %[unit]                     \n"
        "   bne     8f                              \n"
        "7: ldr     r5, [sp, #60]                   \n" /* max, above the fifteen pushed registers */
        "   cmp     r0, r5                          \n"
        "   strhlt  r7, [r3], #2                    \n"
        "   add     r0, r0, #1                      \n"
        "   bx      lr                              \n"
        "8: add     r5, sp, #16                     \n" /* units are not pixels, so ask the line itself */
        "   push    {r0-r3, r12, lr}                \n"
        "   ldmia   r5, {r0, r1}                    \n"
        "   mov     r2, r7, lsl #16                 \n"
        "   mov     r2, r2, lsr #16                 \n"
        "   bl      hw_line_meets                   \n"
        "   cmp     r0, #0                          \n"
        "   pop     {r0-r3, r12, lr}                \n"
        "   bne     7b                              \n"
        "   bx      lr                              \n"
        "10:.word   %c[guards]                      \n"
        :
        : [shifts] "i"(offsetof(hw_grid_header, shifts)), [shift_y] "i"(offsetof(hw_grid_header, shift_y)),
          [width] "i"(offsetof(hw_grid_header, window_width)), [height] "i"(offsetof(hw_grid_header, window_height)),
          [columns] "i"(offsetof(hw_grid_header, columns)), [rows] "i"(offsetof(hw_grid_header, rows)),
          [cells] "i"(sizeof(hw_grid_header)), [shift_x] "i"(HW_GRID_SHIFTS_X), [unit] "i"(HW_GRID_SHIFTS_UNIT),
          [unit_shift] "i"(__builtin_ctz(HW_GRID_SHIFTS_UNIT)), [x] "i"(HW_GRID_BOX_X0),
          [y] "i"(__builtin_ctz(HW_GRID_BOX_Y0)), [inverse] "i"(__builtin_ctz(HW_GRID_BOX_INVERSE_X1)),
          [second] "i"(__builtin_ctz(HW_GRID_INDICES_SECOND)), [max_unit] "i"(MAX_UNIT), [guards] "i"(GUARDS));
}

/* A box within one window, when `out` has room for all of that cell's list. Others go to hw_grid_query_any.
 * r1 to r3 are kept for it, and r0 waits on the stack. */
HW_ASSEMBLY int hw_grid_query(HW_UNUSED const void *bank, HW_UNUSED const void *grid,
                              HW_UNUSED const hw_box *box, HW_UNUSED uint16_t *out, HW_UNUSED int max)
{
    __asm__(
        ".syntax unified                     \n"
        "   push  {r0, r4-r8, lr}            \n"
        "   ldmia r2, {r4-r7}                \n" /* the box */
        "   add   r12, r1, %[shifts]         \n"
        "   ldmia r12, {r8, r12}             \n" /* shifts and window; columns and rows */
        "   bic   r4, r4, r4, asr #31        \n"
        "   bic   r5, r5, r5, asr #31        \n"
        "   subs  r6, r6, r4                 \n"
        "   subsge r7, r7, r5                \n"
        "   blt   9f                         \n"
        "   tst   r8, %[unit]                \n" /* units are not pixels */
        "   bne   9f                         \n"

        /* The cell (r0, lr), and the box from its corner (r4, r5) to (r6, r7). */
        "   mov   r0, r4, lsr r8             \n"
        "   sub   r4, r4, r0, lsl r8         \n"
        "   add   r6, r6, r4                 \n"
        "   cmp   r6, r8, lsr #24            \n"
        "   mov   r8, r8, ror #16            \n"
        "   mov   lr, r5, lsr r8             \n"
        "   sub   r5, r5, lr, lsl r8         \n"
        "   add   r7, r7, r5                 \n"
        "   cmplo r7, r8, lsr #24            \n"
        "   cmplo lr, r12, lsr #16           \n"
        "   mov   r12, r12, lsl #16          \n"
        "   mov   r12, r12, lsr #16          \n"
        "   cmplo r0, r12                    \n"
        "   bhs   9f                         \n"
        "   mla   r0, r12, lr, r0            \n"
        "   add   r0, r1, r0, lsl #1         \n"
        "   ldrh  r0, [r0, %[cells]]         \n"
        "   movs  r0, r0, lsl #2             \n"
        "   beq   2f                         \n"

        /* r0 list, r4 query, r8 guards, r12 out, lr room. */
        "   ldr   r8, 8f                     \n"
        "   ldr   lr, [sp, #28]              \n" /* max, above the seven pushed registers */
        "   orr   r4, r4, r5, lsl %[y]       \n"
        "   mvn   r4, r4                     \n"
        "   orr   r4, r8, r4, lsl %[inverse] \n"
        "   orr   r4, r4, r6                 \n"
        "   orr   r4, r4, r7, lsl %[y]       \n"
        "   add   r0, r1, r0                 \n"
        "   mov   r12, r3                    \n"
        "1: subs  lr, lr, #2                 \n"
        "   blt   9f                         \n"
        "   ldmia r0!, {r5-r7}               \n"
        "   sub   r5, r4, r5                 \n"
        "   bics  r5, r8, r5                 \n"
        "   strheq r7, [r12], #2             \n"
        "   movs  r7, r7, lsr %[second]      \n" /* carry: the last pair. bics leaves it alone */
        "   sub   r6, r4, r6                 \n"
        "   bics  r6, r8, r6                 \n"
        "   strheq r7, [r12], #2             \n"
        "   bcc   1b                         \n"
        "   sub   r0, r12, r3                \n"
        "   mov   r0, r0, lsr #1             \n"
        "2: pop   {r1, r4-r8, lr}            \n"
        "   bx    lr                         \n"

        "9: pop   {r0, r4-r8, lr}            \n"
        "   b     hw_grid_query_any          \n"
        "8: .word %c[guards]                 \n"
        :
        : [shifts] "i"(offsetof(hw_grid_header, shifts)), [cells] "i"(sizeof(hw_grid_header)),
          [unit] "i"(HW_GRID_SHIFTS_UNIT), [y] "i"(__builtin_ctz(HW_GRID_BOX_Y0)),
          [inverse] "i"(__builtin_ctz(HW_GRID_BOX_INVERSE_X1)), [second] "i"(__builtin_ctz(HW_GRID_INDICES_SECOND)),
          [guards] "i"(GUARDS));
}

#endif
