/* Scrolling a map of any size through one screenblock. A scroll runs from IWRAM.
 *
 * It draws a line for each column that it uncovers, of 21 cells, and for each row, of 31. Rows and columns differ
 * only in their steps through memory, which hw_view_start works out, so the same code draws both.
 */
#include "hw_view.h"

#define CELL_OF(pixel) ((pixel) >> 3)

/* ---- Drawing a line ---- */

#ifndef HW_ASSEMBLY

HW_IWRAM void hw_draw_line(const hw_view_axis *along, volatile uint16_t *line, int place, const hw_view *view)
{
    int offset = along->screen_offset;

    for (int i = 0; i < along->count; i++) {
        const int cell = along->first + i;
        const int entry = along == &view->x ? hw_stored_entry(view, cell, place) : hw_stored_entry(view, place, cell);

        line[offset / ENTRY_BYTES] = (uint16_t)(entry + along->entry_offset);
        offset = (offset + along->screen_step) & (SCREENBLOCK_SIDE * along->screen_step - 1);
    }
}

#else

/* These fields are loaded together. */
HW_ASSERT(offsetof(hw_view_axis, block_entries) == 0 && HW_FOLLOWS(hw_view_axis, block_entries, block_step));
HW_ASSERT(HW_FOLLOWS(hw_view_axis, block_step, shift) && HW_FOLLOWS(hw_view_axis, shift, entry_step));
HW_ASSERT(HW_FOLLOWS(hw_view_axis, entry_step, cell_step) && HW_FOLLOWS(hw_view_axis, cell_step, first));
HW_ASSERT(offsetof(hw_view, grid) == 0 && HW_FOLLOWS(hw_view, grid, blocks));
HW_ASSERT(HW_FOLLOWS(hw_view, blocks, metatiles) && HW_FOLLOWS(hw_view, metatiles, levels));

/* Write the cell in lr, and move on around the screenblock. */
#define PUT_CELL \
    "   add   lr, lr, r4                  \n" \
    "   strh  lr, [r1], r2                \n" \
    "   cmp   r1, r3                      \n" \
    "   subeq r1, r1, r2, lsl %[side]     \n"

/* r4 has the entry offset in its low half, and in its high half the cells left in the run, less one. So counting
 * the last cell clears the carry. */
#define COUNT_CELL \
    "   subs  r4, r4, #0x10000            \n"

#define NEXT_BLOCK \
    "   ldmia r0, {r8, r12}               \n" /* block_entries, block_step */ \
    "   ldrh  r6, [r5], r12               \n" \
    "   add   r6, r9, r6, lsl #2          \n"

/* This reads the number of each block and metatile once, where the C reads them for every cell. It takes about 17
 * cycles a cell, and 13 more for each block. A run is the part of a line up to the map's edge. */
