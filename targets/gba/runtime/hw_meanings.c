/* What is at a point. This runs from ROM, and takes no IWRAM. */
#include "hw_pieces.h"

#define NAMES_OF(meaning) ((const hw_meaning_name *)((meaning) + 1))

int32_t hw_meaning_value(const hw_meaning *meaning, uint32_t name, int32_t otherwise)
{
    if (!meaning)
        return otherwise;

    const hw_meaning_name *each = NAMES_OF(meaning);
    for (int left = meaning->name_count; left; left--, each++)
        if (each->name == name)
            return each->value;
    return otherwise;
}

/* Whether the middle of a pixel is inside: an odd number of edges are to the right of it. */
HW_ARM static int is_in_polygon(const hw_meaning_shape *shape, int x, int y)
{
    const int32_t *point = (const int32_t *)(shape + 1);
    const int32_t *const end = point + 2 * shape->point_count;
    int32_t last_x = end[-2] - x;
    int32_t last_y = end[-1] - y;
    int is_inside = 0;

    while (point != end) {
        const int32_t next_x = *point++ - x;
        const int32_t next_y = *point++ - y;

        if ((last_y > 0) != (next_y > 0)) {
            const int64_t side =
                (int64_t)(2 * last_x - 1) * (2 * next_y - 1) - (int64_t)(2 * next_x - 1) * (2 * last_y - 1);
            is_inside ^= next_y > 0 ? side > 0 : side < 0;
        }
        last_x = next_x;
        last_y = next_y;
    }
    return is_inside;
}

HW_ROM static int is_in_shape(const void *shapes, int word, int x, int y)
{
    const hw_meaning_shape *shape = (const hw_meaning_shape *)HW_AT(shapes, 4 * word);

    if (x < shape->x0 || x > shape->x1 || y < shape->y0 || y > shape->y1)
        return 0;
    return !shape->point_count || is_in_polygon(shape, x, y);
}

static int is_on(unsigned state, const uint8_t *switched)
{
    const int piece = HW_GET(HW_STATE_PIECE, state);

    return HW_GET(HW_STATE_STARTS_ON, state) != (switched && BIT_OF(switched, piece));
}

/* The number of a pixel's first entry in a layer, from 1; or 0. */
static unsigned cell_at(const void *meanings, const hw_meaning_layer *layer, int pixel_x, int pixel_y)
{
    const uint32_t x = (uint32_t)pixel_x - (uint32_t)layer->x;
    const uint32_t y = (uint32_t)pixel_y - (uint32_t)layer->y;

    if (x >= layer->width || y >= layer->height)
        return 0;

    const uint32_t column = (x * layer->scale_x + layer->bias_x) >> HW_MEANING_FRACTION;
    const uint32_t row = (y * layer->scale_y + layer->bias_y) >> HW_MEANING_FRACTION;
    const uint32_t bit = (row * layer->columns + column) << layer->depth;
    const hw_half *cells = (const hw_half *)HW_AT(meanings, layer->cells);
    return cells[bit >> 4] >> (bit & 15) & ((1u << (1 << layer->depth)) - 1);
}

const hw_meaning *hw_meaning_at(const void *meanings, const uint8_t *switched, int x, int y, uint32_t name)
{
    const hw_meanings_header *header = (const hw_meanings_header *)meanings;
    const hw_meaning_layer *layer = (const hw_meaning_layer *)(header + 1);
    const uint32_t name_bit = name == HW_ANY ? ~0u : 1u << (name & 31);

    for (uint32_t left = header ? header->layer_count : 0; left; left--, layer++) {
        const unsigned cell = layer->names & name_bit ? cell_at(meanings, layer, x, y) : 0;
        if (!cell)
            continue;

        const hw_meaning_entry *entry = (const hw_meaning_entry *)HW_AT(meanings, layer->entries) + cell - 1;
        do {
            const hw_meaning *meaning = (const hw_meaning *)HW_AT(meanings, layer->meanings + 4u * entry->meaning);

            if (entry->state & HW_STATE_IS_PIECE && !is_on(entry->state, switched))
                continue;
            if (entry->shape && !is_in_shape(HW_AT(meanings, layer->shapes), entry->shape, x, y))
                continue;
            if (name == HW_ANY || hw_meaning_value(meaning, name, 0))
                return meaning;
        } while (!(entry++->state & HW_STATE_IS_LAST));
    }
    return 0;
}
