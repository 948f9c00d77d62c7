/* Finding a cell in a map of any layout. All of it runs from ROM. */
#include "hw_view.h"

#define UNBLOCKED_SHIFT 30 /* a map in rows is one block, with room to spare */
#define METATILE_SIDE 2    /* cells */
#define METATILE_BYTES (METATILE_SIDE * METATILE_SIDE * ENTRY_BYTES)
#define WORD_BYTES 4
#define ENTRY_AT(table, offset) (*(const uint16_t *)HW_AT(table, offset))

static void set_axis(hw_view_axis *axis, int size, int shift, int block_entries, int block_step, int entry_step)
{
    axis->size = size;
    axis->shift = shift;
    axis->block_entries = block_entries;
    axis->block_step = block_step * ENTRY_BYTES;
    axis->entry_step = entry_step * ENTRY_BYTES;
}

static void open_cells(hw_view *view, int layout, int columns, int rows, const void *data)
{
    const hw_metatiles_header *header = (const hw_metatiles_header *)data;
    const int has_header = layout == HW_METATILES;
    const int levels = has_header ? header->levels : 0;

    view->grid = has_header ? header + 1 : data;
    view->blocks = levels ? HW_AT(data, header->blocks) : NULL;
    view->metatiles = levels == 2 ? HW_AT(data, header->metatiles) : NULL;
    view->levels = levels;
    if (levels) {
        const int grid_columns = ((columns - 1) >> header->shift_x) + 1;
        const int block_columns = (1 << header->shift_x) >> (levels - 1);
        const int block_rows = (1 << header->shift_y) >> (levels - 1);

        set_axis(&view->x, columns, header->shift_x, block_columns, 1, 1);
        set_axis(&view->y, rows, header->shift_y, block_rows, grid_columns, block_columns);
    } else if (layout == HW_SCREENBLOCKS) {
        const int side = SCREENBLOCK_SIDE;

        set_axis(&view->x, columns, SCREENBLOCK_SHIFT, side, side * side, 1);
        set_axis(&view->y, rows, SCREENBLOCK_SHIFT, side, side * columns, side);
    } else {
        const int cell_entries = layout == HW_STREAMED ? WORD_BYTES / ENTRY_BYTES : 1;

        set_axis(&view->x, columns, UNBLOCKED_SHIFT, columns, 0, cell_entries);
        set_axis(&view->y, rows, UNBLOCKED_SHIFT, rows, 0, cell_entries * columns);
    }
    view->x.cell_step = ENTRY_BYTES;
    view->y.cell_step = METATILE_SIDE * ENTRY_BYTES;
}

void hw_open_map(hw_view *view, const hw_background *background, const void *data)
{
    int layout = background->screenblocks;

    view->background = background;
    view->cells = (const uint16_t *)data;
    view->is_streamed = layout == HW_STREAMED;
    if (view->is_streamed) {
        const hw_stream_header *header = (const hw_stream_header *)data;
        const int first_bank = background->bpp == 4 ? background->first_bank : 0;

        layout = header->layout;
        data = header + 1;
        view->stream.uploads = layout == HW_STREAMED ? NULL : (const uint32_t *)HW_AT(header, header->uploads);
        view->stream.resident_count = header->resident_count;
        view->stream.ring_end = header->first_slot + RING_SLOTS;
        view->stream.first_entry = (uint32_t)background->first_tile + HW_PUT(ENTRY_BANK, first_bank);
    }
    open_cells(view, layout, background->columns, background->rows, data);
}

/* The entry at a place within the map. This is the reference for every layout but a ring. */
VIEW_INLINE int cell_at(const hw_view *view, int column, int row)
{
    const hw_view_axis *x = &view->x;
    const hw_view_axis *y = &view->y;
    const void *block = HW_AT(view->grid, (column >> x->shift) * x->block_step + (row >> y->shift) * y->block_step);
    const int left = column & ((1 << x->shift) - 1); /* cells, within the block */
    const int top = row & ((1 << y->shift) - 1);
    int metatile;

    if (view->levels)
        block = HW_AT(view->blocks, ENTRY_AT(block, 0) * WORD_BYTES);
    if (view->levels < 2)
        return ENTRY_AT(block, left * x->entry_step + top * y->entry_step);
    metatile = ENTRY_AT(block, (left >> 1) * x->entry_step + (top >> 1) * y->entry_step);
    return ENTRY_AT(view->metatiles, metatile * METATILE_BYTES + (left & 1) * x->cell_step + (top & 1) * y->cell_step);
}

VIEW_INLINE int repeating_cell_at(const hw_view *view, int column, int row)
{
    return cell_at(view, wrap(column, view->x.size), wrap(row, view->y.size));
}

int hw_stored_entry(const hw_view *view, int column, int row)
{
    return repeating_cell_at(view, column, row);
}

/* A cell's entry in a ring. Its slot depends on which repeat of the map it is in. */
static uint32_t ring_entry(const hw_view *view, int column, int row)
{
    const int number = wrap(column, view->x.size) + wrap(row, view->y.size) * view->x.size;
    const uint32_t cell = ((const hw_word *)view->grid)[number];
    uint32_t slot = (uint32_t)HW_GET(HW_RING_CELL_TILE, cell);

    if (slot >= view->stream.resident_count)
        slot = view->stream.ring_end - RING_SLOTS + (uint32_t)wrap(RING_PLACE(column, row), RING_SLOTS);
    return HW_PUT(ENTRY_STYLE, cell & HW_RING_CELL_STYLE) + slot;
}

HW_ROM static int streamed_cell(const hw_view *view, int column, int row)
{
    const hw_view_stream *stream = &view->stream;
    uint32_t entry;

    if (stream->uploads) {
        entry = (uint32_t)hw_stored_entry(view, column, row);
        if ((entry & ENTRY_TILE) >= stream->resident_count)
            entry = upload_of(stream, entry);
    } else {
        entry = ring_entry(view, column, row);
    }
    return HW_LOW(entry + stream->first_entry);
}

int hw_view_cell(const hw_view *view, int column, int row)
{
    return view->is_streamed ? streamed_cell(view, column, row) : repeating_cell_at(view, column, row);
}

int hw_background_cell(const hw_background *background, int column, int row)
{
    hw_view view;

    if (background->map_packed)
        return -1;
    hw_open_map(&view, background, background->map);
    return hw_view_cell(&view, column, row);
}