HW_ASSEMBLY void hw_draw_line(HW_UNUSED const hw_view_axis *along, HW_UNUSED volatile uint16_t *line,
                              HW_UNUSED int place, HW_UNUSED const hw_view *view)
{
    __asm__(
        ".syntax unified                      \n"
        "   push  {r4-r11, lr}                \n"
        "   rsb   r12, r0, r3, lsl #1         \n"
        "   add   r12, r12, %[both_axes]      \n" /* the axis across the line */
        "   ldmia r3, {r5, r9, r10, lr}       \n" /* grid, blocks, metatiles, levels */

        /* Move each table across to the line. */
        "   ldmib r12, {r3, r4, r6, r7}       \n" /* block_step, shift, entry_step, cell_step */
        "   mov   r8, r2, lsr r4              \n"
        "   mla   r5, r3, r8, r5              \n"
        "   sub   r2, r2, r8, lsl r4          \n"
        "   cmp   lr, #2                      \n"
        "   andeq r8, r2, #1                  \n"
        "   mlaeq r10, r7, r8, r10            \n"
        "   moveq r2, r2, lsr #1              \n"
        "   mla   r9, r6, r2, r9              \n"

        /* Along it, find the first block (r6) and the cell within that (r8). */
        "   ldmia r0, {r2-r4, r7, r11, r12}   \n" /* from block_entries to first */
        "   mov   r6, r12, lsr r4             \n"
        "   sub   r8, r12, r6, lsl r4         \n"
        "   mla   r6, r3, r6, r5              \n"
        "   ldr   r4, [r0, %[size]]           \n"
        "   sub   r4, r4, r12                 \n"
        "   ldr   r12, [r0, %[count]]         \n"
        "   subs  r12, r12, r4                \n"
        "   addlt r4, r4, r12                 \n"
        "   push  {r5, r12}                   \n" /* the line's start in the grid, and the cells after this run */
        "   add   r5, r6, r3                  \n"
        "   ldr   r3, [r0, %[entry_offset]]   \n"
        "   add   r4, r3, r4, lsl #16         \n"
        "   cmp   lr, #1                      \n" /* the flags hold the levels from here */
        "   and   lr, r8, #1                  \n"
        "   movhi r8, r8, lsr #1              \n"
        "   mla   r12, r7, r8, r9             \n"
        "   sub   r8, r2, r8                  \n"
        "   ldr   r2, [r0, %[screen_step]]    \n"
        "   ldr   r3, [r0, %[screen_offset]]  \n"
        "   add   r1, r1, r3                  \n"
        "   sub   r3, r1, r3                  \n"
        "   add   r3, r3, r2, lsl %[side]     \n"
        "   blo   8f                          \n"

        /* r1 to, r2 its step, r3 the screenblock's edge, r4 as above, r5 the next block in the grid,
         * r6 entry, r7 its step, r8 entries left in the block, r9 blocks, r10 metatiles, r11 the step within one. */
        "   ldrh  r6, [r6]                    \n"
        "   add   r6, r12, r6, lsl #2         \n"
        "   beq   2f                          \n"
        "   cmp   lr, #0                      \n"
        "   beq   4f                          \n"
        "   ldrh  r12, [r6], r7               \n" /* start with a metatile's second cell */
        "   add   r12, r10, r12, lsl #3       \n"
        "   b     5f                          \n"

        /* One level. */
        "1:                                   \n" NEXT_BLOCK
        "2: ldrh  lr, [r6], r7                \n" PUT_CELL COUNT_CELL
        "   subscs r8, r8, #1                 \n"
        "   bhi   2b                          \n"
        "   bcs   1b                          \n"
        "   b     6f                          \n"

        /* Two levels. r12 is the metatile. */
        "3:                                   \n" NEXT_BLOCK
        "4: ldrh  r12, [r6], r7               \n"
        "   add   r12, r10, r12, lsl #3       \n"
        "   ldrh  lr, [r12]                   \n" PUT_CELL COUNT_CELL
        "   bcc   6f                          \n"
        "5: ldrh  lr, [r12, r11]              \n" PUT_CELL COUNT_CELL
        "   subscs r8, r8, #1                 \n"
        "   bhi   4b                          \n"
        "   bcs   3b                          \n"

        /* The run is over. Any other starts from the map's first cell. */
        "6: pop   {r5, r12}                   \n"
        "   cmp   r12, #0                     \n"
        "   pople {r4-r11, lr}                \n"
        "   bxle  lr                          \n"
        "   ldr   r6, [r0, %[size]]           \n"
        "   subs  r12, r12, r6                \n"
        "   addlt r6, r6, r12                 \n"
        "   add   r4, r4, r6, lsl #16         \n"
        "   push  {r5, r12}                   \n"
        "   cmp   r10, #0                     \n"
        "   bne   3b                          \n"
        "   b     1b                          \n"

        /* No levels. A line is shorter than a screenblock, so whenever it leaves a block (at r8) it goes to one
         * place (r5): the next screenblock, or the start of the map. */
        "8: add   r6, r6, r12                 \n"
        "   pop   {r10, r12}                  \n"
        "   cmp   r8, r4, lsr #16             \n"
        "   movhi r5, r10                     \n"
        "   add   r5, r5, r9                  \n"
        "   mla   r8, r7, r8, r6              \n"
        "   cmp   r12, #0                     \n"
        "   addgt r4, r4, r12, lsl #16        \n"
        "9: ldrh  lr, [r6], r7                \n" PUT_CELL
        "   cmp   r6, r8                      \n"
        "   moveq r6, r5                      \n" COUNT_CELL
        "   bcs   9b                          \n"
        "   pop   {r4-r11, lr}                \n"
        "   bx    lr                          \n"
        :
        : [both_axes] "i"(offsetof(hw_view, x) + offsetof(hw_view, y)),
          [entry_offset] "i"(offsetof(hw_view_axis, entry_offset)),
          [size] "i"(offsetof(hw_view_axis, size)), [count] "i"(offsetof(hw_view_axis, count)),
          [screen_step] "i"(offsetof(hw_view_axis, screen_step)),
          [screen_offset] "i"(offsetof(hw_view_axis, screen_offset)), [side] "i"(SCREENBLOCK_SHIFT));
}

