/* Loading tiles as a view moves. The compiler has chosen their slots. The loops are in IWRAM, which only a game
 * that calls hw_stream_start pays for.
 *
 * A line writes its entries and lists the tiles that they need, and then those are all copied.
 */
#include "hw_view.h"

#define ENTRY_AT(address) (*(volatile uint16_t *)(volatile void *)(address))
#define TO_TOP 22 /* shifts out all of an entry but its tile */

typedef struct {
    uint32_t tile, slot;
} tile_copy;

/* A line of a ring, as it is walked. The two pointers and the slot each have an end, at which they go round. */
typedef struct {
    volatile char *to; /* in the screenblock */
    int to_step;
    volatile char *to_end;
    uint32_t offset_and_count; /* the entry offset, and in the high half the cells, less one */
    const char *cell;
    int cell_step;
    const char *cell_end;
    int cells_length; /* bytes */
    uint32_t slot_end, resident_count, slot;
} ring_walk;

#ifndef HW_ASSEMBLY

HW_FAR HW_IWRAM static void copy_tiles(const tile_copy *copy, const tile_copy *end, const hw_view_stream *stream)
{
    const uint32_t words = (uint32_t)stream->tile_bytes / 4;

    for (; copy < end; copy++) {
        const hw_word *from = (const hw_word *)stream->tiles + copy->tile * words;
        volatile hw_word *to = (volatile hw_word *)stream->slots + copy->slot * words;

        for (uint32_t i = 0; i < words; i++)
            to[i] = from[i];
    }
}

/* Write a line's entries, and list its copies. Returns the end of the list. */
HW_FAR HW_IWRAM static tile_copy *walk_ring(tile_copy *copy, ring_walk *walk)
{
    for (int left = HW_HIGH(walk->offset_and_count); left >= 0; left--) {
        const uint32_t cell = *(const hw_word *)(const void *)walk->cell;
        uint32_t slot = (uint32_t)HW_GET(HW_RING_CELL_TILE, cell);

        if (slot >= walk->resident_count) {
            copy->tile = slot;
            copy->slot = slot = walk->slot;
            copy++;
        }
        ENTRY_AT(walk->to) = (uint16_t)(HW_PUT(ENTRY_STYLE, cell) + slot + walk->offset_and_count);
        walk->to += walk->to_step;
        if (walk->to == walk->to_end)
            walk->to -= SCREENBLOCK_SIDE * walk->to_step;
        walk->cell += walk->cell_step;
        if (walk->cell == walk->cell_end)
            walk->cell -= walk->cells_length;
        walk->slot += (uint32_t)walk->to_step / ENTRY_BYTES;
        if (walk->slot >= walk->slot_end)
            walk->slot -= RING_SLOTS;
    }
    return copy;
}

#else

HW_ASSERT(offsetof(hw_view_stream, tiles) == 0 && HW_FOLLOWS(hw_view_stream, tiles, slots));
HW_ASSERT(HW_FOLLOWS(hw_view_stream, slots, tile_bytes));

/* There is at least one. A tile takes 63 cycles at 4 bpp, of which the bus takes 53. */
HW_FAR HW_ASSEMBLY static void copy_tiles(HW_UNUSED const tile_copy *copy, HW_UNUSED const tile_copy *end,
                                          HW_UNUSED const hw_view_stream *stream)
{
    __asm__(
        "   push  {r4-r11, lr}                \n"
        "   ldmia r2, {r2-r4}                 \n" /* tiles, slots, tile_bytes */
        "   cmp   r4, #32                     \n"
        "   bne   2f                          \n"
        "1: ldmia r0!, {r12, lr}              \n"
        "   add   r12, r2, r12, lsl #5        \n"
        "   add   lr, r3, lr, lsl #5          \n"
        "   ldmia r12, {r4-r11}               \n"
        "   stmia lr, {r4-r11}                \n"
        "   cmp   r0, r1                      \n"
        "   blo   1b                          \n"
        "   b     3f                          \n"
        "2: ldmia r0!, {r12, lr}              \n" /* 8 bpp */
        "   add   r12, r2, r12, lsl #6        \n"
        "   add   lr, r3, lr, lsl #6          \n"
        "   ldmia r12!, {r4-r11}              \n"
        "   stmia lr!, {r4-r11}               \n"
        "   ldmia r12, {r4-r11}               \n"
        "   stmia lr, {r4-r11}                \n"
        "   cmp   r0, r1                      \n"
        "   blo   2b                          \n"
        "3: pop   {r4-r11, lr}                \n"
        "   bx    lr                          \n");
}

