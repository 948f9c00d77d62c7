/* Queries on a .grid.
 *
 * A line's box within a window is four bytes: x0, y0, 127 - x1, 127 - y1. The query is x1, y1, 127 - x0,
 * 127 - y0 with the top bit of each byte set. The two meet when a subtraction leaves all four top bits.
 */
#include "hw_private.h"

#define GUARDS 0x80808080u

#ifdef HW_ASSEMBLY
int hw_grid_query_any(const void *bank, const void *grid, const hw_box *box, uint16_t *out, int max)
    __attribute__((used));
#else
#define hw_grid_query_any hw_grid_query
#endif

HW_ROM static int line_meets(const hw_line *line, const hw_box *box)
{
    return HW_MIN(line->x1, line->x2) <= box->x1 && HW_MAX(line->x1, line->x2) >= box->x0 &&
           HW_MIN(line->y1, line->y2) <= box->y1 && HW_MAX(line->y1, line->y2) >= box->y0;
}

/* Any box. Windows overlap, so after the first in a row or column a line counts only if it starts beyond
 * the window before. */
HW_IWRAM int hw_grid_query_any(const void *bank, const void *grid, const hw_box *box, uint16_t *out, int max)
{
    const hw_grid_header *header = (const hw_grid_header *)grid;
    const int unit = header->shifts >> 4, shift_x = header->shifts & 15, shift_y = header->shift_y;
    const int width = header->window_width, height = header->window_height, columns = header->columns;
    const int left = HW_MAX(box->x0, 0), top = HW_MAX(box->y0, 0);
    const int x0 = left >> unit, x1 = HW_MIN(box->x1 >> unit, (columns << shift_x) - 1);
    const int y0 = top >> unit, y1 = HW_MIN(box->y1 >> unit, (header->rows << shift_y) - 1);
    int count = 0, row = y0 >> shift_y;
    uint32_t start_y = 0, from_y = (uint32_t)(y0 - (row << shift_y));

    if (left > box->x1 || top > box->y1 || x0 > x1 || y0 > y1)
        return 0;
    for (;; row++) {
        const int to_y = y1 - (row << shift_y);
        const uint16_t *cell = (const uint16_t *)(header + 1) + row * columns + (x0 >> shift_x);
        const int origin = x0 >> shift_x << shift_x;
        uint32_t start = start_y, from_x = (uint32_t)(x0 - origin);
        int to_x = x1 - origin;

        for (;; to_x -= 1 << shift_x) {
            const unsigned place = *cell++;
            if (place) {
                const hw_word *pair = (const hw_word *)grid + place;
                const uint32_t query = GUARDS | (uint32_t)HW_MIN(to_x, 127) | (uint32_t)HW_MIN(to_y, 127) << 8 |
                                       ~(from_x | from_y << 8) << 16;
                uint32_t ids;
                do {
                    int second;
                    ids = pair[2];
                    for (second = 0; second < 2; second++) {
                        const uint32_t line = pair[second];
                        int index;
                        if (GUARDS & ~((query - line) & ((line | GUARDS) - start)))
                            continue;
                        index = (int)(second ? ids >> 17 : ids & 0xffff);
                        if (unit && !line_meets((const hw_line *)bank + index, box))
                            continue;
                        if (count < max)
                            out[count] = (uint16_t)index;
                        count++;
                    }
                    pair += 3;
                } while (!(ids & 0x10000));
            }
            if (to_x < width)
                break;
            from_x = (uint32_t)(width - (1 << shift_x));
            start = start_y | from_x;
        }
        if (to_y < height)
            return count;
        from_y = (uint32_t)(height - (1 << shift_y));
        start_y = from_y << 8;
    }
}

#ifdef HW_ASSEMBLY

/* A box within one window, when `out` has room for all of that cell's list. Others go to the C above.
 * r1 to r3 are kept for it, and r0 waits on the stack. */
HW_ASSEMBLY int hw_grid_query(HW_UNUSED const void *bank, HW_UNUSED const void *grid,
                              HW_UNUSED const hw_box *box, HW_UNUSED uint16_t *out, HW_UNUSED int max)
{
    __asm__(
        ".syntax unified             \n"
        "   push  {r0, r4-r8, lr}    \n"
        "   ldmia r2, {r4-r7}        \n"
        "   add   r12, r1, #16       \n"
        "   ldmia r12, {r8, r12}     \n" /* shifts and window; columns and rows */
        "   bic   r4, r4, r4, asr #31 \n"
        "   bic   r5, r5, r5, asr #31 \n"
        "   subs  r6, r6, r4         \n"
        "   subsge r7, r7, r5        \n"
        "   blt   9f                 \n"
        "   tst   r8, #0xf0          \n" /* units are not pixels */
        "   bne   9f                 \n"

        /* The cell (r0, lr), and the box from its corner (r4, r5) to (r6, r7). */
        "   mov   r0, r4, lsr r8     \n"
        "   sub   r4, r4, r0, lsl r8 \n"
        "   add   r6, r6, r4         \n"
        "   cmp   r6, r8, lsr #24    \n"
        "   mov   r8, r8, ror #16    \n"
        "   mov   lr, r5, lsr r8     \n"
        "   sub   r5, r5, lr, lsl r8 \n"
        "   add   r7, r7, r5         \n"
        "   cmplo r7, r8, lsr #24    \n"
        "   cmplo lr, r12, lsr #16   \n"
        "   mov   r12, r12, lsl #16  \n"
        "   mov   r12, r12, lsr #16  \n"
        "   cmplo r0, r12            \n"
        "   bhs   9f                 \n"
        "   mla   r0, r12, lr, r0    \n"
        "   add   r0, r1, r0, lsl #1 \n"
        "   ldrh  r0, [r0, #24]      \n"
        "   movs  r0, r0, lsl #2     \n"
        "   beq   2f                 \n"

        /* r0 list, r4 query, r8 guards, r12 out, lr room. */
        "   ldr   r8, 8f             \n"
        "   ldr   lr, [sp, #28]      \n"
        "   orr   r4, r4, r5, lsl #8 \n"
        "   mvn   r4, r4             \n"
        "   orr   r4, r8, r4, lsl #16 \n"
        "   orr   r4, r4, r6         \n"
        "   orr   r4, r4, r7, lsl #8 \n"
        "   add   r0, r1, r0         \n"
        "   mov   r12, r3            \n"
        "1: subs  lr, lr, #2         \n"
        "   blt   9f                 \n"
        "   ldmia r0!, {r5-r7}       \n"
        "   sub   r5, r4, r5         \n"
        "   bics  r5, r8, r5         \n"
        "   strheq r7, [r12], #2     \n"
        "   movs  r7, r7, lsr #17    \n" /* carry: the last pair. bics leaves it alone */
        "   sub   r6, r4, r6         \n"
        "   bics  r6, r8, r6         \n"
        "   strheq r7, [r12], #2     \n"
        "   bcc   1b                 \n"
        "   sub   r0, r12, r3        \n"
        "   mov   r0, r0, lsr #1     \n"
        "2: pop   {r1, r4-r8, lr}    \n"
        "   bx    lr                 \n"

        "9: pop   {r0, r4-r8, lr}    \n"
        "   b     hw_grid_query_any  \n"
        "8: .word 0x80808080         \n");
}

#endif