#endif

/* ---- Views ---- */

/* One copy of the loops, for the few moves that cross the map's edge. */
HW_IWRAM static int wrap_from_outside(int cell, int size)
{
    return wrap(cell, size);
}

VIEW_INLINE void move_axis(hw_view_axis *axis, int cells)
{
    const int first = axis->first + cells;

    axis->first = (unsigned)first < (unsigned)axis->size ? first : wrap_from_outside(first, axis->size);
}

/* The map's column or row that is `number` cells into the view. */
VIEW_INLINE int in_map(const hw_view_axis *axis, int number)
{
    int cell = axis->first + number;

    while (cell >= axis->size)
        cell -= axis->size;
    return cell;
}

/* Show one of the view's columns, numbered from its left. Whatever a new column needs is done here. */
VIEW_INLINE void show_column(const hw_view *view, int number)
{
    volatile uint16_t *line = view->screenblock + IN_SCREENBLOCK(view->column + number);

    view->draw_line(&view->y, line, in_map(&view->x, number), view);
}

/* Show one of its rows, numbered from its top. */
VIEW_INLINE void show_row(const hw_view *view, int number)
{
    volatile uint16_t *line = view->screenblock + IN_SCREENBLOCK(view->row + number) * SCREENBLOCK_SIDE;

    view->draw_line(&view->x, line, in_map(&view->y, number), view);
}

HW_IWRAM void hw_view_scroll(hw_view *view, int x, int y)
{
    const int column = CELL_OF(x);
    const int row = CELL_OF(y);
    int right = column - view->column;
    int down = row - view->row;

    if (!right && !down)
        return;
    view->column = column;
    view->row = row;
    move_axis(&view->x, right);
    move_axis(&view->y, down);
    view->x.screen_offset = IN_SCREENBLOCK(column) * ENTRY_BYTES;
    view->y.screen_offset = IN_SCREENBLOCK(row) * SCREENBLOCK_SIDE * ENTRY_BYTES;

    if (HW_ABS(right) + HW_ABS(down) > MAX_NEW_LINES) {
        right = 0;
        down = VIEW_ROWS;
    }
    for (; right; right += right > 0 ? -1 : 1)
        show_column(view, right > 0 ? VIEW_COLUMNS - right : -1 - right);
    for (; down; down += down > 0 ? -1 : 1)
        show_row(view, down > 0 ? VIEW_ROWS - down : -1 - down);
}

void hw_fill_view(hw_view *view, volatile void *screenblock, uint32_t entry_offset, int x, int y)
{
    view->screenblock = (volatile uint16_t *)screenblock;
    view->x.count = VIEW_COLUMNS;
    view->y.count = VIEW_ROWS;
    view->x.screen_step = ENTRY_BYTES;
    view->y.screen_step = SCREENBLOCK_SIDE * ENTRY_BYTES;
    view->x.entry_offset = HW_LOW(entry_offset) - 0x10000;
    view->y.entry_offset = view->x.entry_offset;

    /* Arrive from a screen away, so that every cell is new. */
    view->column = CELL_OF(x) - VIEW_COLUMNS;
    view->row = CELL_OF(y);
    view->x.first = view->column;
    view->y.first = view->row;
    hw_view_scroll(view, x, y);
}

/* Without its uploads, a streamed map would show wrong tiles. */
static void draw_nothing(const hw_view_axis *along, volatile uint16_t *line, int place, const hw_view *view)
{
    (void)along, (void)line, (void)place, (void)view;
}

void hw_view_start(hw_view *view, const hw_background *background, volatile void *screenblock, void *buffer,
                   int x, int y)
{
    if (background->map_packed)
        hw_load(buffer, background->map, 0, 1);
    hw_open_map(view, background, background->map_packed ? buffer : background->map);
    view->draw_line = view->is_streamed ? draw_nothing : hw_draw_line;
    hw_fill_view(view, screenblock, (uint32_t)background->entry_offset, x, y);
}
