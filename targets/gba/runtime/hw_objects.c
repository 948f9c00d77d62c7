#include "hw_private.h"

static int same_text(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

const hw_object *hw_object_find(const void *objects, const char *name, const hw_object *after)
{
    const hw_object *object = after ? after + 1 : hw_object_at(objects, 0);
    for (; object != hw_object_at(objects, hw_object_count(objects)); object++)
        if (same_text(hw_text(objects, object->name), name) || same_text(hw_text(objects, object->class_name), name))
            return object;
    return 0;
}

const hw_field *hw_object_field(const void *objects, const hw_object *object, const char *name, int n)
{
    const hw_field *field = (const hw_field *)(const void *)hw_text(objects, object->fields);
    uint32_t left;
    for (left = object->field_count; left; left--, field++)
        if (same_text(hw_text(objects, field->name), name) && !n--)
            return field;
    return 0;
}
