/* The objects in a box. This is Thumb code in ROM.
 *
 * The index is a loose grid: an object is listed once, in the cell of its top left, so a query looks further left and
 * up by the largest size. Objects too large for that come before the first cell, and are always tested.
 */
#include "hw_private.h"

/* Add those of a run of entries that meet the box to the `count` found so far, and return the new count. */
static HW_ROM int gather(const hw_objects_entry *entry, const hw_objects_entry *end, const hw_box *box, uint16_t *out,
                         int max, int count)
{
    const hw_box near = *box;

    do {
        if (entry->x0 <= near.x1 && entry->x1 >= near.x0 && entry->y0 <= near.y1 && entry->y1 >= near.y0) {
            if (count < max)
                out[count] = (uint16_t)entry->object;
            count++;
        }
    } while (++entry != end);
    return count;
}

/* A table of version 1 has no index. */
static HW_ROM int test_each(const void *objects, const hw_box *box, uint16_t *out, int max)
{
    int count = 0;

    for (int n = 0; n < hw_object_count(objects); n++) {
        const hw_object *object = hw_object_at(objects, n);
        hw_objects_entry entry;

        entry.x0 = object->x;
        entry.y0 = object->y;
        entry.x1 = object->x + HW_MAX(object->width - 1, 0);
        entry.y1 = object->y + HW_MAX(object->height - 1, 0);
        entry.object = (uint32_t)n;
        count = gather(&entry, &entry + 1, box, out, max, count);
    }
    return count;
}

/* The column or row of the pixel `back` before `at`. The outermost cells hold all that is beyond them. */
static inline int cell_of(int at, int back, uint32_t shift, int cells)
{
    const int cell = at > back ? (at - back) >> shift : 0;

    return HW_MIN(cell, cells - 1);
}

int hw_objects_query(const void *objects, const hw_box *box, uint16_t *out, int max)
{
    if (box->x1 < box->x0 || box->y1 < box->y0)
        return 0;
    if (!hw_level_object(objects))
        return test_each(objects, box, out, max);

    const hw_objects_index *index = (const void *)(hw_level_object(objects) + 1);
    const uint32_t *starts = HW_AT(objects, index->starts);
    const uint32_t shift = index->shift;
    const int columns = index->columns;
    const int first_column = cell_of(box->x0, index->reach_x, shift, columns);
    const int first_row = cell_of(box->y0, index->reach_y, shift, index->rows);
    const int span = cell_of(box->x1, 0, shift, columns) + 1 - first_column;
    int rows_left = cell_of(box->y1, 0, shift, index->rows) + 1 - first_row;
    int count = 0;

    if (index->entries != starts[0])
        count = gather(HW_AT(objects, index->entries), HW_AT(objects, starts[0]), box, out, max, count);
    for (int cell = first_row * columns + first_column; rows_left; rows_left--, cell += columns) {
        const uint32_t first = starts[cell];
        const uint32_t end = starts[cell + span];

        if (first != end)
            count = gather(HW_AT(objects, first), HW_AT(objects, end), box, out, max, count);
    }
    return count;
}
