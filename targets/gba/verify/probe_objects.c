/* The test program's jobs for a level's objects. objects.py is the other end. */
#include "probe.h"

#define MAX_ROOM 1024 /* for the indices of one query */
#define UNTOUCHED 0xffff

typedef struct {
    hw_box box;
    int32_t max;
} box_query;

typedef struct {
    int32_t table, queries, query_count;
    int32_t read_structs; /* the address of a function that was linked with generated sources; the rest are then 0 */
} objects_job;

/* Look up each field by its name, and emit the type and value found. Of text, emit the first byte. */
static void emit_fields(const void *table, const hw_object *object)
{
    const hw_field *field = (const void *)hw_text(table, object->fields);
    const hw_field *end = field + object->field_count;

    for (; field != end; field++) {
        const hw_field *first = hw_object_field(table, object, hw_text(table, field->name), 0);

        emit((int32_t)first->type);
        if (first->type == HW_TEXT)
            emit((unsigned char)*hw_text(table, (uint32_t)first->value));
        else
            emit(first->value);
    }
}

static void emit_detail(const void *table, const hw_object *object)
{
    const hw_object_detail *detail = hw_detail_of(table, object);
    const hw_object_tile *tile = hw_tile_of(table, object);

    if (detail) {
        emit((int32_t)detail->flags);
        emit(detail->rotation);
    }
    if (tile)
        emit(tile->id);
}

/* Emit for each object: its box, its pivot, the index of the first object of its class, its fields and its details.
 * Then emit the level's fields. */
static void look_up_all(const void *table)
{
    for (int n = 0; n < hw_object_count(table); n++) {
        const hw_object *object = hw_object_at(table, n);
        const hw_object *first_of_class = hw_object_find(table, hw_text(table, object->class_name), 0);

        emit(object->x);
        emit(object->y);
        emit(object->width);
        emit(object->height);
        emit(object->pivot_x);
        emit(object->pivot_y);
        emit((int32_t)(first_of_class - hw_object_at(table, 0)));
        emit_fields(table, object);
        emit_detail(table, object);
    }
    if (hw_level_object(table))
        emit_fields(table, hw_level_object(table));
}

/* Emit the cycles, the count, whether it wrote past its room, and the indices that it wrote. */
static void ask(const void *table, const box_query *query)
{
    const hw_box box = query->box;
    const int max = query->max;
    uint16_t found[MAX_ROOM + 1];

    found[max] = UNTOUCHED;
    START_CLOCK();
    const int count = hw_objects_query(table, &box, found, max);
    emit((int32_t)STOP_CLOCK());
    emit(count);
    emit(found[max] != UNTOUCHED);
    for (int n = 0; n < count && n < max; n++)
        emit(found[n]);
}

static void emit_word(int32_t word)
{
    emit(word);
}

void run_objects(const int32_t *arguments)
{
    const objects_job *job = (const objects_job *)arguments;
    const box_query *queries = payload_at(job->queries);

    if (job->read_structs)
        ((void (*)(void (*)(int32_t)))(uintptr_t)job->read_structs)(emit_word);
    else if (!job->query_count)
        look_up_all(payload_at(job->table));
    for (int n = 0; n < job->query_count; n++)
        ask(payload_at(job->table), &queries[n]);
}
