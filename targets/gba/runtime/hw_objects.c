/* Finding a level's objects and their fields by name. These run from ROM and compare text with every entry in
 * turn, so use them as a level loads.
 */
#include "hw_private.h"

int hw_text_equals(const void *objects, uint32_t offset, const char *wanted)
{
    const char *text = hw_text(objects, offset);

    while (*text && *text == *wanted) {
        text++;
        wanted++;
    }
    return *text == *wanted;
}

const hw_object *hw_object_find(const void *objects, const char *name, const hw_object *after)
{
    const hw_object *const end = hw_object_at(objects, hw_object_count(objects));

    for (const hw_object *object = after ? after + 1 : hw_object_at(objects, 0); object != end; object++)
        if (hw_text_equals(objects, object->name, name) || hw_text_equals(objects, object->class_name, name))
            return object;
    return 0;
}

const hw_field *hw_object_field(const void *objects, const hw_object *object, const char *name, int n)
{
    const hw_field *field = HW_AT(objects, object->fields);
    const hw_field *const end = field + object->field_count;

    for (; field != end; field++) {
        if (!hw_text_equals(objects, field->name, name))
            continue;
        if (n == 0)
            return field;
        n--;
    }
    return 0;
}

const hw_object_detail *hw_detail_of(const void *objects, const hw_object *object)
{
    const hw_object *const level = hw_level_object(objects);

    if (!level)
        return 0;
    const hw_objects_index *index = (const void *)(level + 1);
    return (const hw_object_detail *)(index + 1) + (object - hw_object_at(objects, 0));
}

const hw_object_tile *hw_tile_of(const void *objects, const hw_object *object)
{
    const hw_object_detail *detail = hw_detail_of(objects, object);

    return detail && detail->tile ? HW_AT(objects, detail->tile) : 0;
}