/* The fields of `walk` go in r1 to r10, and the slot in r12. A cell takes 29 cycles. */
HW_FAR HW_ASSEMBLY static tile_copy *walk_ring(HW_UNUSED tile_copy *copy, HW_UNUSED ring_walk *walk)
{
    __asm__(
        ".syntax unified                      \n"
        "   push  {r4-r11, lr}                \n"
        "   ldmia r1, {r1-r10, r12}           \n"
        "1: ldr   lr, [r5], r6                \n"
        "   mov   r11, lr, lsr #6             \n" /* the tile */
        "   cmp   r11, r10                    \n"
        "   stmiahs r0!, {r11, r12}           \n"
        "   movhs r11, r12                    \n"
        "   add   r11, r11, lr, lsl #10       \n"
        "   add   r11, r11, r4                \n"
        "   strh  r11, [r1], r2               \n"
        "   cmp   r1, r3                      \n"
        "   subeq r1, r1, r2, lsl %[side]     \n"
        "   cmp   r5, r7                      \n"
        "   subeq r5, r5, r8                  \n"
        "   add   r12, r12, r2, lsr #1        \n"
        "   cmp   r12, r9                     \n"
        "   subhs r12, r12, %[ring]           \n"
        "   subs  r4, r4, #0x10000            \n"
        "   bcs   1b                          \n"
        "   pop   {r4-r11, lr}                \n"
        "   bx    lr                          \n"
        :
        : [side] "i"(SCREENBLOCK_SHIFT), [ring] "i"(RING_SLOTS));
}

#endif

/* ---- Drawing a line ----
 * Both of these take the arguments of hw_draw_line. */

/* Draw the line as any other, and then replace each entry that stands for an upload. */
HW_IWRAM static void draw_assigned_line(const hw_view_axis *along, volatile uint16_t *line, int place,
                                        const hw_view *view)
{
    tile_copy copies[VIEW_COLUMNS];
    tile_copy *end = copies;

    hw_draw_line(along, line, place, view);

    const hw_view_stream stream = view->stream;
    const int step = along->screen_step;
    const int wrap_mask = SCREENBLOCK_SIDE * step - 1;
    const uint32_t entry_offset = (uint32_t)along->entry_offset;
    int offset = along->screen_offset;
    const int end_offset = (offset + along->count * step) & wrap_mask;

    do {
        const uint32_t entry = ENTRY_AT((volatile char *)line + offset) - entry_offset;

        if (entry << TO_TOP >= stream.resident_count << TO_TOP) {
            const uint32_t upload = upload_of(&stream, entry);

            ENTRY_AT((volatile char *)line + offset) = (uint16_t)(upload + entry_offset);
            end->tile = (uint32_t)HW_GET(HW_UPLOAD_TILE, upload);
            end->slot = (uint32_t)HW_GET(HW_UPLOAD_SLOT, upload);
            end++;
        }
        offset = (offset + step) & wrap_mask;
    } while (offset != end_offset);
    if (end != copies)
        copy_tiles(copies, end, &view->stream);
}

/* Give each cell that is not resident the slot of the ring that its place on the screen has. There is time for
 * this much to run from ROM. */
static void draw_ring_line(const hw_view_axis *along, volatile uint16_t *line, int place, const hw_view *view)
{
    const hw_view_axis *across = along == &view->x ? &view->y : &view->x;
    const char *cells = (const char *)view->grid + place * across->entry_step;
    const int in_screenblock = (int)((volatile char *)line - (volatile char *)view->screenblock);
    const int into_view = (in_screenblock - across->screen_offset) & (SCREENBLOCK_SIDE * across->screen_step - 1);
    tile_copy copies[VIEW_COLUMNS];
    tile_copy *end;
    ring_walk walk;

    walk.to = (volatile char *)line + along->screen_offset;
    walk.to_step = along->screen_step;
    walk.to_end = (volatile char *)line + SCREENBLOCK_SIDE * along->screen_step;
    walk.offset_and_count = (uint32_t)(along->entry_offset + (along->count << 16));
    walk.cell = cells + along->first * along->entry_step;
    walk.cell_step = along->entry_step;
    walk.cells_length = along->size * along->entry_step;
    walk.cell_end = cells + walk.cells_length;
    walk.slot_end = view->stream.ring_end;
    walk.resident_count = view->stream.resident_count;
    walk.slot = (uint32_t)wrap(RING_PLACE(view->column, view->row) + (into_view >> 1), RING_SLOTS);
    walk.slot += walk.slot_end - RING_SLOTS;
    end = walk_ring(copies, &walk);
    if (end != copies)
        copy_tiles(copies, end, &view->stream);
}

void hw_stream_start(hw_view *view, const hw_background *background, volatile void *screenblock,
                     volatile void *charblock, int x, int y)
{
    hw_view_stream *stream = &view->stream;

    if (background->screenblocks != HW_STREAMED) {
        hw_view_start(view, background, screenblock, NULL, x, y);
        return;
    }
    hw_open_map(view, background, background->map);
    if (!((const hw_stream_header *)background->map)->slot_count)
        view->draw_line = hw_draw_line; /* every tile is resident */
    else
        view->draw_line = stream->uploads ? draw_assigned_line : draw_ring_line;

    const uint32_t entry_offset = stream->first_entry + (uint32_t)background->entry_offset;

    stream->tiles = background->tiles;
    stream->tile_bytes = 8 * background->bpp;
    stream->slots = (volatile char *)charblock + HW_GET(ENTRY_TILE, entry_offset) * stream->tile_bytes;
    hw_fill_view(view, screenblock, entry_offset, x, y);
}
